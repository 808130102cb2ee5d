/* Dates of the proleptic Gregorian calendar, and their ISO 8601 text. */
#include "../numbers/bignum.h"
#include "text.h"

#include "../../primitives/time.def"

#include <stdlib.h>

enum { DAYS_IN_400_YEARS = 146097, DAYS_BEFORE_1970 = 719468, SECONDS_IN_A_DAY = 86400 };

typedef struct Date {
    SpValue year;
    int month;
    int day;
} Date;

/* Divides `*number` by a positive divisor, rounding down, and returns the remainder. */
static inline int take_remainder(SpValue *number, int divisor) {
    if (sp_fixnum_p(*number) && sp_fixnum_value(*number) >= 0) {
        int64_t value = sp_fixnum_value(*number);
        *number = sp_fixnum(value / divisor);
        return value % divisor;
    }
    SpValue remainder = sp_integer_modulo(*number, sp_fixnum(divisor));
    *number = sp_integer_divide(*number, sp_fixnum(divisor));
    return sp_fixnum_value(remainder);
}

/* The arithmetic starts years in March, which puts the leap day last. */
static Date date_of(SpValue days) {
    SpValue eras = days;
    int rest = take_remainder(&eras, DAYS_IN_400_YEARS) + DAYS_BEFORE_1970;
    int year = rest / DAYS_IN_400_YEARS * 400;
    rest %= DAYS_IN_400_YEARS;
    int years = (rest - rest / 1460 + rest / 36524 - rest / 146096) / 365;
    rest -= years * 365 + years / 4 - years / 100;
    int month = (5 * rest + 2) / 153;
    year += years + (month >= 10);

    Date date = {sp_fixnum(year), (month + 2) % 12 + 1, rest - (153 * month + 2) / 5 + 1};
    if (eras != sp_fixnum(0)) {
        date.year = sp_integer_add(sp_integer_multiply(eras, sp_fixnum(400)), date.year);
    }
    return date;
}

Array sp_time_date(Integer days) {
    Date date = date_of(days);
    SpValue fields[] = {date.year, sp_fixnum(date.month), sp_fixnum(date.day)};
    return (SpArray *)sp_array_of(fields, 3);
}

static void append_field(SpString *out, char separator, int number) {
    uint8_t *field = sp_string_extend(out, 3);
    field[0] = separator;
    field[1] = '0' + number / 10;
    field[2] = '0' + number % 10;
}

static void append_year(SpString *out, SpValue year) {
    SpString *text = sp_integer_to_string(year, 10);
    int sign_size = sp_integer_negative_p(year);
    sp_append_bytes(out, "-", sign_size);
    sp_append_repeated(out, '0', 4 - (text->size - sign_size));
    sp_append_bytes(out, text->bytes + sign_size, text->size - sign_size);
}

String sp_time_iso8601(Integer seconds, String fraction, Any offset) {
    SpValue days = seconds;
    int clock = take_remainder(&days, SECONDS_IN_A_DAY);
    Date date = date_of(days);
    SpString *out = sp_empty_string(32, SP_ENCODING_US_ASCII);
    append_year(out, date.year);
    append_field(out, '-', date.month);
    append_field(out, '-', date.day);
    append_field(out, 'T', clock / 3600);
    append_field(out, ':', clock / 60 % 60);
    append_field(out, ':', clock % 60);
    sp_string_append_bytes(out, fraction);
    if (offset == SP_NIL) {
        sp_append_byte(out, 'Z');
    } else {
        int minutes = labs(sp_fixnum_value(offset)) / 60;
        append_field(out, sp_fixnum_value(offset) < 0 ? '-' : '+', minutes / 60);
        append_field(out, ':', minutes % 60);
    }
    return out;
}
