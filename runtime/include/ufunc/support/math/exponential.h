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
UF_VECTOR_INLINE uf_real UF_F(uf_reduce_exp)(uf_real x, int bias, uf_word *power)
{
    uf_scalar rounder = UF_ROUNDER + (uf_scalar)bias;
    uf_real rounded = UF_FMA(x, (uf_scalar)M_LOG2E, rounder), n = rounded - rounder;

    *power = UF_BITS(rounded);
    return UF_FMA(n, -UF_LN2_LOW, UF_FMA(n, -UF_LN2_HIGH, x));
}

UF_VECTOR_INLINE uf_real UF_F(uf_small_expm1)(uf_real r)
{
    return UF_FMA(r * r, UF_POLYNOMIAL(uf_exp_terms, r), r);
}

/* The bias is 2 UF_BIAS. 2^n may be out of range, but its two factors are not. */
UF_VECTOR_INLINE void UF_F(uf_finish_exp)(uf_real result[], const uf_real r[],
                                          const uf_word power[], int parts)
{
    UF_EACH(p) {
        uf_word half = power[p] >> 1;
        result[p] = UF_FMA(UF_F(uf_small_expm1)(r[p]), UF_SCALE(half), UF_SCALE(half)) *
                    UF_SCALE(power[p] - half);
    }
}

/* 2^shift e^x - less, for a moderate x. `result` may be `x`. */
UF_VECTOR_INLINE void UF_F(uf_moderate_exp)(uf_real result[], const uf_real x[], int shift,
                                            uf_scalar less, int parts)
{
    uf_real r[UF_MOST_PARTS];
    uf_word power[UF_MOST_PARTS];

    UF_EACH(p)
        r[p] = UF_F(uf_reduce_exp)(x[p], UF_BIAS + shift, &power[p]);
    UF_EACH(p)
        result[p] =
            UF_FMA(UF_F(uf_small_expm1)(r[p]), UF_SCALE(power[p]), UF_SCALE(power[p]) - less);
}

/* Underflow is too common to leave to the C library. Both ways give a moderate x the same bits. */
UF_VECTOR_INLINE void UF_F(uf_own_exp)(uf_real result[], const uf_real x[], int parts)
{
    uf_real r[UF_MOST_PARTS];
    uf_word power[UF_MOST_PARTS];
    uf_vmask is_extreme[UF_MOST_PARTS];

    UF_F(uf_find_beyond)(is_extreme, x, UF_MODERATE, parts);
    if (!UF_ANY(is_extreme)) {
        UF_F(uf_moderate_exp)(result, x, 0, 0, parts);
        return;
    }
    uf_scalar most = UF_BY_TYPE(105, 746);
    UF_EACH(p)
        r[p] = UF_F(uf_reduce_exp)(UF_F(uf_clamp)(x[p], most), 2 * UF_BIAS, &power[p]);
    UF_F(uf_finish_exp)(result, r, power, parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_exp2)(uf_real result[], const uf_real x[], int parts)
{
    const uf_scalar rounder = UF_ROUNDER + 2 * UF_BIAS, most = UF_BY_TYPE(151, 1076);
    uf_real r[UF_MOST_PARTS];
    uf_word power[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real clamped = UF_F(uf_clamp)(x[p], most), rounded = clamped + rounder;
        power[p] = UF_BITS(rounded);
        r[p] = (clamped - (rounded - rounder)) * (uf_scalar)M_LN2;
    }
    UF_F(uf_finish_exp)(result, r, power, parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_expm1)(uf_real result[], const uf_real x[], int parts)
{
    UF_F(uf_moderate_exp)(result, x, 0, 1, parts);
    UF_EACH(p)
        result[p] = UF_KEEP_SIGN(result[p], x[p]);
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_LIBC(expm1), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_sinh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p)
        t[p] = UF_ABS(x[p]);
    UF_F(uf_moderate_exp)(t, t, 0, 1, parts);
    UF_EACH(p)
        result[p] = (t[p] + t[p] / (t[p] + 1)) * UF_TIMES_SIGN(0.5f, x[p]);
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_LIBC(sinh), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_cosh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real half[UF_MOST_PARTS];

    UF_EACH(p)
        half[p] = UF_ABS(x[p]);
    UF_F(uf_moderate_exp)(half, half, -1, 0, parts);
    UF_EACH(p)
        result[p] = half[p] + 0.25f / half[p];
    UF_F(uf_redo_beyond)(result, x, UF_MODERATE, UF_LIBC(cosh), parts);
}

UF_VECTOR_INLINE void UF_F(uf_own_tanh)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p)
        t[p] = 2 * UF_ABS(x[p]);
    UF_F(uf_moderate_exp)(t, t, 0, 1, parts);
    UF_EACH(p)
        result[p] = UF_TIMES_SIGN(UF_PICK(UF_LESS(20, UF_ABS(x[p])), 1, t[p] / (t[p] + 2)), x[p]);
}

UF_VECTOR_INLINE void UF_F(uf_own_erf)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real a = UF_ABS(x[p]);
        t[p] =
            UF_FMA(-a, UF_POLYNOMIAL(uf_erf_terms, a) / UF_POLYNOMIAL(uf_erf_divisor_terms, a), -a);
    }
    UF_F(uf_moderate_exp)(t, t, 0, 1, parts);
    UF_EACH(p)
        result[p] =
            uf_vcopysign(UF_TYPE, UF_PICK(UF_LESS(UF_BY_TYPE(4, 6), UF_ABS(x[p])), 1, t[p]), x[p]);
}

/* The fit is a small correction to 1 + 1.75 x, so the rounding errors of P and Q count for little.
 * The square is reduced without being rounded, and 2^n is kept normal by a factor of 2^64. */
UF_VECTOR_INLINE void UF_F(uf_own_erfc)(uf_real result[], const uf_real x[], int parts)
{
    const uf_scalar rounder = UF_ROUNDER + UF_BIAS + 64;
    uf_real a[UF_MOST_PARTS], r[UF_MOST_PARTS], scale[UF_MOST_PARTS], top[UF_MOST_PARTS],
        q[UF_MOST_PARTS];

    UF_EACH(p) {
        a[p] = UF_ABS(x[p]);
        uf_real rounded = UF_FMA(a[p] * a[p], -(uf_scalar)M_LOG2E, rounder), n = rounded - rounder;
        r[p] = UF_FMA(n, -UF_LN2_LOW, UF_FMA(-a[p], a[p], n * -UF_LN2_HIGH));
        scale[p] = UF_SCALE(UF_BITS(rounded));
    }
    UF_EACH(p)
        top[p] = UF_POLYNOMIAL(uf_erfc_terms, a[p]);
    UF_EACH(p)
        q[p] = UF_POLYNOMIAL(uf_erfc_divisor_terms, a[p]);
    UF_EACH(p) {
        q[p] /= UF_FMA(a[p], UF_FMA(1.75f, q[p], -top[p]), q[p]);
        r[p] = UF_F(uf_small_expm1)(r[p]);
    }
    UF_EACH(p) {
        uf_real y =
            UF_PICK(UF_LESS(UF_BY_TYPE(10.1f, 27.3), a[p]), 0, UF_FMA(q[p], r[p], q[p]) * scale[p]);
        result[p] = UF_FMA(y, UF_TIMES_SIGN(0x1p-64f, x[p]), 1 - UF_TIMES_SIGN(1, x[p]));
    }
}
