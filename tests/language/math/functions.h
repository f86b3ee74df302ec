/* Every function that has a vector form. X(name, arguments) */
#ifndef MATH_FUNCTIONS_H
#define MATH_FUNCTIONS_H

/* clang-format off */
#define EACH_FUNCTION(X) \
    X(acos, x) X(acosh, x) X(asin, x) X(asinh, x) X(atan, x) X(atan2, x, y) X(atanh, x) X(cbrt, x) \
    X(cos, x) X(cosh, x) X(erf, x) X(erfc, x) X(exp, x) X(exp10, x) X(exp2, x) X(expm1, x) \
    X(hypot, x, y) X(log, x) X(log10, x) X(log1p, x) X(log2, x) X(pow, x, y) X(sin, x) X(sinh, x) \
    X(tan, x) X(tanh, x)
/* clang-format on */

#define AS_NUMBER(name, ...) FUNCTION_##name,
enum { EACH_FUNCTION(AS_NUMBER) FUNCTIONS };

#endif
