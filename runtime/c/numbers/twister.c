/* The Mersenne Twister MT19937, drawn from as CRuby does, so that a seed gives its sequences. */
#include "bignum.h"
#include "text.h"

#include <errno.h>
#include <sys/random.h>

enum { STATE_WORDS = 624, SHIFT_WORDS = 397 };

typedef struct Twister {
    uint32_t words[STATE_WORDS];
    uint32_t next;
} Twister;

static Twister *twister_of(SpString *state) { return (Twister *)sp_string_modify(state); }

static void seed_with_word(uint32_t *words, uint32_t seed) {
    words[0] = seed;
    for (uint32_t i = 1; i < STATE_WORDS; i++) {
        words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i;
    }
}

static size_t advance_seeding(uint32_t *words, size_t index) {
    if (index + 1 < STATE_WORDS) {
        return index + 1;
    }
    words[0] = words[index];
    return 1;
}

static void seed_with_key(uint32_t *words, const uint64_t *limbs, size_t length) {
    seed_with_word(words, 19650218);
    size_t i = 1;
    for (size_t turn = 0; turn < STATE_WORDS || turn < length; turn++) {
        size_t j = turn % length;
        uint32_t key = (uint32_t)(limbs[j / 2] >> (j % 2 * 32));
        words[i] = (words[i] ^ (words[i - 1] ^ words[i - 1] >> 30) * 1664525) + key + j;
        i = advance_seeding(words, i);
    }
    for (size_t turn = 1; turn < STATE_WORDS; turn++) {
        words[i] = (words[i] ^ (words[i - 1] ^ words[i - 1] >> 30) * 1566083941) - i;
        i = advance_seeding(words, i);
    }
    words[0] = 0x80000000;
}

String sp_twister_new(Integer seed) {
    SpDigits digits = SP_DIGITS(seed);
    size_t length = (sp_magnitude_bits(digits) + 31) / 32;
    Twister twister = {.next = STATE_WORDS};
    if (length <= 1) {
        seed_with_word(twister.words, (uint32_t)digits.limbs[0]);
    } else {
        /* CRuby takes a highest word of 1 for a guard on leading zeros, and leaves it out. */
        seed_with_key(twister.words, digits.limbs, length - (sp_magnitude_bits(digits) % 32 == 1));
    }
    return sp_new_string(&twister, sizeof twister, SP_ENCODING_BINARY);
}

static inline void twist(uint32_t *words, size_t index, size_t following, size_t distant) {
    uint32_t mixed = (words[index] & 0x80000000) | (words[following] & 0x7fffffff);
    words[index] = words[distant] ^ mixed >> 1 ^ (-(mixed & 1) & 0x9908b0df);
}

static void refill(Twister *twister) {
    size_t i = 0;
    for (; i < STATE_WORDS - SHIFT_WORDS; i++) {
        twist(twister->words, i, i + 1, i + SHIFT_WORDS);
    }
    for (; i < STATE_WORDS - 1; i++) {
        twist(twister->words, i, i + 1, i + SHIFT_WORDS - STATE_WORDS);
    }
    twist(twister->words, i, 0, SHIFT_WORDS - 1);
    twister->next = 0;
}

static inline uint32_t draw(Twister *twister) {
    if (twister->next >= STATE_WORDS) {
        refill(twister);
    }
    uint32_t word = twister->words[twister->next++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

Float sp_twister_float(String state, Bool inclusive) {
    Twister *twister = twister_of(state);
    uint64_t high = draw(twister), low = draw(twister);
    if (inclusive) {
        return (uint64_t)((SpWide)(high << 32 | low) * (((uint64_t)1 << 53) + 1) >> 64) * 0x1p-53;
    }
    return (high >> 5 << 26 | low >> 6) * 0x1p-53;
}

/* Draws 32 bits at a time from the top, and gives up as soon as the number exceeds the limit. */
static inline bool draw_up_to(Twister *twister, SpDigits limit, uint64_t *out) {
    size_t bits = sp_magnitude_bits(limit);
    uint32_t mask = UINT32_MAX >> (-bits % 32);
    bool at_limit = true;
    out[limit.count - 1] = 0;
    for (size_t i = (bits + 31) / 32; i-- > 0; mask = UINT32_MAX) {
        uint32_t word = draw(twister) & mask;
        uint32_t bound = (uint32_t)(limit.limbs[i / 2] >> (i % 2 * 32));
        if (at_limit && word > bound) {
            return false;
        }
        at_limit &= word == bound;
        out[i / 2] = i % 2 ? (uint64_t)word << 32 : out[i / 2] | word;
    }
    return true;
}

static inline uint32_t draw_word_up_to(Twister *twister, uint32_t limit) {
    uint32_t mask = UINT32_MAX >> __builtin_clz(limit), word;
    while ((word = draw(twister) & mask) > limit) {
    }
    return word;
}

Integer sp_twister_integer(String state, Integer limit) {
    SpDigits digits = SP_DIGITS(limit);
    if (digits.count == 0) {
        return limit;
    }
    if (sp_fixnum_p(limit) && digits.limbs[0] <= UINT32_MAX) {
        return sp_fixnum(draw_word_up_to(twister_of(state), digits.limbs[0]));
    }
    uint64_t small;
    SpBignum *big = sp_fixnum_p(limit) ? NULL : sp_bignum_new(digits.count);
    Twister *twister = twister_of(state);
    while (!draw_up_to(twister, digits, big ? big->limbs : &small)) {
    }
    return big ? sp_bignum_finish(big, digits.count, false) : sp_fixnum(small);
}

String sp_twister_bytes(String state, Int count) {
    SpString *bytes = sp_empty_string(count, SP_ENCODING_BINARY);
    Twister *twister = twister_of(state);
    for (Int left = count; left > 0; left -= 4) {
        uint32_t word = draw(twister);
        sp_append_bytes(bytes, &word, left < 4 ? left : 4);
    }
    return bytes;
}

String sp_system_random_bytes(Int count) {
    SpString *bytes = sp_empty_string(count, SP_ENCODING_BINARY);
    while (bytes->size < count) {
        ssize_t got = getrandom(sp_string_extend(bytes, 0), count - bytes->size, 0);
        if (got < 0 && errno != EINTR) {
            return (String)sp_raise("RuntimeError", "failed to get urandom");
        }
        bytes->size += got < 0 ? 0 : got;
    }
    return bytes;
}
