/* Arithmetic on Integers of any size. Linear work is done here, in the result's own cell; the
 * rest goes to the library. */
#include "../machine/limbs.h"
#include "bignum.h"

/* With a factor of up to this many limbs, schoolbook multiplication beats a trip to the library. */
enum { SCHOOLBOOK_LIMBS = 16 };

int sp_compare_magnitudes(SpDigits left, SpDigits right) {
    if (left.count != right.count) {
        return left.count < right.count ? -1 : 1;
    }
    for (size_t i = left.count; i-- > 0;) {
        if (left.limbs[i] != right.limbs[i]) {
            return left.limbs[i] < right.limbs[i] ? -1 : 1;
        }
    }
    return 0;
}

Int sp_integer_compare(Integer left, Integer right) {
    SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
    if (a.negative != b.negative) {
        return a.negative ? -1 : 1;
    }
    return a.negative ? sp_compare_magnitudes(b, a) : sp_compare_magnitudes(a, b);
}

bool sp_bignums_equal(SpValue left, SpValue right) { return sp_integer_compare(left, right) == 0; }

uint64_t sp_bignum_hash_code(SpValue bignum) {
    const SpBignum *big = (const SpBignum *)bignum;
    return sp_hash_bytes((const uint8_t *)big->limbs, big->count * 8) + big->header.first;
}

/* ---- Addition ---- */

static SpValue add_magnitudes(SpDigits longer, SpDigits shorter) {
    SpBignum *sum = sp_bignum_new(longer.count + 1);
    bool carry = shorter.count && add_limbs(sum->limbs, longer.limbs, shorter.limbs, shorter.count);
    for (size_t i = shorter.count; i < longer.count; i++) {
        carry = __builtin_add_overflow(longer.limbs[i], carry, &sum->limbs[i]);
    }
    sum->limbs[longer.count] = carry;
    return sp_bignum_finish(sum, longer.count + 1, longer.negative);
}

static SpValue subtract_magnitudes(SpDigits larger, SpDigits smaller) {
    SpBignum *rest = sp_bignum_new(larger.count);
    bool borrow =
        smaller.count && subtract_limbs(rest->limbs, larger.limbs, smaller.limbs, smaller.count);
    for (size_t i = smaller.count; i < larger.count; i++) {
        borrow = __builtin_sub_overflow(larger.limbs[i], borrow, &rest->limbs[i]);
    }
    return sp_bignum_finish(rest, larger.count, larger.negative);
}

static inline SpValue add_digits(SpDigits a, SpDigits b) {
    if (a.negative == b.negative) {
        return a.count >= b.count ? add_magnitudes(a, b) : add_magnitudes(b, a);
    }
    return sp_compare_magnitudes(a, b) >= 0 ? subtract_magnitudes(a, b) : subtract_magnitudes(b, a);
}

Integer sp_integer_add(Integer left, Integer right) {
    return add_digits(SP_DIGITS(left), SP_DIGITS(right));
}

Integer sp_integer_subtract(Integer left, Integer right) {
    SpDigits negated = SP_DIGITS(right);
    negated.negative = !negated.negative;
    return add_digits(SP_DIGITS(left), negated);
}

/* ---- Multiplication ---- */

/* Writes a.count + b.count limbs. `b` is not zero. */
static inline void multiply_schoolbook(uint64_t *out, SpDigits a, SpDigits b) {
    uint64_t carry = 0, factor = b.limbs[0];
    for (size_t i = 0; i < a.count; i++) {
        SpWide wide = (SpWide)a.limbs[i] * factor + carry;
        out[i] = (uint64_t)wide;
        carry = (uint64_t)(wide >> 64);
    }
    out[a.count] = carry;
    for (size_t row = 1; row < b.count; row++) {
        carry = 0;
        factor = b.limbs[row];
        for (size_t i = 0; i < a.count; i++) {
            SpWide wide = (SpWide)a.limbs[i] * factor + out[row + i] + carry;
            out[row + i] = (uint64_t)wide;
            carry = (uint64_t)(wide >> 64);
        }
        out[row + a.count] = carry;
    }
}

Integer sp_integer_multiply(Integer left, Integer right) {
    if (left == sp_fixnum(0) || right == sp_fixnum(1)) {
        return left;
    }
    if (right == sp_fixnum(0) || left == sp_fixnum(1)) {
        return right;
    }
    SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
    SpDigits longer = a.count >= b.count ? a : b, shorter = a.count >= b.count ? b : a;
    size_t count = a.count + b.count;
    SpBignum *product = sp_bignum_new(count);
    if (shorter.count <= SCHOOLBOOK_LIMBS) {
        multiply_schoolbook(product->limbs, longer, shorter);
    } else {
        count = sp_native_multiply(sp_limbs(a), sp_limbs(b), product->limbs);
    }
    return sp_bignum_finish(product, count, a.negative != b.negative);
}

/* ---- Division ---- */

typedef struct Division {
    SpValue quotient;
    SpValue remainder;
} Division;

/* Rounds towards zero. */
static Division divide_truncating(SpValue left, SpValue right) {
    SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
    if (sp_compare_magnitudes(a, b) < 0) {
        return (Division){sp_fixnum(0), left};
    }
    /* Rationals divide by common factors, which are mostly 1. */
    if (right == sp_fixnum(1)) {
        return (Division){left, sp_fixnum(0)};
    }
    size_t count = a.count - b.count + 1, rest_count = b.count;
    SpBignum *quotient = sp_bignum_new(count);
    SpBignum *rest = sp_bignum_new(rest_count);
    if (b.count == 1) {
        rest->limbs[0] = sp_divide_by_limb(quotient->limbs, a, b.limbs[0]);
    } else {
        count =
            sp_native_divide(sp_limbs(a), sp_limbs(b), quotient->limbs, rest->limbs, &rest_count);
    }
    return (Division){sp_bignum_finish(quotient, count, a.negative != b.negative),
                      sp_bignum_finish(rest, rest_count, a.negative)};
}

static bool needs_flooring(SpValue remainder, SpValue divisor) {
    return remainder != sp_fixnum(0) &&
           sp_integer_negative_p(remainder) != sp_integer_negative_p(divisor);
}

Integer sp_integer_divide(Integer left, Integer right) {
    Division division = divide_truncating(left, right);
    if (needs_flooring(division.remainder, right)) {
        return sp_integer_subtract(division.quotient, sp_fixnum(1));
    }
    return division.quotient;
}

Integer sp_integer_modulo(Integer left, Integer right) {
    if (sp_fixnum_p(right)) {
        SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
        int64_t rest = (int64_t)sp_divide_by_limb(NULL, a, b.limbs[0]);
        if (rest != 0 && a.negative != b.negative) {
            rest = (int64_t)b.limbs[0] - rest;
        }
        return sp_fixnum(b.negative ? -rest : rest);
    }
    SpValue rest = divide_truncating(left, right).remainder;
    return needs_flooring(rest, right) ? sp_integer_add(rest, right) : rest;
}

/* ---- Powers, roots and divisors ---- */

static bool power_fits(int64_t base, int64_t exponent, int64_t *power) {
    for (*power = 1; exponent > 0; exponent >>= 1) {
        if ((exponent & 1) && __builtin_mul_overflow(*power, base, power)) {
            return false;
        }
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) {
            return false;
        }
    }
    return true;
}

Integer sp_integer_power(Integer base, Int exponent) {
    int64_t small;
    if (sp_fixnum_p(base) && power_fits(sp_fixnum_value(base), exponent, &small)) {
        return sp_integer_from_i64(small);
    }
    SpDigits digits = SP_DIGITS(base);
    SpBignum *power = sp_bignum_new(sp_magnitude_bits(digits) * exponent / 64 + 1);
    size_t count = sp_native_power(sp_limbs(digits), exponent, power->limbs);
    return sp_bignum_finish(power, count, digits.negative && (exponent & 1));
}

/* Both factors are below the modulus. */
static uint64_t multiply_modulo(uint64_t left, uint64_t right, uint64_t modulus) {
    SpWide product = (SpWide)left * right;
    uint64_t rest = (uint64_t)(product >> 64);
    divide_step(&rest, (uint64_t)product, modulus);
    return rest;
}

Integer sp_integer_modular_power(Integer base, Integer exponent, Integer modulus) {
    SpDigits number = SP_DIGITS(base), bits = SP_DIGITS(exponent), ring = SP_DIGITS(modulus);
    if (ring.count > 1) {
        SpBignum *power = sp_bignum_new(ring.count);
        size_t count =
            sp_native_modular_power(sp_limbs(number), sp_limbs(bits), sp_limbs(ring), power->limbs);
        return sp_bignum_finish(power, count, false);
    }
    uint64_t limit = ring.limbs[0];
    uint64_t square = sp_divide_by_limb(NULL, number, limit), power = 1 % limit;
    for (size_t i = 0, end = sp_magnitude_bits(bits); i < end; i++) {
        if (bits.limbs[i / 64] >> (i % 64) & 1) {
            power = multiply_modulo(power, square, limit);
        }
        square = multiply_modulo(square, square, limit);
    }
    return sp_integer_from_u64(power);
}

/* Stein's algorithm. `left` is not zero. */
static uint64_t limb_gcd(uint64_t left, uint64_t right) {
    int twos = __builtin_ctzll(left | right);
    left >>= __builtin_ctzll(left);
    while (right != 0) {
        right >>= __builtin_ctzll(right);
        uint64_t smaller = left < right ? left : right;
        right = (left < right ? right : left) - smaller;
        left = smaller;
    }
    return left << twos;
}

Integer sp_integer_gcd(Integer left, Integer right) {
    SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
    if (a.count < b.count) {
        return sp_integer_gcd(right, left);
    }
    if (b.count == 0) {
        return a.negative ? sp_integer_subtract(sp_fixnum(0), left) : left;
    }
    if (b.count == 1) {
        return sp_integer_from_u64(limb_gcd(b.limbs[0], sp_divide_by_limb(NULL, a, b.limbs[0])));
    }
    SpBignum *divisor = sp_bignum_new(b.count);
    size_t count = sp_native_gcd(sp_limbs(a), sp_limbs(b), divisor->limbs);
    return sp_bignum_finish(divisor, count, false);
}

Integer sp_integer_square_root(Integer number) {
    SpDigits digits = SP_DIGITS(number);
    SpBignum *root = sp_bignum_new(digits.count / 2 + 1);
    return sp_bignum_finish(root, sp_native_square_root(sp_limbs(digits), root->limbs), false);
}
