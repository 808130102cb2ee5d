/* One directive of Kernel#format, and the conversions that format_number.c offers. */
#ifndef SPINEL_FORMAT_H
#define SPINEL_FORMAT_H

#include "text.h"

#include "../../primitives/numbers.def"

enum { SP_NO_PRECISION = -1 };

typedef struct SpDirective {
    bool space;
    bool alternate;
    bool plus;
    bool left;
    bool zeros;
    bool has_width;
    bool has_precision;
    int width;
    int precision;
    char type;
} SpDirective;

void sp_format_integer(SpString *out, SpDirective directive, SpValue number);
void sp_format_float(SpString *out, SpDirective directive, double number);
/* For %f: `scaled` is an exact number times ten to the precision, rounded. */
void sp_format_scaled(SpString *out, SpDirective directive, SpValue scaled, bool negative);

#endif
