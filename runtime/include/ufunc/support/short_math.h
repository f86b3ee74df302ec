/* Math functions that are a few operations without a branch, and so vectorise with the code around
 * them. Each gives the same bits on every target. */
#ifndef UFUNC_SUPPORT_SHORT_MATH_H
#define UFUNC_SUPPORT_SHORT_MATH_H

#include "base.h"

UF_INLINE int uf_clamp_exponent(int n, int most)
{
    return n < -most ? -most : n > most ? most : n;
}

/* `s` is the suffix of <math.h>.
 *
 * uf_ldexp is exact or rounds once: where an earlier product rounds, the last factor makes it 0.
 *
 * uf_pow is only for the constant exponents of is_short_power(), in the compiler. Each rounds at
 * most four times, which keeps it within 4 ULP. */
#define UF_SHORT_MATH(s, type, word, fraction_bits, bias)                                     \
    UF_INLINE type uf_fdim##s(type x, type y)                                                 \
    {                                                                                         \
        return x <= y ? 0 : x - y;                                                            \
    }                                                                                         \
    UF_INLINE type uf_times_power_of_two##s(type x, int n)                                    \
    {                                                                                         \
        word bits = (word)(n + (bias)) << (fraction_bits);                                    \
        type power;                                                                           \
        memcpy(&power, &bits, sizeof power);                                                  \
        return uf_mul##s(x, power);                                                           \
    }                                                                                         \
    UF_INLINE type uf_ldexp##s(type x, int n)                                                 \
    {                                                                                         \
        int one = uf_clamp_exponent(n, (bias)-1), two = uf_clamp_exponent(n, 2 * ((bias)-1)); \
        x = uf_times_power_of_two##s(x, uf_clamp_exponent(n, 3 * ((bias)-1)) - two);          \
        return uf_times_power_of_two##s(uf_times_power_of_two##s(x, two - one), one);         \
    }                                                                                         \
    UF_INLINE type uf_pow##s(type x, type y)                                                  \
    {                                                                                         \
        type size = fabs##s(x), root = size == INFINITY ? size : fabs##s(sqrt##s(x));         \
        type square = uf_mul##s(x, x), fourth = uf_mul##s(square, square);                    \
        return y == -2      ? uf_mul##s(1 / x, 1 / x)                                         \
               : y == -1.5f ? 1 / root / size                                                 \
               : y == -1    ? 1 / x                                                           \
               : y == -0.5f ? 1 / root                                                        \
               : y == 0.5f  ? root                                                            \
               : y == 1.5f  ? uf_mul##s(size, root)                                           \
               : y == 2     ? square                                                          \
               : y == 3     ? uf_mul##s(square, x)                                            \
               : y == 4     ? fourth                                                          \
                            : uf_mul##s(fourth, x);                                               \
    }
UF_SHORT_MATH(f, float, uint32_t, 23, 127)
UF_SHORT_MATH(, double, uint64_t, 52, 1023)

#ifdef UF_FP_FAST /* which would multiply the powers together first */
#define uf_ldexpf ldexpf
#define uf_ldexp ldexp
#endif

#define uf_scalbnf uf_ldexpf
#define uf_scalbn uf_ldexp
#define uf_fdiml fdiml
#define uf_ldexpl ldexpl
#define uf_scalbnl scalbnl

#endif
