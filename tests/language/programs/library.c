/* All of <math.h>, and the functions on memory and strings. */
#include "cases.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double special(int k)
{
    static const double values[] = {0.0, -0.0,        INFINITY, -HUGE_VAL,
                                    NAN, DBL_MIN / 4, -1.5,     FLT_MIN / 4};
    return values[k & 7];
}

#define CLASSES(v) \
    (fpclassify(v) + 8 * !!isnan(v) + 16 * !!isinf(v) + 32 * !!isfinite(v) + 64 * !!isnormal(v))

EXACT(classification)
{
    double value = special(n);
    return CLASSES(value) + 1000 * CLASSES((float)value) +
           (isnan(value) ? 0 : 1e6 * !!signbit(value));
}

EXACT(quiet_comparisons)
{
    double a = special(n), b = special(n >> 3);
    return isgreater(a, b) + 2 * isgreaterequal(a, b) + 4 * isless(a, (float)b) +
           8 * islessequal(a, b) + 16 * islessgreater(a, (float)b) + 32 * isunordered((float)a, b) +
           64 * !(a < b) + 128 * (a != a);
}

EXACT(extremes_ignore_nan)
{
    double odd = special(n | 2);
    return n < 0 ? fmax(odd, x + 200) + fminf((float)x, NAN) : fmin(x + 200, odd) + fdim(x, n);
}

/* Each of these stands for a function and its float version. */
#define BOTH(name, ...) (x < 0 ? name(__VA_ARGS__) : name##f(__VA_ARGS__))

EXACT(rounding)
{
    double half = n / 2.0;
    return BOTH(ceil, half) + 1e2 * BOTH(floor, half) + 1e4 * BOTH(trunc, half) +
           1e6 * BOTH(round, half) + 1e8 * BOTH(rint, half) + 1e10 * BOTH(nearbyint, half);
}

EXACT(rounding_to_integers)
{
    double half = n / 2.0;
    return (double)(BOTH(lrint, half) + 100 * BOTH(lround, half) + 10000 * BOTH(llrint, half) +
                    1000000 * BOTH(llround, half) + labs(n) + llabs(n));
}

EXACT(remainders)
{
    int quotient, single;
    double rest = remquo(x, 7, &quotient) + remquof((float)x, 3, &single);
    return BOTH(fmod, x, n + 0.5) + BOTH(remainder, x, n + 0.5) + rest + quotient % 8 + single % 8;
}

EXACT(exponents)
{
    int exponent, single;
    double whole, fraction = frexp(x, &exponent) + frexpf((float)x, &single) + modf(x, &whole);
    float part;
    fraction += modff((float)x, &part);
    return fraction + exponent + single + whole + part + BOTH(ldexp, x, n % 9) +
           BOTH(scalbn, x, n % 5) + BOTH(scalbln, x, n % 3) + BOTH(ilogb, n + 0.5) +
           BOTH(logb, n + 0.5);
}

EXACT(neighbours)
{
    return n & 1 ? BOTH(nextafter, x, n) : BOTH(nexttoward, x, n);
}

EXACT(signs_roots_and_fused_products)
{
    return BOTH(copysign, n, x) + BOTH(sqrt, fabs(x)) + fabsf((float)x) +
           BOTH(fma, x, 0.1, -x / 10) + !!isnan(nan("")) + !!isnan(nanf(""));
}

#define EXPONENTIALS(s, t)                           \
    const double results[] = {exp##s(t),             \
                              exp2##s(t),            \
                              expm1##s(t),           \
                              log##s(t * t),         \
                              log10##s(t * t),       \
                              log2##s(t * t),        \
                              log1p##s(t * t),       \
                              pow##s(t * t, t),      \
                              cbrt##s(t),            \
                              hypot##s(t, 3),        \
                              erf##s(t),             \
                              erfc##s(t),            \
                              tgamma##s(t * t + 1),  \
                              lgamma##s(t * t + 3)}; \
    return results[abs(n) % 14]

NEAR(exponentials)
{
    double t = x / 40;
    EXPONENTIALS(, t);
}

ROUGH(exponentials_in_float)
{
    float t = (float)x / 40;
    EXPONENTIALS(f, t);
}

#define TRIGONOMETRY(s, t)                                                                      \
    const double results[] = {sin##s(t),   cos##s(t),       tan##s(t),  asin##s(t), acos##s(t), \
                              atan##s(t),  atan2##s(t, -2), sinh##s(t), cosh##s(t), tanh##s(t), \
                              asinh##s(t), acosh##s(t + 3), atanh##s(t)};                       \
    return results[abs(n) % 13]

NEAR(trigonometry)
{
    double t = x / 101;
    TRIGONOMETRY(, t);
}

ROUGH(trigonometry_in_float)
{
    float t = (float)x / 101;
    TRIGONOMETRY(f, t);
}

EXACT(copying_memory)
{
    double values[4] = {x, n, 3, 4}, copy[4];
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    memset(copy, 0, sizeof copy);
    double *same = memcpy(copy, values, sizeof x * (size_t)(n & 3));
    return same[1] + copy[2] + (double)(bits >> 40);
}

EXACT(moving_memory_both_ways)
{
    char text[] = "0123456789";
    memmove(text + (n & 3), text + 2, 6);
    return text[(int)fabs(x) % 10];
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

EXACT(comparing_memory)
{
    unsigned char bytes[] = {1, (unsigned char)n, 3};
    const unsigned char *found = memchr(bytes, 3, sizeof bytes);
    return sign(memcmp(bytes, "\1\7\3", 3)) + 10.0 * (double)(found - bytes) + !memchr(bytes, 9, 3);
}

EXACT(strings)
{
    static const char *const words[] = {"", "pear", "peach", "\xe9t\xe9"};
    const char *word = words[n & 3];
    char copy[8];
    strcpy(copy, word);
    return sign(strcmp(copy, "pear")) + 10 * sign(strncmp(word, "peat", 3)) +
           100.0 * (double)strlen(copy) + 1000 * (strchr(word, 'c') != NULL);
}
