/* Text to numbers. */
#include "bignum.h"
#include "text.h"

#include <stdlib.h>

typedef struct Scanner {
    const uint8_t *at;
    const uint8_t *end;
} Scanner;

static inline int peek(const Scanner *scanner, int ahead) {
    return scanner->end - scanner->at > ahead ? scanner->at[ahead] : -1;
}

static inline bool digit_ahead(const Scanner *scanner, int ahead, int radix) {
    return sp_digit_value(peek(scanner, ahead)) < radix;
}

static inline void skip_spaces(Scanner *scanner) {
    while (sp_is_space(peek(scanner, 0))) {
        scanner->at++;
    }
}

/* Returns whether it was a minus. */
static inline bool skip_sign(Scanner *scanner) {
    int sign = peek(scanner, 0);
    scanner->at += sign == '-' || sign == '+';
    return sign == '-';
}

/* Skips digits with single underscores between them, and returns how many digits. */
static inline size_t skip_digits(Scanner *scanner, int radix) {
    size_t count = 0;
    for (; digit_ahead(scanner, 0, radix); count++) {
        scanner->at++;
        scanner->at += peek(scanner, 0) == '_' && digit_ahead(scanner, 1, radix);
    }
    return count;
}

static bool only_spaces_remain(Scanner *scanner) {
    skip_spaces(scanner);
    return scanner->at == scanner->end;
}

/* Copies all but underscores, and returns how many bytes. */
static size_t copy_without_underscores(uint8_t *out, const uint8_t *at, const uint8_t *end) {
    size_t size = 0;
    for (; at < end; at++) {
        if (*at != '_') {
            out[size++] = *at;
        }
    }
    return size;
}

static SpValue integer_of_digits(const uint8_t *start, const uint8_t *end, int radix,
                                 bool negative) {
    int64_t small = 0;
    const uint8_t *at = start;
    for (; at < end && small < SP_FIXNUM_MAX / 37; at++) {
        if (*at != '_') {
            small = small * radix + sp_digit_value(*at);
        }
    }
    if (at == end) {
        return sp_fixnum(negative ? -small : small);
    }
    uint8_t *digits = sp_allocate_buffer(end - start, NULL);
    size_t size = copy_without_underscores(digits, start, end);
    size_t bits_per_digit = 32 - __builtin_clz(radix - 1);
    SpBignum *big = sp_bignum_new(size * bits_per_digit / 64 + 1);
    return sp_bignum_finish(big, sp_native_from_digits(digits, size, radix, big->limbs), negative);
}

SpValue sp_bignum_literal(const uint8_t *digits, uint64_t size) {
    bool negative = digits[0] == '-';
    return integer_of_digits(digits + negative, digits + size, 16, negative);
}

/* Skips a prefix such as 0x if `radix` allows it, and returns the radix of the digits. */
static int scan_radix(Scanner *scanner, int radix) {
    bool may_choose = radix <= 0;
    if (peek(scanner, 0) == '0') {
        int letter = peek(scanner, 1) | 0x20;
        int named = letter == 'x' ? 16 : letter == 'd' ? 10 : letter == 'o' ? 8 : 0;
        named = letter == 'b' ? 2 : named;
        if (named != 0 && (may_choose || named == radix)) {
            scanner->at += 2;
            return named;
        }
        if (may_choose) {
            return 8;
        }
    }
    return !may_choose ? radix : radix < -1 ? -radix : 10;
}

/* The usual text: a few decimal digits that do not start with a zero, and nothing else. */
static inline bool scan_plain_decimal(Scanner *scanner, int64_t *number) {
    enum { MOST_DIGITS = 18 };
    if (peek(scanner, 0) < '1' || scanner->end - scanner->at > MOST_DIGITS) {
        return false;
    }
    *number = 0;
    for (const uint8_t *at = scanner->at; at < scanner->end; at++) {
        if (!sp_is_digit(*at)) {
            return false;
        }
        *number = *number * 10 + (*at - '0');
    }
    scanner->at = scanner->end;
    return true;
}

/* Returns nil if there is no digit. */
static inline SpValue scan_integer(Scanner *scanner, int radix) {
    int64_t number;
    if ((radix == 10 || radix == 0) && scan_plain_decimal(scanner, &number)) {
        return sp_fixnum(number);
    }
    skip_spaces(scanner);
    bool negative = skip_sign(scanner);
    radix = scan_radix(scanner, radix);
    const uint8_t *start = scanner->at;
    if (skip_digits(scanner, radix) == 0) {
        return SP_NIL;
    }
    return integer_of_digits(start, scanner->at, radix, negative);
}

Integer sp_parse_integer(String text, Int radix) {
    Scanner scanner = {text->bytes, sp_string_end(text)};
    SpValue number = scan_integer(&scanner, radix);
    return number == SP_NIL ? sp_fixnum(0) : number;
}

Any sp_parse_integer_strictly(String text, Int radix) {
    Scanner scanner = {text->bytes, sp_string_end(text)};
    SpValue number = scan_integer(&scanner, radix);
    return only_spaces_remain(&scanner) ? number : SP_NIL;
}

/* Skips a mantissa and an exponent, and returns whether there was a digit. */
static bool skip_float(Scanner *scanner, int radix, int exponent_letter) {
    size_t digits = skip_digits(scanner, radix);
    if (peek(scanner, 0) == '.' && (digits > 0 || radix == 10)) {
        scanner->at++;
        digits += skip_digits(scanner, radix);
    }
    Scanner exponent = *scanner;
    if (digits > 0 && (peek(&exponent, 0) | 0x20) == exponent_letter) {
        exponent.at++;
        skip_sign(&exponent);
        if (skip_digits(&exponent, 10) > 0) {
            *scanner = exponent;
        }
    }
    return digits > 0;
}

static bool scan_float(Scanner *scanner, bool allow_hex, double *number) {
    skip_spaces(scanner);
    const uint8_t *start = scanner->at;
    skip_sign(scanner);
    bool hex = allow_hex && peek(scanner, 0) == '0' && (peek(scanner, 1) | 0x20) == 'x';
    scanner->at += hex ? 2 : 0;
    if (!skip_float(scanner, hex ? 16 : 10, hex ? 'p' : 'e')) {
        return false;
    }
    uint8_t small[64];
    size_t size = scanner->at - start;
    uint8_t *clean = size < sizeof small ? small : sp_allocate_buffer(size + 1, NULL);
    size = copy_without_underscores(clean, start, scanner->at);
    clean[size] = '\0';
    *number = hex ? strtod((char *)clean, NULL) : sp_native_parse_float(clean, size);
    return true;
}

Float sp_parse_float(String text) {
    Scanner scanner = {text->bytes, sp_string_end(text)};
    double number;
    return scan_float(&scanner, false, &number) ? number : 0.0;
}

Any sp_parse_float_strictly(String text) {
    Scanner scanner = {text->bytes, sp_string_end(text)};
    double number;
    bool valid = scan_float(&scanner, true, &number) && only_spaces_remain(&scanner);
    return valid ? sp_float(number) : SP_NIL;
}

Any sp_as_integer(Any number) { return number; }

Any sp_as_float(Any number) { return number; }
