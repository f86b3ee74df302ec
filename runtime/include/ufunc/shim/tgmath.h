/* ufuncc reads this in place of the system's <tgmath.h>, whose compiler-specific machinery libclang
 * cannot parse. It chooses the same functions. */
#ifndef UFUNC_SHIM_TGMATH_H
#define UFUNC_SHIM_TGMATH_H
#pragma GCC system_header

#include <complex.h>
#include <math.h>

/* A zero of the type that `x` counts as: integers count as double. */
#define UF_TG(x)                                                                    \
    ((__typeof__(_Generic((x) + 0, float : 0.0f, long double : 0.0l, float _Complex \
                          : (float _Complex)0, double _Complex                      \
                          : (double _Complex)0, long double _Complex                \
                          : (long double _Complex)0, default : 0.0)))0)
#define UF_TG_REAL(zero, r) _Generic(zero, float : r##f, double : r, long double : r##l)
#define UF_TG_ANY(zero, r, c)          \
    _Generic(zero, float               \
             : r##f, double            \
             : r, long double          \
             : r##l, float _Complex    \
             : c##f, double _Complex   \
             : c, long double _Complex \
             : c##l)

#define acos(x) UF_TG_ANY(UF_TG(x), acos, cacos)(x)
#define asin(x) UF_TG_ANY(UF_TG(x), asin, casin)(x)
#define atan(x) UF_TG_ANY(UF_TG(x), atan, catan)(x)
#define acosh(x) UF_TG_ANY(UF_TG(x), acosh, cacosh)(x)
#define asinh(x) UF_TG_ANY(UF_TG(x), asinh, casinh)(x)
#define atanh(x) UF_TG_ANY(UF_TG(x), atanh, catanh)(x)
#define cos(x) UF_TG_ANY(UF_TG(x), cos, ccos)(x)
#define sin(x) UF_TG_ANY(UF_TG(x), sin, csin)(x)
#define tan(x) UF_TG_ANY(UF_TG(x), tan, ctan)(x)
#define cosh(x) UF_TG_ANY(UF_TG(x), cosh, ccosh)(x)
#define sinh(x) UF_TG_ANY(UF_TG(x), sinh, csinh)(x)
#define tanh(x) UF_TG_ANY(UF_TG(x), tanh, ctanh)(x)
#define exp(x) UF_TG_ANY(UF_TG(x), exp, cexp)(x)
#define log(x) UF_TG_ANY(UF_TG(x), log, clog)(x)
#define sqrt(x) UF_TG_ANY(UF_TG(x), sqrt, csqrt)(x)
#define fabs(x) UF_TG_ANY(UF_TG(x), fabs, cabs)(x)
#define pow(x, y) UF_TG_ANY(UF_TG(x) + UF_TG(y), pow, cpow)(x, y)

#define carg(x) UF_TG_ANY(UF_TG(x), carg, carg)(x)
#define cimag(x) UF_TG_ANY(UF_TG(x), cimag, cimag)(x)
#define conj(x) UF_TG_ANY(UF_TG(x), conj, conj)(x)
#define cproj(x) UF_TG_ANY(UF_TG(x), cproj, cproj)(x)
#define creal(x) UF_TG_ANY(UF_TG(x), creal, creal)(x)

#define cbrt(x) UF_TG_REAL(UF_TG(x), cbrt)(x)
#define ceil(x) UF_TG_REAL(UF_TG(x), ceil)(x)
#define erf(x) UF_TG_REAL(UF_TG(x), erf)(x)
#define erfc(x) UF_TG_REAL(UF_TG(x), erfc)(x)
#define exp2(x) UF_TG_REAL(UF_TG(x), exp2)(x)
#define expm1(x) UF_TG_REAL(UF_TG(x), expm1)(x)
#define floor(x) UF_TG_REAL(UF_TG(x), floor)(x)
#define ilogb(x) UF_TG_REAL(UF_TG(x), ilogb)(x)
#define lgamma(x) UF_TG_REAL(UF_TG(x), lgamma)(x)
#define llrint(x) UF_TG_REAL(UF_TG(x), llrint)(x)
#define llround(x) UF_TG_REAL(UF_TG(x), llround)(x)
#define log10(x) UF_TG_REAL(UF_TG(x), log10)(x)
#define log1p(x) UF_TG_REAL(UF_TG(x), log1p)(x)
#define log2(x) UF_TG_REAL(UF_TG(x), log2)(x)
#define logb(x) UF_TG_REAL(UF_TG(x), logb)(x)
#define lrint(x) UF_TG_REAL(UF_TG(x), lrint)(x)
#define lround(x) UF_TG_REAL(UF_TG(x), lround)(x)
#define nearbyint(x) UF_TG_REAL(UF_TG(x), nearbyint)(x)
#define rint(x) UF_TG_REAL(UF_TG(x), rint)(x)
#define round(x) UF_TG_REAL(UF_TG(x), round)(x)
#define tgamma(x) UF_TG_REAL(UF_TG(x), tgamma)(x)
#define trunc(x) UF_TG_REAL(UF_TG(x), trunc)(x)
#define frexp(x, y) UF_TG_REAL(UF_TG(x), frexp)(x, y)
#define ldexp(x, y) UF_TG_REAL(UF_TG(x), ldexp)(x, y)
#define nexttoward(x, y) UF_TG_REAL(UF_TG(x), nexttoward)(x, y)
#define scalbn(x, y) UF_TG_REAL(UF_TG(x), scalbn)(x, y)
#define scalbln(x, y) UF_TG_REAL(UF_TG(x), scalbln)(x, y)
#define atan2(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), atan2)(x, y)
#define copysign(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), copysign)(x, y)
#define fdim(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), fdim)(x, y)
#define fmax(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), fmax)(x, y)
#define fmin(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), fmin)(x, y)
#define fmod(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), fmod)(x, y)
#define hypot(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), hypot)(x, y)
#define nextafter(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), nextafter)(x, y)
#define remainder(x, y) UF_TG_REAL(UF_TG(x) + UF_TG(y), remainder)(x, y)
#define remquo(x, y, q) UF_TG_REAL(UF_TG(x) + UF_TG(y), remquo)(x, y, q)
#define fma(x, y, z) UF_TG_REAL(UF_TG(x) + UF_TG(y) + UF_TG(z), fma)(x, y, z)

#endif
