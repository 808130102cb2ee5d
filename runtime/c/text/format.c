/* Kernel#format: reading directives, and choosing their arguments.
 * A function that returns bool or a value returns false or SP_UNWIND if it raised. */
#include "format.h"

#include "../numbers/bignum.h"

#include <limits.h>

typedef enum Addressing { UNDECIDED, SEQUENTIAL, NUMBERED, NAMED } Addressing;

typedef struct Formatter {
    SpString *template;
    int64_t offset;
    SpArray *arguments;
    int64_t taken;
    Addressing addressing;
    SpString *out;
    /* The argument that the directive has named or numbered, or SP_NONE. */
    SpValue chosen;
} Formatter;

#define FAIL(...) sp_raise("ArgumentError", __VA_ARGS__)

static inline int peek(const Formatter *formatter) {
    bool ended = formatter->offset >= formatter->template->size;
    return ended ? -1 : formatter->template->bytes[formatter->offset];
}

static inline bool accept(Formatter *formatter, int byte) {
    return peek(formatter) == byte && ++formatter->offset;
}

/* ---- Arguments ---- */

static SpValue argument_at(const Formatter *formatter, int64_t index) {
    const SpArray *arguments = formatter->arguments;
    return index < arguments->size ? arguments->items[index] : FAIL("too few arguments");
}

static SpValue next_argument(Formatter *formatter) {
    if (formatter->addressing > SEQUENTIAL) {
        return FAIL("unnumbered(%ld) mixed with %s", formatter->taken + 1,
                    formatter->addressing == NAMED ? "named" : "numbered");
    }
    formatter->addressing = SEQUENTIAL;
    return argument_at(formatter, formatter->taken++);
}

static SpValue numbered_argument(Formatter *formatter, int number) {
    if (formatter->addressing == SEQUENTIAL) {
        return FAIL("numbered(%d) after unnumbered(%ld)", number, formatter->taken);
    }
    if (formatter->addressing == NAMED) {
        return FAIL("numbered(%d) after named", number);
    }
    formatter->addressing = NUMBERED;
    return number < 1 ? FAIL("invalid index - %d$", number) : argument_at(formatter, number - 1);
}

/* Reads <name> or {name}. */
static SpValue named_argument(Formatter *formatter, int closer) {
    int64_t start = formatter->offset;
    while (!accept(formatter, closer)) {
        if (peek(formatter) < 0) {
            return FAIL("malformed name - unmatched parenthesis");
        }
        formatter->offset++;
    }
    SpString *reference = sp_string_piece(formatter->template, start, formatter->offset - start);
    if (formatter->chosen != SP_NONE && formatter->addressing == NAMED) {
        return FAIL("named%s after named", sp_string_to_c(reference));
    }
    if (formatter->addressing == SEQUENTIAL) {
        return FAIL("named%s after unnumbered(%ld)", sp_string_to_c(reference), formatter->taken);
    }
    if (formatter->addressing == NUMBERED) {
        return FAIL("named%s after numbered", sp_string_to_c(reference));
    }
    formatter->addressing = NAMED;
    SpValue key = sp_intern(reference->bytes + 1, reference->size - 2, sp_encoding_of(reference));
    return SP_CALL_CORE("format_lookup", (SpValue)formatter->arguments, key, (SpValue)reference);
}

/* ---- Flags, width and precision ---- */

static bool read_number(Formatter *formatter, const char *role, int *number) {
    for (*number = 0; sp_is_digit(peek(formatter)); formatter->offset++) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, peek(formatter) - '0', number)) {
            return FAIL("%s too big", role);
        }
    }
    return peek(formatter) >= 0 || FAIL("malformed format string - %%*[0-9]");
}

/* Reads what follows a `*`. */
static bool read_starred(Formatter *formatter, int *number) {
    int64_t start = formatter->offset;
    if (!read_number(formatter, "val", number)) {
        return false;
    }
    bool numbered = accept(formatter, '$');
    formatter->offset = numbered ? formatter->offset : start;
    SpValue value = numbered ? numbered_argument(formatter, *number) : next_argument(formatter);
    if (value == SP_UNWIND || (value = SP_CALL_CORE("to_c_int", value)) == SP_UNWIND) {
        return false;
    }
    *number = sp_fixnum_value(value);
    return true;
}

static bool set_width(SpDirective *directive, int width) {
    if (directive->has_width || directive->has_precision) {
        return FAIL(directive->has_width ? "width given twice" : "width after precision");
    }
    directive->has_width = true;
    directive->left |= width < 0;
    directive->width = width < 0 && width != INT_MIN ? -width : width;
    return width != INT_MIN ? sp_check_allocatable(directive->width) : FAIL("width too big");
}

static bool read_width_or_position(Formatter *formatter, SpDirective *directive) {
    int number;
    if (!read_number(formatter, "width", &number)) {
        return false;
    }
    if (!accept(formatter, '$')) {
        return set_width(directive, number);
    }
    if (formatter->chosen != SP_NONE) {
        return FAIL("value given twice - %d$", number);
    }
    return (formatter->chosen = numbered_argument(formatter, number));
}

static bool read_precision(Formatter *formatter, SpDirective *directive) {
    if (directive->has_precision) {
        return FAIL("precision given twice");
    }
    directive->has_precision = true;
    int number;
    bool read = accept(formatter, '*') ? read_starred(formatter, &number)
                                       : read_number(formatter, "prec", &number);
    directive->precision = number < 0 ? SP_NO_PRECISION : number;
    return read;
}

static bool *flag_named(SpDirective *directive, int byte) {
    switch (byte) {
    case ' ':
        return &directive->space;
    case '#':
        return &directive->alternate;
    case '+':
        return &directive->plus;
    case '-':
        return &directive->left;
    case '0':
        return &directive->zeros;
    default:
        return NULL;
    }
}

/* Reads one part of a directive. The last part sets its type. */
static bool read_part(Formatter *formatter, SpDirective *directive, bool *done) {
    int byte = peek(formatter), number;
    bool *flag = flag_named(directive, byte);
    if (flag != NULL) {
        formatter->offset++;
        *flag = true;
        return !(directive->has_width || directive->has_precision) ||
               FAIL("flag after %s", directive->has_precision ? "precision" : "width");
    }
    if (sp_is_digit(byte)) {
        return read_width_or_position(formatter, directive);
    }
    if (accept(formatter, '*')) {
        return read_starred(formatter, &number) && set_width(directive, number);
    }
    if (accept(formatter, '.')) {
        return read_precision(formatter, directive);
    }
    if (byte == '<' || byte == '{') {
        directive->type = 's';
        *done = byte == '{';
        return (formatter->chosen = named_argument(formatter, byte == '<' ? '>' : '}'));
    }
    formatter->offset++;
    directive->type = byte;
    *done = true;
    if (byte < 0 && formatter->template->bytes[formatter->template->size - 1] == '%') {
        return FAIL("incomplete format specifier; use %%%% (double %%) instead");
    }
    return true;
}

/* ---- Conversions ---- */

static bool format_text(SpString *out, SpDirective directive, SpValue value) {
    if (value == SP_UNWIND) {
        return false;
    }
    SpString *text = (SpString *)value;
    if (directive.precision != SP_NO_PRECISION) {
        text = (SpString *)sp_string_slice(text, 0, directive.precision);
    }
    int64_t padding = directive.has_width ? directive.width - sp_string_length(text) : 0;
    sp_append_repeated(out, ' ', directive.left ? 0 : padding);
    if (sp_string_append(out, text) == SP_UNWIND) {
        return false;
    }
    sp_append_repeated(out, ' ', directive.left ? padding : 0);
    return true;
}

static bool format_integer(SpString *out, SpDirective directive, SpValue value) {
    if (!sp_is_integer(value) && (value = SP_CALL_CORE("format_integer", value)) == SP_UNWIND) {
        return false;
    }
    sp_format_integer(out, directive, value);
    return true;
}

static bool format_float(SpString *out, SpDirective directive, SpValue value) {
    if (directive.type == 'f' && !sp_float_p(value)) {
        directive.precision = directive.precision == SP_NO_PRECISION ? 6 : directive.precision;
        SpValue scaled = SP_CALL_CORE("format_scaled", value, sp_fixnum(directive.precision));
        if (scaled == SP_UNWIND) {
            return false;
        }
        if (scaled != SP_NIL) {
            const SpValue *pair = ((SpArray *)scaled)->items;
            sp_format_scaled(out, directive, pair[0], sp_truthy_p(pair[1]));
            return true;
        }
    }
    if (!sp_float_p(value) && (value = SP_CALL_CORE("strict_float", value)) == SP_UNWIND) {
        return false;
    }
    sp_format_float(out, directive, sp_float_value(value));
    return true;
}

static bool convert(Formatter *formatter, SpDirective directive) {
    char type = directive.type;
    if (type == '\0' || strchr("diuoxXbBfeEgGaAcsp", type) == NULL) {
        return type >= ' ' && type < 0x7f ? FAIL("malformed format string - %%%c", type)
                                          : FAIL("malformed format string");
    }
    SpValue value = formatter->chosen != SP_NONE ? formatter->chosen : next_argument(formatter);
    SpString *out = formatter->out;
    if (value == SP_UNWIND) {
        return false;
    }
    switch (type | 0x20) {
    case 's':
        return format_text(out, directive,
                           sp_is_string(value) ? value : SP_CALL_CORE("as_string", value));
    case 'p':
        return format_text(out, directive, SP_CALL_CORE("inspect_of", value));
    case 'c':
        directive.precision = 1;
        return format_text(out, directive,
                           SP_CALL_CORE("format_char", value, sp_fixnum(sp_encoding_of(out))));
    case 'a':
    case 'e':
    case 'f':
    case 'g':
        return format_float(out, directive, value);
    default:
        return format_integer(out, directive, value);
    }
}

/* A percent sign may follow a position or a name, but nothing that would shape it. */
static bool append_percent(Formatter *formatter, SpDirective directive) {
    if (directive.space || directive.alternate || directive.plus || directive.left ||
        directive.zeros || directive.has_width || directive.has_precision) {
        return FAIL("invalid format character - %%");
    }
    sp_append_byte(formatter->out, '%');
    return true;
}

static bool format_directive(Formatter *formatter) {
    if (accept(formatter, '%')) {
        sp_append_byte(formatter->out, '%');
        return true;
    }
    SpDirective directive = {.precision = SP_NO_PRECISION};
    formatter->chosen = SP_NONE;
    for (bool done = false; !done;) {
        if (!read_part(formatter, &directive, &done)) {
            return false;
        }
    }
    return directive.type == '%' ? append_percent(formatter, directive)
                                 : convert(formatter, directive);
}

String sp_format(String template, Array arguments) {
    /* An argument's to_s could change the template. */
    template = (SpString *)sp_string_frozen_copy(template);
    Formatter formatter = {.template = template, .arguments = arguments};
    formatter.out = sp_empty_string(template->size + 24, sp_encoding_of(template));
    for (sp_code_range(template); peek(&formatter) >= 0;) {
        int64_t start = formatter.offset;
        while (peek(&formatter) >= 0 && peek(&formatter) != '%') {
            formatter.offset++;
        }
        if (!sp_append_piece(formatter.out, template, start, formatter.offset - start) ||
            (accept(&formatter, '%') && !format_directive(&formatter))) {
            return NULL;
        }
    }
    bool has_spares = formatter.addressing <= SEQUENTIAL && formatter.taken < arguments->size;
    if (has_spares && SP_CALL_CORE("format_spares", (SpValue)arguments) == SP_UNWIND) {
        return NULL;
    }
    return formatter.out;
}
