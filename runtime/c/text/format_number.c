/* The numeric directives of Kernel#format. */
#include "format.h"

#include "../numbers/bignum.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A number's parts, in the order in which they are written. */
typedef struct Layout {
    bool negative;
    const char *prefix;
    /* Two's complement shows its endless sign digits as "..". */
    bool dotted;
    char filler;
    int64_t fill_count;
    SpString *body;
} Layout;

static void append_layout(SpString *out, SpDirective directive, Layout layout) {
    const char *sign = layout.negative ? "-" : directive.plus ? "+" : directive.space ? " " : "";
    int64_t fill = layout.fill_count > 0 ? layout.fill_count : 0;
    int64_t padding = directive.width - (int64_t)(strlen(sign) + strlen(layout.prefix)) -
                      2 * layout.dotted - fill - layout.body->size;
    if (directive.zeros && !directive.left && padding > 0) {
        fill += padding;
        padding = 0;
    }
    sp_append_repeated(out, ' ', directive.left ? 0 : padding);
    sp_append_c(out, sign);
    sp_append_c(out, layout.prefix);
    sp_append_bytes(out, "..", 2 * layout.dotted);
    sp_append_repeated(out, layout.filler, fill);
    sp_append_bytes(out, layout.body->bytes, layout.body->size);
    sp_append_repeated(out, ' ', directive.left ? padding : 0);
}

static SpString *upcased(SpString *text) { return (SpString *)sp_string_map_case(text, 0, 0); }

/* ---- Integers ---- */

/* The digits of a negative number, starting with exactly one sign digit. */
static SpString *complement_digits(SpValue number, int bits_per_digit) {
    int64_t count = (sp_integer_bit_length(number) + bits_per_digit - 1) / bits_per_digit + 1;
    SpValue modulus = sp_integer_shift_left(sp_fixnum(1), count * bits_per_digit);
    return sp_integer_to_string(sp_integer_add(modulus, number), 1 << bits_per_digit);
}

static SpString *magnitude_digits(SpValue number, int radix) {
    SpString *digits = sp_integer_to_string(number, radix);
    if (digits->bytes[0] == '-') {
        sp_string_keep(digits, 1, digits->size - 1);
    }
    return digits;
}

void sp_format_integer(SpString *out, SpDirective directive, SpValue number) {
    char type = directive.type | 0x20;
    int bits_per_digit = type == 'x' ? 4 : type == 'o' ? 3 : type == 'b' ? 1 : 0;
    bool negative = sp_integer_negative_p(number), zero = number == sp_fixnum(0);
    Layout layout = {.prefix = "", .filler = '0'};
    layout.dotted = negative && bits_per_digit > 0 && !directive.plus && !directive.space;
    layout.negative = negative && !layout.dotted;
    layout.body = layout.dotted
                      ? complement_digits(number, bits_per_digit)
                      : magnitude_digits(number, bits_per_digit ? 1 << bits_per_digit : 10);
    if (directive.type == 'X') {
        layout.body = upcased(layout.body);
    }
    layout.filler = layout.dotted ? layout.body->bytes[0] : '0';
    if (zero && directive.precision == 0 && !(type == 'o' && directive.alternate)) {
        layout.body->size = 0;
    }
    layout.fill_count = directive.precision - 2 * layout.dotted - layout.body->size;
    char prefix[3] = {'0', type == 'o' ? '\0' : directive.type, '\0'};
    bool starts_with_zero = type == 'o' && (layout.dotted || layout.fill_count > 0);
    if (directive.alternate && bits_per_digit > 0 && !zero && !starts_with_zero) {
        layout.prefix = prefix;
    }
    directive.zeros &= directive.precision == SP_NO_PRECISION;
    append_layout(out, directive, layout);
}

/* Turns the digits of a number times ten to the precision into those of the number. */
static SpString *with_point(SpString *digits, SpDirective directive) {
    int64_t whole = digits->size - directive.precision;
    SpString *body = sp_empty_string(digits->size + 2, SP_ENCODING_US_ASCII);
    sp_append_bytes(body, whole > 0 ? digits->bytes : (uint8_t *)"0", whole > 0 ? whole : 1);
    sp_append_bytes(body, ".", directive.precision > 0 || directive.alternate);
    sp_append_repeated(body, '0', -whole);
    whole = whole > 0 ? whole : 0;
    sp_append_bytes(body, digits->bytes + whole, digits->size - whole);
    return body;
}

void sp_format_scaled(SpString *out, SpDirective directive, SpValue scaled, bool negative) {
    SpString *body = with_point(magnitude_digits(scaled, 10), directive);
    append_layout(out, directive, (Layout){negative, "", .filler = '0', .body = body});
}

/* ---- Floats ---- */

static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
enum { QUICK_DIGITS = 14, QUICK_EXPONENT = 15 };

/* The first `count` digits, rounded, of a number whose leading digit has this exponent. CRuby finds
 * up to 14 digits in floating point, and takes what lies within the error of a half for a tie,
 * which goes to even: so 2.675, which is a little less, gives 2.68. */
static int64_t round_quickly(double number, int exponent, int count) {
    double rest =
        exponent >= 0 ? number / powers_of_ten[exponent] : number * powers_of_ten[-exponent];
    double error = (2 * rest + 7) * 0x1p-52 * powers_of_ten[count - 1];
    int64_t digits = 0;
    for (int i = 0; i < count; i++) {
        rest *= i > 0 ? 10 : 1;
        digits = digits * 10 + (int64_t)rest;
        rest -= (int64_t)rest;
    }
    return digits + (rest > 0.5 + error || (rest >= 0.5 - error && (digits & 1)));
}

/* The exponent of the leading digit; beyond QUICK_EXPONENT for numbers far from 1, and for zero. */
static int leading_exponent(double number) {
    int exponent = 0;
    while (exponent < QUICK_EXPONENT && number >= powers_of_ten[exponent + 1]) {
        exponent++;
    }
    while (exponent > -QUICK_EXPONENT && number * powers_of_ten[-exponent * (number < 1)] < 1) {
        exponent--;
    }
    return exponent;
}

static SpString *print_float(SpDirective directive, double number) {
    char format[] = {'%', directive.alternate ? '#' : '-', '.', '*', directive.type, '\0'};
    SpString *body = sp_empty_string(directive.precision + 330L * (number >= 1e15) + 32, 0);
    body->size = snprintf((char *)body->bytes, body->capacity, format, directive.precision, number);
    return body;
}

static SpString *decimal_body(SpDirective directive, double number) {
    char type = directive.type | 0x20;
    int exponent = leading_exponent(number);
    int64_t count = (int64_t)directive.precision + (type == 'f' ? exponent + 1 : type == 'e');
    count += type == 'g' && count == 0;
    if (abs(exponent) >= QUICK_EXPONENT || count < 1 || count > QUICK_DIGITS) {
        return print_float(directive, number);
    }
    int64_t digits = round_quickly(number, exponent, count);
    if (type == 'f') {
        return with_point(sp_integer_to_string(sp_fixnum(digits), 10), directive);
    }
    return print_float(directive, digits * pow(10, exponent + 1 - count));
}

/* CRuby starts with a 1 even if the number is subnormal or rounds up to 2, unlike the C library. */
static SpString *hexadecimal_body(SpDirective directive, double number) {
    int shift = fpclassify(number) == FP_SUBNORMAL ? 64 : 0;
    SpString *body = print_float(directive, ldexp(number, shift));
    if (body->bytes[2] == '2') {
        body->bytes[2] = '1';
        shift--;
    }
    const char *text = sp_string_to_c(body), *exponent = strpbrk(text, "pP") + 1;
    sp_string_keep(body, 2, exponent - text - 2);
    sp_append_format(body, "%+d", atoi(exponent) - shift);
    return body;
}

void sp_format_float(SpString *out, SpDirective directive, double number) {
    Layout layout = {signbit(number) && !isnan(number), "", .filler = '0'};
    if (!isfinite(number)) {
        layout.body = sp_new_string_c(isnan(number) ? "NaN" : "Inf");
        directive.zeros = false;
    } else if ((directive.type | 0x20) == 'a') {
        layout.prefix = directive.type == 'a' ? "0x" : "0X";
        layout.body = hexadecimal_body(directive, fabs(number));
    } else {
        directive.precision = directive.precision == SP_NO_PRECISION ? 6 : directive.precision;
        layout.body = decimal_body(directive, fabs(number));
    }
    append_layout(out, directive, layout);
}
