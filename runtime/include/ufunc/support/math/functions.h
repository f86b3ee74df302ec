/* Our math functions for one type, and what they are built from. See ../inline_math.h. */

#define UF_FRACTION_BITS UF_BY_TYPE(23, 52)
#define UF_BIAS UF_BY_TYPE(127, 1023)
#define UF_SIGN_BIT ((uf_word)1 << UF_BY_TYPE(31, 63))
#define UF_MOST_TO_SQUARE UF_BY_TYPE(0x1p63f, 0x1p511)
#define UF_BELOW_ONE UF_BY_TYPE(0x1.fffffep-1f, 0x1.fffffffffffffp-1)

/* Adding this rounds a number to an integer, and leaves that integer in the low bits. */
#define UF_ROUNDER UF_BY_TYPE(0x1.8p23f, 0x1.8p52)

#define UF_BITS(x) UF_F(uf_real_bits)(x)
#define UF_REAL(bits) UF_F(uf_bits_real)(bits)
#define UF_ABS(x) UF_F(__builtin_fabs)(x)
#define UF_SQRT(x) UF_F(__builtin_sqrt)(x)
#define UF_FMA(a, b, c) UF_F(__builtin_fma)(a, b, c)
#define UF_POLYNOMIAL(terms, x) \
    UF_F(uf_polynomial)(UF_F(terms), sizeof UF_F(terms) / sizeof(uf_real), x)

/* `y`, negated if `x` is negative. */
#define UF_TIMES_SIGN(y, x) UF_REAL(UF_BITS(y) ^ (UF_BITS(x) & UF_SIGN_BIT))

/* `y`, which has the sign of `x` already unless it is a zero. */
#define UF_KEEP_SIGN(y, x) UF_REAL(UF_BITS(y) | (UF_BITS(x) & UF_SIGN_BIT))

UF_INLINE uf_word UF_F(uf_real_bits)(uf_real x)
{
    uf_word bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

UF_INLINE uf_real UF_F(uf_bits_real)(uf_word bits)
{
    uf_real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* gcc has instructions for a minimum and a maximum only if it does not know the bound. */
UF_INLINE uf_real UF_F(uf_opaque)(uf_real x)
{
    uf_word bits = UF_BITS(x);

    __asm__("" : "+r"(bits));
    return UF_REAL(bits);
}

/* A NaN passes. */
UF_INLINE uf_real UF_F(uf_clamp)(uf_real x, uf_real most)
{
    x = most < x ? most : x;
    return x < -most ? -most : x;
}

/* Horner's rule in x^2 on pairs of terms, which halves the chain. */
UF_INLINE uf_real UF_F(uf_polynomial)(const uf_real terms[], int count, uf_real x)
{
    int last = (count - 1) & ~1;
    uf_real sum = count % 2 ? terms[last] : UF_FMA(terms[count - 1], x, terms[last]);

#ifdef __clang__
#pragma clang loop unroll(full)
#else
#pragma GCC unroll 16
#endif
    for (int k = last - 2; k >= 0; k -= 2)
        sum = UF_FMA(sum, x * x, UF_FMA(terms[k + 1], x, terms[k]));
    return sum;
}

/* Whether any lane is a NaN, or larger in size than `most`. */
UF_INLINE bool UF_F(uf_any_beyond)(const uf_real x[], uf_real most)
{
    uf_word margins = 0;

    UF_EACH_LANE(l, UF_LANES)
        margins |= UF_BITS(most) - UF_BITS(UF_ABS(x[l]));
    return __builtin_expect(margins >= UF_SIGN_BIT, 0);
}

/* Whether any lane is not a positive normal number up to `most`. */
UF_INLINE bool UF_F(uf_any_abnormal)(const uf_real x[], uf_real most)
{
    uf_word margins = 0;

    UF_EACH_LANE(l, UF_LANES)
        margins |=
            (UF_BITS(x[l]) - ((uf_word)1 << UF_FRACTION_BITS)) | (UF_BITS(most) - UF_BITS(x[l]));
    return __builtin_expect(margins >= UF_SIGN_BIT, 0);
}

/* Gives the lanes that are not from `least` to `most` to a function of the C library. */
UF_OUTLINE void UF_F(uf_redo_outside)(uf_real result[], const uf_real x[], uf_real least,
                                      uf_real most, uf_real function(uf_real))
{
    for (int l = 0; l < UF_LANES; l++)
        if (!(x[l] >= least && x[l] <= most))
            result[l] = function(x[l]);
}

UF_INLINE void UF_F(uf_redo_beyond)(uf_real result[], const uf_real x[], uf_real most,
                                    uf_real function(uf_real))
{
    if (UF_F(uf_any_beyond)(x, most))
        UF_F(uf_redo_outside)(result, x, -most, most, function);
}

/* Gives the lanes whose result is a NaN to a function of the C library. */
UF_OUTLINE void UF_F(uf_redo_each_nan)(uf_real result[], const uf_real x[], const uf_real y[],
                                       uf_real function(uf_real, uf_real))
{
    for (int l = 0; l < UF_LANES; l++)
        if (result[l] != result[l])
            result[l] = function(x[l], y[l]);
}

UF_INLINE void UF_F(uf_redo_nans)(uf_real result[], const uf_real x[], const uf_real y[],
                                  uf_real function(uf_real, uf_real))
{
    if (UF_F(uf_any_beyond)(result, INFINITY))
        UF_F(uf_redo_each_nan)(result, x, y, function);
}

#include "exponential.h"
#include "logarithm.h"

#include "algebraic.h"
#include "trigonometric.h"

#undef uf_real
#undef uf_word
#undef UF_F
#undef UF_BY_TYPE
