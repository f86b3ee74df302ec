/* Every function that has a vector form. X(name, function, arguments) */
#ifndef MATH_FUNCTIONS_H
#define MATH_FUNCTIONS_H

#define ONE(X, name) X(name, name, x)
#define TWO(X, name) X(name, name, x, y)
#define LDEXP(X) X(ldexp, ldexp, x, y > -1e9f && y < 1e9f ? (int)y : 0)

/* clang-format off */
#define EACH_OF_ALL(X) \
    ONE(X, acos) ONE(X, acosh) ONE(X, asin) ONE(X, asinh) ONE(X, atan) TWO(X, atan2) ONE(X, atanh) \
    ONE(X, cbrt) ONE(X, cos) ONE(X, cosh) ONE(X, erf) ONE(X, erfc) ONE(X, exp) ONE(X, exp10) \
    ONE(X, exp2) ONE(X, expm1) TWO(X, fdim) TWO(X, fmod) TWO(X, hypot) LDEXP(X) ONE(X, log) \
    ONE(X, log10) ONE(X, log1p) ONE(X, log2) TWO(X, pow) TWO(X, remainder) ONE(X, round) \
    ONE(X, sin) ONE(X, sinh) ONE(X, tan) ONE(X, tanh) \
    X(power_minus_2, pow, x, -2) X(power_minus_3_halves, pow, x, -1.5f) \
    X(power_minus_1, pow, x, -1) X(power_minus_half, pow, x, -0.5f) X(power_half, pow, x, 0.5f) \
    X(power_3_halves, pow, x, 1.5f) X(power_3, pow, x, 3) X(power_4, pow, x, 4) X(power_5, pow, x, 5)

#if defined ONLY_DELICATE /* one of each step that fusing or reordering could spoil */
#define EACH_FUNCTION(X) ONE(X, cos) ONE(X, erfc) ONE(X, exp) LDEXP(X) ONE(X, log1p)
#elif defined ONLY_SPARES
#define EACH_FUNCTION(X) \
    ONE(X, atan) TWO(X, atan2) ONE(X, erf) ONE(X, erfc) ONE(X, exp2) ONE(X, sinh) ONE(X, tan)
#else
#define EACH_FUNCTION EACH_OF_ALL
#define HAS_ALL
#endif
/* clang-format on */

#define AS_NUMBER(name, ...) FUNCTION_##name,
enum { EACH_OF_ALL(AS_NUMBER) };

#endif
