/* Time#strftime and Date#strftime. */
#include "../numbers/bignum.h"
#include "text.h"

#include "../../primitives/time.def"

#include <errno.h>
#include <stdlib.h>

/* The fields that time.def lists. */
typedef struct Moment {
    SpValue year, month, day, year_day, weekday, clock, epoch_seconds;
    SpValue fraction_numerator, fraction_denominator;
    SpValue offset, zone_name, week_year, week, style;
} Moment;

enum { STYLE_UTC = 1, STYLE_DATE = 2, MAX_WIDTH = 1 << 24 };

typedef struct Directive {
    /* '0', ' ', or 0 for the directive's own. */
    char filler;
    bool unpadded;
    bool upper;
    bool other_case;
    int64_t width;
    int colons;
    char letter;
} Directive;

static const char *const day_names[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                        "Thursday", "Friday", "Saturday"};
static const char *const month_names[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

static bool format(SpString *out, const Moment *moment, const SpString *template);

static bool is_of_date(const Moment *moment) { return sp_fixnum_value(moment->style) & STYLE_DATE; }

static void append_integer(SpString *out, Directive directive, SpValue number, int width,
                           char filler) {
    SpString *digits = sp_integer_to_string(number, 10);
    int64_t padding = directive.unpadded ? 0 : (directive.width ?: width) - digits->size;
    filler = directive.filler ?: filler;
    int sign_size = filler == '0' && digits->bytes[0] == '-';
    sp_append_bytes(out, "-", sign_size);
    sp_append_repeated(out, filler, padding);
    sp_append_bytes(out, digits->bytes + sign_size, digits->size - sign_size);
}

static void append_number(SpString *out, Directive directive, int64_t number, int width) {
    char filler = strchr("ekl", directive.letter) ? ' ' : '0';
    append_integer(out, directive, sp_fixnum(number), width, filler);
}

static void append_year(SpString *out, Directive directive, SpValue year) {
    append_integer(out, directive, year, sp_integer_negative_p(year) ? 5 : 4, '0');
}

/* The fraction of the second, times ten to this power, without what remains. */
static SpValue scaled_fraction(const Moment *moment, int digits) {
    SpValue scale = sp_integer_power(sp_fixnum(10), digits);
    return sp_integer_divide(sp_integer_multiply(moment->fraction_numerator, scale),
                             moment->fraction_denominator);
}

static void append_fraction(SpString *out, const Moment *moment, int digits) {
    append_integer(out, (Directive){0}, scaled_fraction(moment, digits), digits, '0');
}

static void append_word(SpString *out, Directive directive, const void *text, int64_t size) {
    bool lowers = directive.other_case && (directive.letter == 'p' || directive.letter == 'Z');
    bool raises = directive.upper || directive.other_case;
    sp_append_repeated(out, directive.filler ?: ' ',
                       directive.unpadded ? 0 : directive.width - size);
    for (const uint8_t *at = text; size > 0; size--, at++) {
        bool flips = lowers ? sp_is_upper(*at) : raises && sp_is_lower(*at);
        sp_append_byte(out, *at ^ flips << 5);
    }
}

static void append_name(SpString *out, Directive directive, const char *name) {
    append_word(out, directive, name, sp_is_upper(directive.letter) ? strlen(name) : 3);
}

static void append_offset(SpString *out, Directive directive, const Moment *moment) {
    int offset = sp_fixnum_value(moment->offset), rest = abs(offset) % 3600;
    int colons = directive.colons < 3 ? directive.colons : rest == 0 ? -1 : rest % 60 == 0 ? 1 : 2;
    SpString *tail = sp_empty_string(0, SP_ENCODING_US_ASCII);
    if (colons >= 0) {
        sp_append_format(tail, colons == 0 ? "%02d" : ":%02d", rest / 60);
    }
    if (colons == 2) {
        sp_append_format(tail, ":%02d", rest % 60);
    }
    bool unknown = directive.unpadded && (sp_fixnum_value(moment->style) & STYLE_UTC);
    char sign = offset < 0 || unknown ? '-' : '+';
    int hours = abs(offset) / 3600, wanted = directive.width - tail->size - 1;
    int padding = (wanted > 2 ? wanted : 2) - (hours > 9 ? 2 : 1);
    bool spaces = directive.filler == ' ';
    sp_append_repeated(out, ' ', spaces && (directive.width || !directive.unpadded) ? padding : 0);
    sp_append_byte(out, sign);
    bool is_bare = directive.unpadded && directive.width == 0 && is_of_date(moment);
    sp_append_repeated(out, '0', spaces || is_bare ? 0 : padding);
    sp_append_format(out, "%d", hours);
    sp_string_append_bytes(out, tail);
}

/* Each of the next three returns whether the letter is one of its own. */

static bool append_calendar(SpString *out, Directive directive, const Moment *moment) {
    int64_t weekday = sp_fixnum_value(moment->weekday), day = sp_fixnum_value(moment->year_day);
    const SpValue hundred = sp_fixnum(100);
    switch (directive.letter) {
    case 'Y':
    case 'G':
        append_year(out, directive, directive.letter == 'Y' ? moment->year : moment->week_year);
        return true;
    case 'C':
        append_integer(out, directive, sp_integer_divide(moment->year, hundred), 2, '0');
        return true;
    case 'y':
    case 'g': {
        SpValue year = directive.letter == 'y' ? moment->year : moment->week_year;
        append_integer(out, directive, sp_integer_modulo(year, hundred), 2, '0');
        return true;
    }
    case 'm':
        append_number(out, directive, sp_fixnum_value(moment->month), 2);
        return true;
    case 'd':
    case 'e':
        append_number(out, directive, sp_fixnum_value(moment->day), 2);
        return true;
    case 'j':
        append_number(out, directive, day, 3);
        return true;
    case 'u':
    case 'w':
        append_number(out, directive, directive.letter == 'u' && weekday == 0 ? 7 : weekday, 1);
        return true;
    case 'U':
    case 'W':
        weekday = directive.letter == 'U' ? weekday : (weekday + 6) % 7;
        append_number(out, directive, (day + 6 - weekday) / 7, 2);
        return true;
    case 'V':
        append_number(out, directive, sp_fixnum_value(moment->week), 2);
        return true;
    case 'A':
    case 'a':
        append_name(out, directive, day_names[weekday]);
        return true;
    case 'B':
    case 'b':
    case 'h':
        append_name(out, directive, month_names[sp_fixnum_value(moment->month) - 1]);
        return true;
    default:
        return false;
    }
}

static bool append_clock(SpString *out, Directive directive, const Moment *moment) {
    int64_t clock = sp_fixnum_value(moment->clock), hour = clock / 3600;
    const SpString *zone = (SpString *)moment->zone_name;
    switch (directive.letter) {
    case 'H':
    case 'k':
        append_number(out, directive, hour, 2);
        return true;
    case 'I':
    case 'l':
        append_number(out, directive, (hour + 11) % 12 + 1, 2);
        return true;
    case 'M':
    case 'S':
        append_number(out, directive, (directive.letter == 'M' ? clock / 60 : clock) % 60, 2);
        return true;
    case 'L':
    case 'N':
        append_fraction(out, moment, directive.width ?: directive.letter == 'L' ? 3 : 9);
        return true;
    case 's':
        append_integer(out, directive, moment->epoch_seconds, 1, '0');
        return true;
    case 'p':
    case 'P':
        append_word(out, directive, &(directive.letter == 'p' ? "AMPM" : "ampm")[hour / 12 * 2], 2);
        return true;
    case 'Z':
        append_word(out, zone->size > 0 ? directive : (Directive){0}, zone->bytes, zone->size);
        return true;
    default:
        return false;
    }
}

static const char *combination_of(char letter, bool for_date) {
    static const char *const templates[128] = {
        ['c'] = "%a %b %e %H:%M:%S %Y",
        ['D'] = "%m/%d/%y",
        ['x'] = "%m/%d/%y",
        ['F'] = "%Y-%m-%d",
        ['T'] = "%H:%M:%S",
        ['X'] = "%H:%M:%S",
        ['R'] = "%H:%M",
        ['r'] = "%I:%M:%S %p",
        ['v'] = "%e-%^b-%Y",
        ['n'] = "\n",
        ['t'] = "\t",
    };
    return letter == '+' && for_date ? "%a %b %e %H:%M:%S %Z %Y" : templates[letter & 127];
}

static bool append_combination(SpString *out, Directive directive, const Moment *moment) {
    bool for_date = is_of_date(moment);
    if (directive.letter == 'Q' && for_date) {
        SpValue whole = sp_integer_multiply(moment->epoch_seconds, sp_fixnum(1000));
        append_integer(out, directive, sp_integer_add(whole, scaled_fraction(moment, 3)), 1, '0');
        return true;
    }
    if (directive.letter == '%') {
        append_word(out, directive, "%", 1);
        return true;
    }
    const char *template = directive.letter > 0 ? combination_of(directive.letter, for_date) : NULL;
    if (template != NULL) {
        SpString *text = sp_empty_string(32, SP_ENCODING_BINARY);
        format(text, moment, sp_new_string_c(template));
        directive.other_case = false;
        append_word(out, directive, text->bytes, text->size);
    }
    return template != NULL;
}

static bool append_directive(SpString *out, Directive directive, const Moment *moment) {
    if (directive.letter == 'z' && directive.colons <= 3) {
        append_offset(out, directive, moment);
        return true;
    }
    if (directive.letter == '%' && directive.colons == 0) {
        append_word(out, directive, "%", 1);
        return true;
    }
    return directive.colons == 0 &&
           (append_calendar(out, directive, moment) || append_clock(out, directive, moment) ||
            append_combination(out, directive, moment));
}

static bool is_locale_modifier(uint8_t modifier, uint8_t letter) {
    const char *letters = modifier == 'E' ? "cCxXyY" : modifier == 'O' ? "deHkIlmMSuUVwWy" : "";
    return letter != '\0' && strchr(letters, letter) != NULL;
}

/* Starts after the percent sign. The letter is 0 if the template ends first. */
static Directive read_directive(const uint8_t **cursor, const uint8_t *end) {
    Directive directive = {0};
    const uint8_t *at = *cursor;
    for (; at < end && *at != '\0' && strchr("-0^#_", *at) != NULL; at++) {
        directive.unpadded |= *at == '-';
        directive.upper |= *at == '^';
        directive.other_case |= *at == '#';
        directive.filler = *at == '0' ? '0' : *at == '_' ? ' ' : directive.filler;
    }
    for (; at < end && sp_is_digit(*at) && directive.width <= INT32_MAX; at++) {
        directive.width = directive.width * 10 + *at - '0';
    }
    for (; at < end && *at == ':'; at++) {
        directive.colons++;
    }
    at += end - at > 1 && is_locale_modifier(at[0], at[1]);
    directive.letter = at < end ? *at++ : 0;
    *cursor = at;
    return directive;
}

/* Returns false if it raised. What is not a directive is copied. */
static bool format(SpString *out, const Moment *moment, const SpString *template) {
    const uint8_t *at = template->bytes, *end = at + template->size;
    while (at < end) {
        const uint8_t *next = at + 1;
        Directive directive = *at == '%' ? read_directive(&next, end) : (Directive){0};
        if (directive.width > INT32_MAX) {
            sp_append_byte(out, *at++);
            continue;
        }
        if (directive.width > MAX_WIDTH) {
            return SP_CALL_CORE("checked", sp_fixnum(-ERANGE), (SpValue)template);
        }
        bool is_cut_short = *at == '%' && next == end && directive.letter == 0 && end[-1] != '\0';
        if (is_cut_short && directive.colons == 0 && !is_of_date(moment)) {
            return sp_raise("ArgumentError", "invalid format: %s", sp_string_to_c(template));
        }
        if (directive.letter != 0 && append_directive(out, directive, moment)) {
            at = next;
        } else {
            sp_append_byte(out, *at++);
        }
    }
    return true;
}

String sp_time_format(String template, Array fields) {
    SpString *out = sp_empty_string(template->size + 24, sp_encoding_of(template));
    return format(out, (Moment *)fields->items, template) ? out : NULL;
}
