/* The rows of make bench-math, each with the range of its random arguments. */
#ifndef BENCH_MATH_ROWS_H
#define BENCH_MATH_ROWS_H

/* clang-format off */
#define EACH_FUNCTION(X) \
    X(exp, -20, 20, x) X(exp2, -20, 20, x) X(expm1, -4, 4, x) \
    X(log, 0, 100, x) X(log2, 0, 100, x) X(log10, 0, 100, x) X(log1p, -1, 4, x) \
    X(erf, -4, 4, x) X(erfc, -4, 4, x) \
    X(sin, -10, 10, x) X(cos, -10, 10, x) X(tan, -10, 10, x) \
    X(asin, -1, 1, x) X(acos, -1, 1, x) X(atan, -4, 4, x) X(atan2, -4, 4, x, y) \
    X(sinh, -4, 4, x) X(cosh, -4, 4, x) X(tanh, -4, 4, x) \
    X(asinh, -4, 4, x) X(acosh, 1, 10, x) X(atanh, -1, 1, x) \
    X(pow, 0, 4, x, y) X(cbrt, -100, 100, x) X(hypot, -10, 10, x, y) \
    X(fmod, -10, 10, x, y) X(remainder, -10, 10, x, y)

#define EACH_FORMULA(X) \
    X(gaussian, 0.2, 4) X(black_scholes, 0.5, 3) X(haversine, -1.5, 1.5) X(piecewise, -4, 4)
/* clang-format on */

#endif
