/* Division of a Bignum by one limb.
 *
 * Each use of the divide instruction has to wait for the one before. A long number is therefore
 * divided by multiplications alone: first for the remainder, and then, since what is left divides
 * exactly, by the divisor's inverse modulo 2**64. */
#include "../machine/limbs.h"
#include "bignum.h"

/* Below this, the preparation costs more than it saves. */
enum { LEAST_LIMBS = 20 };
/* Up to this, a sum of three products fits two limbs. */
#define GREATEST_DIVISOR ((uint64_t)1 << 62)

typedef struct Modulus {
    uint64_t divisor;
    /* The remainders of 2**64, 2**128 and 2**192. */
    uint64_t powers[3];
} Modulus;

static Modulus modulus_of(uint64_t divisor) {
    Modulus modulus = {.divisor = divisor};
    uint64_t power = divisor > 1;
    for (int i = 0; i < 3; i++) {
        divide_step(&power, 0, divisor);
        modulus.powers[i] = power;
    }
    return modulus;
}

/* The remainder of the number whose limbs are these, under a top limb of `rest`. */
static uint64_t remainder_of(uint64_t rest, const uint64_t *limbs, size_t count,
                             const Modulus *modulus) {
    const uint64_t *powers = modulus->powers;
    SpWide sum = count % 2 == 0 ? rest : (SpWide)rest << 64 | limbs[--count];
    for (; count > 0; count -= 2) {
        SpWide next = (SpWide)limbs[count - 1] * powers[0] + limbs[count - 2];
        sum = next + (SpWide)(uint64_t)sum * powers[1] + (SpWide)(uint64_t)(sum >> 64) * powers[2];
    }
    rest = (uint64_t)(sum >> 64) % modulus->divisor;
    divide_step(&rest, (uint64_t)sum, modulus->divisor);
    return rest;
}

/* A divisor as an odd number times a power of two. */
typedef struct Factors {
    int twos;
    uint64_t odd;
    uint64_t inverse;
} Factors;

static Factors factors_of(uint64_t divisor) {
    int twos = __builtin_ctzll(divisor);
    uint64_t odd = divisor >> twos, inverse = 3 * odd ^ 2;
    /* That guess is right in five bits, and each of Newton's steps doubles them. */
    for (int step = 0; step < 4; step++) {
        inverse *= 2 - odd * inverse;
    }
    return (Factors){twos, odd, inverse};
}

/* The next limb of an exact quotient, from the lowest up. */
static inline uint64_t exact_step(uint64_t limb, uint64_t above, uint64_t *owed, Factors factors) {
    uint64_t shifted = (uint64_t)(((SpWide)above << 64 | limb) >> (factors.twos & 63));
    uint64_t digit = (shifted - *owed) * factors.inverse;
    *owed = (uint64_t)((SpWide)digit * factors.odd >> 64) + (shifted < *owed);
    return digit;
}

/* The two halves of the quotient do not wait for each other. */
static uint64_t divide_by_multiplying(uint64_t *out, SpDigits number, uint64_t divisor) {
    const uint64_t *limbs = number.limbs;
    size_t last = number.count - 1, half = last / 2;
    Modulus modulus = modulus_of(divisor);
    uint64_t upper_rest = remainder_of(0, limbs + half, number.count - half, &modulus);
    uint64_t rest = remainder_of(upper_rest, limbs, half, &modulus);
    if (out == NULL) {
        return rest;
    }
    Factors factors = factors_of(divisor);
    uint64_t lower_owed = rest >> factors.twos, upper_owed = upper_rest >> factors.twos;
    for (size_t i = 0; i < half; i++) {
        out[i] = exact_step(limbs[i], limbs[i + 1], &lower_owed, factors);
        out[half + i] = exact_step(limbs[half + i], limbs[half + i + 1], &upper_owed, factors);
    }
    for (size_t i = 2 * half; i <= last; i++) {
        out[i] = exact_step(limbs[i], i < last ? limbs[i + 1] : 0, &upper_owed, factors);
    }
    return rest;
}

uint64_t sp_divide_by_limb(uint64_t *out, SpDigits number, uint64_t divisor) {
    if (number.count >= LEAST_LIMBS && divisor <= GREATEST_DIVISOR) {
        return divide_by_multiplying(out, number, divisor);
    }
    uint64_t rest = 0;
    for (size_t i = number.count; i-- > 0;) {
        uint64_t digit = divide_step(&rest, number.limbs[i], divisor);
        if (out != NULL) {
            out[i] = digit;
        }
    }
    return rest;
}
