/* The numeric intrinsics, for code that does not expand them inline. */
#include "bignum.h"

#include <math.h>

static SpValue integer_from_limb(uint64_t magnitude, bool negative) {
    SpBignum *big = sp_bignum_new(1);
    big->limbs[0] = magnitude;
    return sp_bignum_finish(big, 1, negative);
}

SpValue sp_integer_from_i64(int64_t number) {
    if (sp_fits_fixnum(number)) {
        return sp_fixnum(number);
    }
    return integer_from_limb(number < 0 ? -(uint64_t)number : (uint64_t)number, number < 0);
}

SpValue sp_integer_from_u64(uint64_t number) {
    return number <= SP_FIXNUM_MAX ? sp_fixnum(number) : integer_from_limb(number, false);
}

static SpValue integer_from_wide(__int128 number) {
    if (number >= SP_FIXNUM_MIN && number <= SP_FIXNUM_MAX) {
        return sp_fixnum((int64_t)number);
    }
    SpWide magnitude = number < 0 ? -(SpWide)number : (SpWide)number;
    SpBignum *big = sp_bignum_new(2);
    big->limbs[0] = (uint64_t)magnitude;
    big->limbs[1] = (uint64_t)(magnitude >> 64);
    return sp_bignum_finish(big, 2, number < 0);
}

Integer sp_fixnum_add(Int left, Int right) { return sp_integer_from_i64(left + right); }
Integer sp_fixnum_subtract(Int left, Int right) { return sp_integer_from_i64(left - right); }
Integer sp_fixnum_multiply(Int left, Int right) {
    return integer_from_wide((__int128)left * right);
}

Integer sp_fixnum_divide(Int left, Int right) {
    bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
    return sp_integer_from_i64(left / right - rounded_up);
}

Int sp_fixnum_modulo(Int left, Int right) {
    Int rest = left % right;
    return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

Int sp_fixnum_and(Int left, Int right) { return left & right; }
Int sp_fixnum_or(Int left, Int right) { return left | right; }
Int sp_fixnum_xor(Int left, Int right) { return left ^ right; }

Integer sp_fixnum_shift_left(Int number, Int count) {
    return integer_from_wide((__int128)((SpWide)(__int128)number << count));
}

Int sp_fixnum_shift_right(Int number, Int count) { return number >> (count < 63 ? count : 63); }
Bool sp_fixnum_less(Int left, Int right) { return left < right; }
Bool sp_fixnum_less_or_equal(Int left, Int right) { return left <= right; }
Float sp_fixnum_to_float(Int number) { return (Float)number; }

Float sp_float_add(Float left, Float right) { return left + right; }
Float sp_float_subtract(Float left, Float right) { return left - right; }
Float sp_float_multiply(Float left, Float right) { return left * right; }
Float sp_float_divide(Float left, Float right) { return left / right; }
Float sp_float_negate(Float number) { return -number; }
Float sp_float_abs(Float number) { return fabs(number); }
Float sp_float_sqrt(Float number) { return sqrt(number); }
Bool sp_float_equal(Float left, Float right) { return left == right; }
Bool sp_float_less(Float left, Float right) { return left < right; }
Bool sp_float_less_or_equal(Float left, Float right) { return left <= right; }
Int sp_float_truncate(Float number) { return (Int)number; }
