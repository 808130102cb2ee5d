/* Integers as endless two's complement bit strings, and their conversion to and from Floats. */
#include "bignum.h"

#include <math.h>

/* Reads the limbs of the two's complement, from the lowest up. */
typedef struct Complement {
    SpDigits digits;
    size_t index;
    bool carry;
} Complement;

static inline uint64_t next_limb(Complement *reader) {
    SpDigits digits = reader->digits;
    uint64_t limb = reader->index < digits.count ? digits.limbs[reader->index] : 0;
    reader->index++;
    if (digits.negative) {
        reader->carry = __builtin_add_overflow(~limb, reader->carry, &limb);
    }
    return limb;
}

typedef enum Operation { AND, OR, XOR } Operation;

static inline uint64_t apply(Operation operation, uint64_t left, uint64_t right) {
    return operation == AND ? left & right : operation == OR ? left | right : left ^ right;
}

static SpValue combine(Operation operation, SpValue left, SpValue right) {
    SpDigits a = SP_DIGITS(left), b = SP_DIGITS(right);
    bool negative = apply(operation, a.negative, b.negative);
    size_t count = (a.count > b.count ? a.count : b.count) + negative;
    if (operation == AND && !a.negative && a.count < count) {
        count = a.count;
    }
    if (operation == AND && !b.negative && b.count < count) {
        count = b.count;
    }
    SpBignum *result = sp_bignum_new(count);
    Complement from_left = {a, 0, true}, from_right = {b, 0, true};
    for (size_t i = 0; i < count; i++) {
        result->limbs[i] = apply(operation, next_limb(&from_left), next_limb(&from_right));
    }
    Complement magnitude = {{result->limbs, count, true}, 0, true};
    for (size_t i = 0; negative && i < count; i++) {
        result->limbs[i] = next_limb(&magnitude);
    }
    return sp_bignum_finish(result, count, negative);
}

/* For numbers that are not negative, which need no complement. */
static inline SpValue combine_magnitudes(Operation operation, SpDigits a, SpDigits b) {
    SpDigits longer = a.count >= b.count ? a : b, shorter = a.count >= b.count ? b : a;
    size_t count = operation == AND ? shorter.count : longer.count;
    SpBignum *result = sp_bignum_new(count);
    for (size_t i = 0; i < shorter.count; i++) {
        result->limbs[i] = apply(operation, longer.limbs[i], shorter.limbs[i]);
    }
    size_t rest = count - shorter.count;
    memcpy(result->limbs + shorter.count, longer.limbs + shorter.count, rest * sizeof(uint64_t));
    return sp_bignum_finish(result, count, false);
}

static inline bool is_unsigned_word(SpValue number) {
    return !sp_integer_negative_p(number) &&
           (sp_fixnum_p(number) || ((SpBignum *)number)->count == 1);
}

/* Hash functions work on unsigned 64-bit words all the time. */
static inline SpValue combine_quickly(Operation operation, SpValue left, SpValue right) {
    bool fits_word = operation == AND ? is_unsigned_word(right) || is_unsigned_word(left)
                                      : is_unsigned_word(right) && is_unsigned_word(left);
    if (!fits_word) {
        bool has_negative = sp_integer_negative_p(left) || sp_integer_negative_p(right);
        return has_negative ? combine(operation, left, right)
                            : combine_magnitudes(operation, SP_DIGITS(left), SP_DIGITS(right));
    }
    uint64_t word = apply(operation, sp_integer_low_bits(left), sp_integer_low_bits(right));
    if (word <= SP_FIXNUM_MAX) {
        return sp_fixnum(word);
    }
    SpBignum *big = sp_bignum_new(1);
    big->count = 1;
    big->limbs[0] = word;
    return (SpValue)big;
}

Integer sp_integer_and(Integer left, Integer right) { return combine_quickly(AND, left, right); }
Integer sp_integer_or(Integer left, Integer right) { return combine_quickly(OR, left, right); }
Integer sp_integer_xor(Integer left, Integer right) { return combine_quickly(XOR, left, right); }

Integer sp_integer_shift_left(Integer number, Int count) {
    SpDigits digits = SP_DIGITS(number);
    size_t skipped = count / 64, bits = count % 64, total = skipped + digits.count + 1;
    SpBignum *result = sp_bignum_new(total);
    for (size_t i = 0; i < skipped; i++) {
        result->limbs[i] = 0;
    }
    uint64_t carry = 0;
    for (size_t i = 0; i < digits.count; i++) {
        result->limbs[skipped + i] = digits.limbs[i] << bits | carry;
        carry = digits.limbs[i] >> 1 >> (63 - bits);
    }
    result->limbs[total - 1] = carry;
    return sp_bignum_finish(result, total, digits.negative);
}

/* The 64 bits of the magnitude that start at `position`, which is inside it. */
static inline uint64_t bits_at(SpDigits digits, size_t position) {
    size_t index = position / 64, bits = position % 64;
    uint64_t above = index + 1 < digits.count ? digits.limbs[index + 1] : 0;
    return digits.limbs[index] >> bits | above << 1 << (63 - bits);
}

/* Takes a number that is not zero. */
static size_t trailing_zeros(SpDigits digits) {
    size_t index = 0;
    while (digits.limbs[index] == 0) {
        index++;
    }
    return index * 64 + __builtin_ctzll(digits.limbs[index]);
}

Integer sp_integer_shift_right(Integer number, Int count) {
    SpDigits digits = SP_DIGITS(number);
    if ((size_t)count / 64 >= digits.count) {
        return sp_fixnum(-digits.negative);
    }
    size_t total = digits.count - count / 64;
    SpBignum *result = sp_bignum_new(total);
    for (size_t i = 0; i < total; i++) {
        result->limbs[i] = bits_at(digits, count + i * 64);
    }
    SpValue truncated = sp_bignum_finish(result, total, digits.negative);
    bool rounded_up = digits.negative && trailing_zeros(digits) < (size_t)count;
    return rounded_up ? sp_integer_subtract(truncated, sp_fixnum(1)) : truncated;
}

Int sp_integer_bit_length(Integer number) {
    SpDigits digits = SP_DIGITS(number);
    size_t bits = sp_magnitude_bits(digits);
    return bits - (digits.negative && trailing_zeros(digits) == bits - 1);
}

Int sp_integer_bit(Integer number, Int index) {
    SpDigits digits = SP_DIGITS(number);
    bool bit = (size_t)index / 64 < digits.count && (bits_at(digits, index) & 1);
    return bit ^ (digits.negative && trailing_zeros(digits) < (size_t)index);
}

Float sp_integer_to_float(Integer number) {
    SpDigits digits = SP_DIGITS(number);
    size_t bits = sp_magnitude_bits(digits);
    if (bits == 0) {
        return 0.0;
    }
    size_t dropped = bits > 64 ? bits - 64 : 0;
    /* The lowest bit stands for all the dropped ones, so that the conversion rounds correctly. */
    uint64_t top = bits_at(digits, dropped) | (trailing_zeros(digits) < dropped);
    double magnitude = sp_float_scale((double)top, dropped);
    return digits.negative ? -magnitude : magnitude;
}

Integer sp_float_to_integer(Float number) {
    if (fabs(number) < 0x1p62) {
        return sp_fixnum((int64_t)number);
    }
    int exponent;
    int64_t mantissa = (int64_t)ldexp(frexp(number, &exponent), 53);
    return sp_integer_shift_left(sp_fixnum(mantissa), exponent - 53);
}

Int sp_integer_compare_float(Integer left, Float right) {
    if (isinf(right)) {
        return right > 0 ? -1 : 1;
    }
    Int order = sp_integer_compare(left, sp_float_to_integer(right));
    double fraction = right - trunc(right);
    return order != 0 ? order : (fraction < 0) - (fraction > 0);
}
