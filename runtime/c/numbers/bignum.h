/* Bignums, and a view that lets one algorithm serve Fixnums too. */
#ifndef SPINEL_BIGNUM_H
#define SPINEL_BIGNUM_H

#include "runtime.h"
#include "spinel_native.h"

#include "../../primitives/numbers.def"

typedef unsigned __int128 SpWide;

/* A sign, in header.first, and a magnitude with no leading zero limb. No Fixnum holds it. */
typedef struct SpBignum {
    SpHeader header;
    size_t count;
    uint64_t limbs[];
} SpBignum;

/* Any Integer as a sign and a magnitude. Zero has no limbs. */
typedef struct SpDigits {
    const uint64_t *limbs;
    size_t count;
    bool negative;
} SpDigits;

/* The view of a Fixnum points at `scratch`. */
static inline SpDigits sp_digits_of(SpValue number, uint64_t *scratch) {
    if (sp_fixnum_p(number)) {
        int64_t value = sp_fixnum_value(number);
        *scratch = value < 0 ? -(uint64_t)value : (uint64_t)value;
        return (SpDigits){scratch, value != 0, value < 0};
    }
    const SpBignum *big = (const SpBignum *)number;
    return (SpDigits){big->limbs, big->count, big->header.first};
}

/* The view lasts to the end of the enclosing block. */
#define SP_DIGITS(number) sp_digits_of(number, &(uint64_t){0})

static inline SpLimbs sp_limbs(SpDigits digits) { return (SpLimbs){digits.limbs, digits.count}; }

static inline size_t sp_magnitude_bits(SpDigits digits) {
    if (digits.count == 0) {
        return 0;
    }
    return digits.count * 64 - __builtin_clzll(digits.limbs[digits.count - 1]);
}

/* Room for `count` limbs, to be filled and given to sp_bignum_finish. May collect. */
static inline SpBignum *sp_bignum_new(size_t count) {
    size_t bytes = sizeof(SpBignum) + count * sizeof(uint64_t);
    SpBignum *big = sp_allocate_cell(bytes, SP_CLASS_ID(INTEGER), SP_KIND_BIGNUM);
    big->header.flags |= SP_FLAG_FROZEN;
    return big;
}

/* The Integer of the first `count` limbs: `big`, or a Fixnum. */
static inline SpValue sp_bignum_finish(SpBignum *big, size_t count, bool negative) {
    while (count > 0 && big->limbs[count - 1] == 0) {
        count--;
    }
    if (count == 0) {
        return sp_fixnum(0);
    }
    if (count == 1 && big->limbs[0] <= (uint64_t)SP_FIXNUM_MAX + negative) {
        return sp_fixnum(negative ? -(int64_t)big->limbs[0] : (int64_t)big->limbs[0]);
    }
    big->count = count;
    big->header.first = negative;
    return (SpValue)big;
}

/* The low 64 bits of the two's complement. */
static inline uint64_t sp_integer_low_bits(SpValue number) {
    if (sp_fixnum_p(number)) {
        return sp_fixnum_value(number);
    }
    const SpBignum *big = (const SpBignum *)number;
    return big->header.first ? -big->limbs[0] : big->limbs[0];
}

static inline bool sp_integer_negative_p(SpValue number) {
    return sp_fixnum_p(number) ? (int64_t)number < 0 : sp_header(number)->first;
}

int sp_compare_magnitudes(SpDigits left, SpDigits right);
/* Writes the quotient unless `out` is NULL, and returns the remainder. */
uint64_t sp_divide_by_limb(uint64_t *out, SpDigits number, uint64_t divisor);

#endif
