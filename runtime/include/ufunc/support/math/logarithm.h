/* Logarithms and the functions that are made from them, for one type. See ../inline_math.h.
 *
 * x = 2^n (1 + f), where 1 + f is within a factor of sqrt(2) from 1. */

/* Returns n, and the bits of 2^n in *power. x is positive and normal. */
UF_VECTOR_INLINE uf_real UF_F(uf_nearest_power)(uf_real x, uf_word *power)
{
    uf_word exponent =
        (UF_BITS(x) + (UF_BITS(1) - UF_BITS((uf_scalar)M_SQRT1_2))) >> UF_FRACTION_BITS;

    *power = exponent << UF_FRACTION_BITS;
    return UF_REAL(exponent | UF_BITS(UF_ROUNDER)) - (UF_ROUNDER + UF_BIAS);
}

/* For a double, a division costs less than the 13 terms that it saves: log(1 + f) = 2 atanh(s),
 * whose first term is 2 s = f - s f. A float has no use for s. */
UF_VECTOR_INLINE uf_real UF_F(uf_small_log1p)(uf_real f, uf_real s)
{
    if (UF_BY_TYPE(true, false))
        return UF_FMA(f * f, UF_POLYNOMIAL(uf_log_terms, f), f);
    return UF_FMA(s, UF_FMA(s * s, UF_POLYNOMIAL(uf_log_terms, s * s), -f), f);
}

/* Finds n, and log(1 + f) as `rest`. */
UF_VECTOR_INLINE void UF_F(uf_split_log)(uf_real n[], uf_real rest[], const uf_real x[], int parts)
{
    uf_real f[UF_MOST_PARTS], s[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_word power;
        n[p] = UF_F(uf_nearest_power)(x[p], &power);
        uf_real near_one = UF_REAL(UF_BITS(x[p]) + UF_BITS(1) - power);
        f[p] = near_one - 1;
        s[p] = f[p] / (near_one + 1);
    }
    UF_EACH(p)
        rest[p] = UF_F(uf_small_log1p)(f[p], s[p]);
}

#define UF_LEAST_NORMAL UF_BY_TYPE(FLT_MIN, DBL_MIN)
#define UF_MOST_NORMAL UF_BY_TYPE(FLT_MAX, DBL_MAX)

/* Whether any is not positive and normal, by one comparison for all the parts. It is asked first,
 * so that the steps after it have the registers of `x`. AVX2 has no maximum of 64-bit words, but
 * the upper halves decide. */
UF_VECTOR_INLINE bool UF_F(uf_has_abnormal)(const uf_real x[], int parts)
{
    uf_word greatest = UF_BITS(x[0]) - UF_BITS(UF_LEAST_NORMAL);

    UF_EACH_OF(p, parts - 1) {
        uf_word above = UF_BITS(x[p + 1]) - UF_BITS(UF_LEAST_NORMAL);
#if UF_IS_AVX2
        greatest = (uf_word)_mm256_max_epu32((__m256i)greatest, (__m256i)above);
#else
        greatest = uf_vgreater(UF_WORD, greatest, above);
#endif
    }
    uf_vmask is_over =
        uf_vless(UF_WORD, UF_BITS(UF_MOST_NORMAL) - UF_BITS(UF_LEAST_NORMAL), greatest);
    return UF_SHAPED(uf_vany_of)(&is_over, 1);
}

UF_VECTOR_INLINE void UF_F(uf_redo_abnormal)(uf_real result[], const uf_real x[], bool has_abnormal,
                                             uf_scalar function(uf_scalar), int parts)
{
    if (uf_unlikely(has_abnormal))
        UF_F(uf_redo_outside)(result, x, UF_LEAST_NORMAL, UF_MOST_NORMAL, function, parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_log)(uf_real result[], const uf_real x[], int parts)
{
    uf_real n[UF_MOST_PARTS], rest[UF_MOST_PARTS];
    bool has_abnormal = UF_F(uf_has_abnormal)(x, parts);

    UF_F(uf_split_log)(n, rest, x, parts);
    UF_EACH(p)
        result[p] = UF_FMA(n[p], (uf_scalar)M_LN2, rest[p]);
    UF_F(uf_redo_abnormal)(result, x, has_abnormal, UF_LIBC(log), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_log2)(uf_real result[], const uf_real x[], int parts)
{
    uf_real n[UF_MOST_PARTS], rest[UF_MOST_PARTS];
    bool has_abnormal = UF_F(uf_has_abnormal)(x, parts);

    UF_F(uf_split_log)(n, rest, x, parts);
    UF_EACH(p)
        result[p] = UF_FMA(rest[p], (uf_scalar)M_LOG2E, n[p]);
    UF_F(uf_redo_abnormal)(result, x, has_abnormal, UF_LIBC(log2), parts);
}

/* log10(2) is in two parts, so that a power of ten has a whole logarithm. */
UF_VECTOR_INLINE void UF_F(uf_own_log10)(uf_real result[], const uf_real x[], int parts)
{
    const uf_scalar high = UF_BY_TYPE(0x1.344p-2f, 0x1.34413509f8p-2);
    const uf_scalar low = UF_BY_TYPE(0x1.3509f8p-18f, -0x1.80433b83b532ap-44);
    uf_real n[UF_MOST_PARTS], rest[UF_MOST_PARTS];
    bool has_abnormal = UF_F(uf_has_abnormal)(x, parts);

    UF_F(uf_split_log)(n, rest, x, parts);
    UF_EACH(p)
        result[p] = UF_FMA(n[p], high, UF_FMA(rest[p], (uf_scalar)M_LOG10E, n[p] * low));
    UF_F(uf_redo_abnormal)(result, x, has_abnormal, UF_LIBC(log10), parts);
}

/* log(1 + x), where 1 + x is positive and its reciprocal is normal. The rounded sum only chooses
 * n, and f is made from x itself. It loses the sign of a zero. `result` may be `x`. */
UF_VECTOR_INLINE void UF_F(uf_moderate_log1p)(uf_real result[], const uf_real x[], int parts)
{
    uf_real n[UF_MOST_PARTS], f[UF_MOST_PARTS], s[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_word power;
        n[p] = UF_F(uf_nearest_power)(1 + x[p], &power);
        uf_real reciprocal = UF_REAL(2 * UF_BITS(1) - power);
        f[p] = UF_FMA(x[p], reciprocal, reciprocal - 1);
        s[p] = f[p] / (2 + f[p]);
    }
    UF_EACH(p)
        result[p] = UF_FMA(n[p], (uf_scalar)M_LN2, UF_F(uf_small_log1p)(f[p], s[p]));
}

UF_VECTOR_INLINE void UF_F(uf_own_log1p)(uf_real result[], const uf_real x[], int parts)
{
    UF_F(uf_moderate_log1p)(result, x, parts);
    UF_EACH(p)
        result[p] = UF_KEEP_SIGN(result[p], x[p]);
    UF_F(uf_redo_outside)
    (result, x, -UF_BELOW_ONE, UF_BY_TYPE(0x1p126f, 0x1p1022), UF_LIBC(log1p), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_asinh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real a = UF_ABS(x[p]);
        t[p] = UF_FMA(a, a / (1 + UF_SQRT(UF_FMA(a, a, 1))), a);
    }
    UF_F(uf_moderate_log1p)(t, t, parts);
    UF_EACH(p)
        result[p] = UF_KEEP_SIGN(t[p], x[p]);
    UF_F(uf_redo_beyond)(result, x, UF_MOST_TO_SQUARE, UF_LIBC(asinh), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_acosh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p)
        t[p] = (x[p] - 1) + UF_SQRT(UF_FMA(x[p], x[p], -1));
    UF_F(uf_moderate_log1p)(result, t, parts);
    UF_F(uf_redo_outside)(result, x, 1, UF_MOST_TO_SQUARE, UF_LIBC(acosh), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_atanh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p)
        t[p] = 2 * UF_ABS(x[p]) / (1 - UF_ABS(x[p]));
    UF_F(uf_moderate_log1p)(t, t, parts);
    UF_EACH(p)
        result[p] = t[p] * UF_TIMES_SIGN(0.5f, x[p]);
    UF_F(uf_redo_beyond)(result, x, UF_BELOW_ONE, UF_LIBC(atanh), parts);
}
