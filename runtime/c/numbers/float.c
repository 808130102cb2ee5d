/* Floats, and the functions of Math. */
#include "bignum.h"

#include <limits.h>
#include <math.h>

SpValue sp_heap_float(double number) {
    SpFloat *boxed = sp_allocate_cell(sizeof *boxed, SP_CLASS_ID(FLOAT), SP_KIND_FLOAT);
    boxed->header.flags |= SP_FLAG_FROZEN;
    boxed->value = number;
    return (SpValue)boxed;
}

Float sp_float_modulo(Float left, Float right) {
    double rest = fmod(left, right);
    return (rest < 0 && right > 0) || (rest > 0 && right < 0) ? rest + right : rest;
}

Any sp_raise_beyond_long(Float number) {
    if (isfinite(number)) {
        return sp_raise("RangeError", "float %.10g out of range of integer", number);
    }
    const char *text = isnan(number) ? "NaN" : number < 0 ? "-Inf" : "Inf";
    return sp_raise("RangeError", "float %s out of range of integer", text);
}

Float sp_float_power(Float base, Float exponent) { return pow(base, exponent); }
Float sp_float_floor(Float number) { return floor(number); }
Float sp_float_round(Float number) { return round(number); }
Float sp_float_next(Float number, Float towards) { return nextafter(number, towards); }
Float sp_float_fraction(Float number) { return frexp(number, &(int){0}); }
/* Unlike scalbln, ldexp is in libc, which spares most programs the loading of libm. */
Float sp_float_scale(Float number, Int exponent) {
    return ldexp(number, exponent < INT_MIN ? INT_MIN : exponent > INT_MAX ? INT_MAX : exponent);
}

Int sp_float_exponent(Float number) {
    int exponent = 0;
    frexp(number, &exponent);
    return exponent;
}

#define MATH_FUNCTION(name)                                                                        \
    Float sp_math_##name(Float x) { return name(x); }

MATH_FUNCTION(acos)
MATH_FUNCTION(acosh)
MATH_FUNCTION(asin)
MATH_FUNCTION(asinh)
MATH_FUNCTION(atan)
MATH_FUNCTION(atanh)
MATH_FUNCTION(cbrt)
MATH_FUNCTION(cos)
MATH_FUNCTION(cosh)
MATH_FUNCTION(erf)
MATH_FUNCTION(erfc)
MATH_FUNCTION(exp)
MATH_FUNCTION(expm1)
MATH_FUNCTION(lgamma)
MATH_FUNCTION(log)
MATH_FUNCTION(log10)
MATH_FUNCTION(log1p)
MATH_FUNCTION(log2)
MATH_FUNCTION(sin)
MATH_FUNCTION(sinh)
MATH_FUNCTION(tan)
MATH_FUNCTION(tanh)
MATH_FUNCTION(tgamma)

Float sp_math_atan2(Float y, Float x) { return atan2(y, x); }
Float sp_math_hypot(Float x, Float y) { return hypot(x, y); }
