/* Numbers to text. */
#include "bignum.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Both write backwards from `end`, and return where the digits start. */
static char *write_digits(char *end, uint64_t magnitude, uint64_t radix) {
    int bits = radix & (radix - 1) ? 0 : __builtin_ctzll(radix);
    do {
        uint64_t rest = bits ? magnitude >> bits : magnitude / radix;
        *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[magnitude - rest * radix];
        magnitude = rest;
    } while (magnitude != 0);
    return end;
}

/* Two digits a turn halve the chain of multiplications. */
static inline char *write_decimal(char *end, uint64_t magnitude) {
    do {
        uint8_t pair = magnitude % 100;
        magnitude /= 100;
        *--end = '0' + pair % 10;
        *--end = '0' + pair / 10;
    } while (magnitude != 0);
    return end + (*end == '0');
}

/* Works out the eight digits of a number below 10**8 side by side, by halving each lane of a word.
 * They then reach the String in one store, which a later load need not wait for. */
static inline SpString *short_decimal(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000f;
    uint64_t digits = tens | (pairs - tens * 10) << 8;
    int leading_zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    uint64_t text = (digits | 0x3030303030303030) >> 8 * leading_zeros;

    SpString *string = sp_empty_string(sizeof text, SP_ENCODING_US_ASCII);
    memcpy(string->inline_bytes, &text, sizeof text);
    string->size = 8 - leading_zeros;
    string->header.second = SP_RANGE_ASCII;
    return string;
}

String sp_integer_to_string(Integer number, Int radix) {
    if (radix == 10 && sp_fixnum_p(number) && number < sp_fixnum(100000000)) {
        return short_decimal(sp_fixnum_value(number));
    }
    SpDigits digits = SP_DIGITS(number);
    if (digits.count <= 1) {
        char buffer[65], *end = buffer + sizeof buffer;
        char *start = radix == 10 ? write_decimal(end, digits.limbs[0])
                                  : write_digits(end, digits.limbs[0], radix);
        if (digits.negative) {
            *--start = '-';
        }
        return sp_new_ascii_string(start, end - start);
    }
    SpNativeBytes text = sp_native_to_digits(sp_limbs(digits), radix);
    SpString *string = sp_empty_string(text.size + 1, SP_ENCODING_US_ASCII);
    sp_append_bytes(string, "-", digits.negative);
    sp_append_bytes(string, text.bytes, text.size);
    free(text.bytes);
    return string;
}

/* 0.digits times ten to the `point`, with no zero at either end of the digits. */
typedef struct Decimal {
    char digits[24];
    int count;
    int point;
} Decimal;

/* Takes a positive, finite number. */
static Decimal shortest_decimal(double number) {
    char text[25];
    text[sp_native_format_float(number, (uint8_t *)text)] = '\0';
    Decimal decimal = {.count = 0};
    bool in_fraction = false;
    const char *at = text;
    for (; *at != '\0' && *at != 'e'; at++) {
        if (*at == '.') {
            in_fraction = true;
        } else if (*at == '0' && decimal.count == 0) {
            decimal.point -= in_fraction;
        } else {
            decimal.digits[decimal.count++] = *at;
            decimal.point += !in_fraction;
        }
    }
    decimal.point += *at == 'e' ? atoi(at + 1) : 0;
    while (decimal.digits[decimal.count - 1] == '0') {
        decimal.count--;
    }
    return decimal;
}

/* Writes at least one digit on each side of the point, and returns the end. */
static char *write_positional(char *out, const Decimal *decimal, int point) {
    int first = point > 0 ? 0 : point - 1;
    int end = decimal->count > point ? decimal->count : point + 1;
    for (int i = first; i < end; i++) {
        if (i == point) {
            *out++ = '.';
        }
        *out++ = i >= 0 && i < decimal->count ? decimal->digits[i] : '0';
    }
    return out;
}

String sp_float_to_string(Float number) {
    if (isnan(number)) {
        return sp_new_ascii_string("NaN", 3);
    }
    char buffer[40] = "-", *end = buffer + (signbit(number) != 0);
    if (isinf(number) || number == 0) {
        end = stpcpy(end, number == 0 ? "0.0" : "Infinity");
        return sp_new_ascii_string(buffer, end - buffer);
    }
    Decimal decimal = shortest_decimal(fabs(number));
    if (decimal.point > -4 && (decimal.point <= 15 || decimal.point < decimal.count)) {
        end = write_positional(end, &decimal, decimal.point);
    } else {
        end = write_positional(end, &decimal, 1);
        end += sprintf(end, "e%+03d", decimal.point - 1);
    }
    return sp_new_ascii_string(buffer, end - buffer);
}
