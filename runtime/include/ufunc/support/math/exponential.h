/* e^x and the functions that are made from it, for one type. See ../inline_math.h.
 *
 * e^x = 2^n e^r, where n is the integer nearest x / ln 2. A `power` ends in n plus a bias. */

/* ln 2 in two parts, of which the first is short enough for its multiples to be exact. */
#define UF_LN2_HIGH UF_BY_TYPE(0x1.62ep-1f, 0x1.62e42fefa4p-1)
#define UF_LN2_LOW UF_BY_TYPE(0x1.0bfbe8p-15f, -0x1.8432a1b0e2634p-43)

/* Up to here, e^x and e^-x are normal with room to spare. */
#define UF_MODERATE UF_BY_TYPE(86, 707)

#define UF_SCALE(power) UF_REAL((power) << UF_FRACTION_BITS)

/* Returns r. */
UF_INLINE uf_real UF_F(uf_reduce_exp)(uf_real x, int bias, uf_word *power)
{
    uf_real rounder = UF_ROUNDER + (uf_real)bias;
    uf_real rounded = UF_FMA(x, (uf_real)M_LOG2E, rounder), n = rounded - rounder;

    *power = UF_BITS(rounded);
    return UF_FMA(n, -UF_LN2_LOW, UF_FMA(n, -UF_LN2_HIGH, x));
}

UF_INLINE uf_real UF_F(uf_small_expm1)(uf_real r)
{
    return UF_FMA(r * r, UF_POLYNOMIAL(uf_exp_terms, r), r);
}

/* The bias is 2 UF_BIAS. 2^n may be out of range, but its two factors are not. */
UF_INLINE void UF_F(uf_finish_exp)(uf_real result[], const uf_real r[], const uf_word power[])
{
    UF_EACH_LANE(l, UF_LANES) {
        uf_word half = power[l] >> 1;
        result[l] = UF_FMA(UF_F(uf_small_expm1)(r[l]), UF_SCALE(half), UF_SCALE(half)) *
                    UF_SCALE(power[l] - half);
    }
}

/* 2^shift e^x - less, for a moderate x. `result` may be `x`. */
UF_INLINE void UF_F(uf_moderate_exp)(uf_real result[], const uf_real x[], int shift, uf_real less)
{
    uf_real r[UF_LANES];
    uf_word power[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        r[l] = UF_F(uf_reduce_exp)(x[l], UF_BIAS + shift, &power[l]);
    UF_EACH_LANE(l, UF_LANES)
        result[l] =
            UF_FMA(UF_F(uf_small_expm1)(r[l]), UF_SCALE(power[l]), UF_SCALE(power[l]) - less);
}

/* Underflow is too common to leave to the C library. Both ways give a moderate x the same bits. */
UF_INLINE void UF_F(uf_own_exp)(uf_real result[], const uf_real x[])
{
    uf_real r[UF_LANES];
    uf_word power[UF_LANES];

    if (!UF_F(uf_any_beyond)(x, UF_MODERATE)) {
        UF_F(uf_moderate_exp)(result, x, 0, 0);
        return;
    }
    uf_real most = UF_F(uf_opaque)(UF_BY_TYPE(105, 746));
    UF_EACH_LANE(l, UF_LANES)
        r[l] = UF_F(uf_reduce_exp)(UF_F(uf_clamp)(x[l], most), 2 * UF_BIAS, &power[l]);
    UF_F(uf_finish_exp)(result, r, power);
}

UF_INLINE void UF_F(uf_own_exp2)(uf_real result[], const uf_real x[])
{
    const uf_real rounder = UF_ROUNDER + 2 * UF_BIAS, most = UF_F(uf_opaque)(UF_BY_TYPE(151, 1076));
    uf_real r[UF_LANES];
    uf_word power[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        uf_real clamped = UF_F(uf_clamp)(x[l], most), rounded = clamped + rounder;
        power[l] = UF_BITS(rounded);
        r[l] = (clamped - (rounded - rounder)) * (uf_real)M_LN2;
    }
    UF_F(uf_finish_exp)(result, r, power);
}

UF_INLINE void UF_F(uf_own_expm1)(uf_real result[], const uf_real x[])
{
    UF_F(uf_moderate_exp)(result, x, 0, 1);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_KEEP_SIGN(result[l], x[l]);
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_F(expm1));
}

UF_INLINE void UF_F(uf_own_sinh)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        t[l] = UF_ABS(x[l]);
    UF_F(uf_moderate_exp)(t, t, 0, 1);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = (t[l] + t[l] / (t[l] + 1)) * UF_TIMES_SIGN(0.5f, x[l]);
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_F(sinh));
}

UF_INLINE void UF_F(uf_own_cosh)(uf_real result[], const uf_real x[])
{
    uf_real half[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        half[l] = UF_ABS(x[l]);
    UF_F(uf_moderate_exp)(half, half, -1, 0);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = half[l] + 0.25f / half[l];
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_F(cosh));
}

UF_INLINE void UF_F(uf_own_tanh)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES)
        t[l] = 2 * UF_ABS(x[l]);
    UF_F(uf_moderate_exp)(t, t, 0, 1);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_TIMES_SIGN(UF_ABS(x[l]) > 20 ? 1 : t[l] / (t[l] + 2), x[l]);
}

UF_INLINE void UF_F(uf_own_erf)(uf_real result[], const uf_real x[])
{
    uf_real t[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        uf_real a = UF_ABS(x[l]);
        t[l] =
            UF_FMA(-a, UF_POLYNOMIAL(uf_erf_terms, a) / UF_POLYNOMIAL(uf_erf_divisor_terms, a), -a);
    }
    UF_F(uf_moderate_exp)(t, t, 0, 1);
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_F(__builtin_copysign)(UF_ABS(x[l]) > UF_BY_TYPE(4, 6) ? 1 : t[l], x[l]);
}

/* The fit is a small correction to 1 + 1.75 x, so the rounding errors of P and Q count for little.
 * The square is reduced without being rounded, and 2^n is kept normal by a factor of 2^64. */
UF_INLINE void UF_F(uf_own_erfc)(uf_real result[], const uf_real x[])
{
    const uf_real rounder = UF_ROUNDER + UF_BIAS + 64;
    uf_real a[UF_LANES], r[UF_LANES], scale[UF_LANES], p[UF_LANES], q[UF_LANES];

    UF_EACH_LANE(l, UF_LANES) {
        a[l] = UF_ABS(x[l]);
        uf_real rounded = UF_FMA(a[l] * a[l], -(uf_real)M_LOG2E, rounder), n = rounded - rounder;
        r[l] = UF_FMA(n, -UF_LN2_LOW, UF_FMA(-a[l], a[l], n * -UF_LN2_HIGH));
        scale[l] = UF_SCALE(UF_BITS(rounded));
    }
    UF_EACH_LANE(l, UF_LANES)
        p[l] = UF_POLYNOMIAL(uf_erfc_terms, a[l]);
    UF_EACH_LANE(l, UF_LANES)
        q[l] = UF_POLYNOMIAL(uf_erfc_divisor_terms, a[l]);
    UF_EACH_LANE(l, UF_LANES) {
        q[l] /= UF_FMA(a[l], UF_FMA(1.75f, q[l], -p[l]), q[l]);
        r[l] = UF_F(uf_small_expm1)(r[l]);
    }
    UF_EACH_LANE(l, UF_LANES) {
        uf_real y = a[l] > UF_BY_TYPE(10.1f, 27.3) ? 0 : UF_FMA(q[l], r[l], q[l]) * scale[l];
        result[l] = UF_FMA(y, UF_TIMES_SIGN(0x1p-64f, x[l]), 1 - UF_TIMES_SIGN(1, x[l]));
    }
}
