/* Logarithms and the functions that are made from them, for one type. See ../inline_math.h.
 *
 * x = 2^n (1 + f), where 1 + f is within a factor of sqrt(2) from 1. */

/* Returns n, and the bits of 2^n in *power. x is positive and normal. */
UF_INLINE uf_real UF_F(uf_nearest_power)(uf_real x, uf_word *power)
{
    uf_word exponent =
        (UF_BITS(x) + (UF_BITS(1) - UF_BITS((uf_real)M_SQRT1_2))) >> UF_FRACTION_BITS;

    *power = exponent << UF_FRACTION_BITS;
    return UF_REAL(exponent | UF_BITS(UF_ROUNDER)) - (UF_ROUNDER + UF_BIAS);
}

/* For a double, a division costs less than the 13 terms that it saves: log(1 + f) = 2 atanh(s),
 * whose first term is 2 s = f - s f. A float has no use for s. */
UF_INLINE uf_real UF_F(uf_small_log1p)(uf_real f, uf_real s)
{
    if (sizeof f == sizeof(float))
        return UF_FMA(f * f, UF_POLYNOMIAL(uf_log_terms, f), f);
    return UF_FMA(s, UF_FMA(s * s, UF_POLYNOMIAL(uf_log_terms, s * s), -f), f);
}

/* Finds n, and log(1 + f) as `rest`. */
UF_INLINE void UF_F(uf_split_log)(uf_real n[], uf_real rest[], const uf_real x[])
{
    uf_real f[UF_LANES], s[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        uf_word power;
        n[l] = UF_F(uf_nearest_power)(x[l], &power);
        f[l] = UF_REAL(UF_BITS(x[l]) + UF_BITS(1) - power) - 1;
        s[l] = f[l] / (2 + f[l]);
    }
    UF_EACH_LANE(l, UF_LANES)
        rest[l] = UF_F(uf_small_log1p)(f[l], s[l]);
}

UF_INLINE void UF_F(uf_redo_abnormal)(uf_real result[], const uf_real x[],
                                      uf_real function(uf_real))
{
    const uf_real most = UF_BY_TYPE(FLT_MAX, DBL_MAX);

    if (UF_F(uf_any_abnormal)(x, most))
        UF_F(uf_redo_outside)(result, x, UF_BY_TYPE(FLT_MIN, DBL_MIN), most, function);
}

UF_INLINE void UF_F(uf_own_log)(uf_real result[], const uf_real x[])
{
    uf_real n[UF_LANES], rest[UF_LANES];

    UF_F(uf_split_log)(n, rest, x);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_FMA(n[l], (uf_real)M_LN2, rest[l]);
    UF_F(uf_redo_abnormal)(result, x, UF_F(log));
}

UF_INLINE void UF_F(uf_own_log2)(uf_real result[], const uf_real x[])
{
    uf_real n[UF_LANES], rest[UF_LANES];

    UF_F(uf_split_log)(n, rest, x);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_FMA(rest[l], (uf_real)M_LOG2E, n[l]);
    UF_F(uf_redo_abnormal)(result, x, UF_F(log2));
}

/* log10(2) is in two parts, so that a power of ten has a whole logarithm. */
UF_INLINE void UF_F(uf_own_log10)(uf_real result[], const uf_real x[])
{
    const uf_real high = UF_BY_TYPE(0x1.344p-2f, 0x1.34413509f8p-2);
    const uf_real low = UF_BY_TYPE(0x1.3509f8p-18f, -0x1.80433b83b532ap-44);
    uf_real n[UF_LANES], rest[UF_LANES];

    UF_F(uf_split_log)(n, rest, x);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_FMA(n[l], high, UF_FMA(rest[l], (uf_real)M_LOG10E, n[l] * low));
    UF_F(uf_redo_abnormal)(result, x, UF_F(log10));
}

/* log(1 + x), where 1 + x is positive and its reciprocal is normal. The rounded sum only chooses
 * n, and f is made from x itself. It loses the sign of a zero. `result` may be `x`. */
UF_INLINE void UF_F(uf_moderate_log1p)(uf_real result[], const uf_real x[])
{
    uf_real n[UF_LANES], f[UF_LANES], s[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        uf_word power;
        n[l] = UF_F(uf_nearest_power)(1 + x[l], &power);
        uf_real reciprocal = UF_REAL(2 * UF_BITS(1) - power);
        f[l] = UF_FMA(x[l], reciprocal, reciprocal - 1);
        s[l] = f[l] / (2 + f[l]);
    }
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_FMA(n[l], (uf_real)M_LN2, UF_F(uf_small_log1p)(f[l], s[l]));
}

UF_INLINE void UF_F(uf_own_log1p)(uf_real result[], const uf_real x[])
{
    const uf_real most = UF_BY_TYPE(0x1p126f, 0x1p1022);
    uf_real sum[UF_LANES];

    UF_F(uf_moderate_log1p)(result, x);
    UF_EACH_LANE(l, UF_LANES) {
        result[l] = UF_KEEP_SIGN(result[l], x[l]);
        sum[l] = 1 + x[l];
    }
    if (UF_F(uf_any_abnormal)(sum, most))
        UF_F(uf_redo_outside)(result, x, -UF_BELOW_ONE, most, UF_F(log1p));
}

UF_INLINE void UF_F(uf_own_asinh)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        uf_real a = UF_ABS(x[l]);
        t[l] = UF_FMA(a, a / (1 + UF_SQRT(UF_FMA(a, a, 1))), a);
    }
    UF_F(uf_moderate_log1p)(t, t);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_KEEP_SIGN(t[l], x[l]);
    UF_F(uf_redo_beyond)(result, x, UF_MOST_TO_SQUARE, UF_F(asinh));
}

UF_INLINE void UF_F(uf_own_acosh)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        t[l] = (x[l] - 1) + UF_SQRT(UF_FMA(x[l], x[l], -1));
    UF_F(uf_moderate_log1p)(result, t);
    UF_EACH_LANE(l, UF_LANES)
        t[l] = x[l] - UF_BELOW_ONE;
    if (UF_F(uf_any_abnormal)(t, UF_MOST_TO_SQUARE))
        UF_F(uf_redo_outside)(result, x, 1, UF_MOST_TO_SQUARE, UF_F(acosh));
}

UF_INLINE void UF_F(uf_own_atanh)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        t[l] = 2 * UF_ABS(x[l]) / (1 - UF_ABS(x[l]));
    UF_F(uf_moderate_log1p)(t, t);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = t[l] * UF_TIMES_SIGN(0.5f, x[l]);
    UF_F(uf_redo_beyond)(result, x, UF_BELOW_ONE, UF_F(atanh));
}
