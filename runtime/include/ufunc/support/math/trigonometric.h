/* The trigonometric functions and their inverses, for one type. See ../inline_math.h. */

#define UF_HALF_PI ((uf_scalar)M_PI_2)

/* Beyond this, the multiple of pi may be wrong by more than the fit allows for. */
#define UF_MOST_ANGLE UF_BY_TYPE(0x1p15f, 0x1p44)

/* The sign bit of (-1)^n, from n + UF_ROUNDER. */
#define UF_SIGN_IF_ODD(rounded) (UF_BITS(rounded) << UF_BY_TYPE(31, 63))

/* pi if `x` is negative, and otherwise 0. */
#define UF_PI_IF_NEGATIVE(x) (UF_HALF_PI - UF_TIMES_SIGN(UF_HALF_PI, x))

/* x - n pi. Each part of pi is what those before it leave. All are positive, which keeps a -0. */
UF_VECTOR_INLINE uf_real UF_F(uf_reduce_angle)(uf_real x, uf_real n)
{
    x = UF_FMA(n, -UF_BY_TYPE(0x1.921fb4p+1f, 0x1.921fb54442d18p+1), x);
    x = UF_FMA(n, -UF_BY_TYPE(0x1.4442dp-23f, 0x1.1a62633145c06p-53), x);
    return UF_FMA(n, -UF_BY_TYPE(0x1.84698ap-47f, 0x1.c1cd129024e09p-106), x);
}

/* Rounding could take a peak past 1, and so make a NaN of sqrt(1 - sin(x)^2). */
UF_VECTOR_INLINE void UF_F(uf_finish_sin)(uf_real result[], const uf_real r[], const uf_word sign[],
                                          int parts)
{
    UF_EACH(p) {
        uf_real square = r[p] * r[p];
        uf_real y = r[p] * UF_FMA(square, UF_POLYNOMIAL(uf_sin_terms, square), 1);
        result[p] = UF_REAL(UF_BITS(UF_F(uf_clamp)(y, 1)) ^ sign[p]);
    }
}

UF_VECTOR_INLINE void UF_F(uf_own_sin)(uf_real result[], const uf_real x[], int parts)
{
    uf_real r[UF_MOST_PARTS];
    uf_word sign[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real rounded = UF_FMA(x[p], (uf_scalar)M_1_PI, UF_ROUNDER);
        r[p] = UF_F(uf_reduce_angle)(x[p], rounded - UF_ROUNDER);
        sign[p] = UF_SIGN_IF_ODD(rounded);
    }
    UF_F(uf_finish_sin)(result, r, sign, parts);
    UF_F(uf_redo_beyond)(result, x, UF_MOST_ANGLE, UF_LIBC(sin), parts);
}

/* cos(a) = (-1)^n sin(a - (n - 1/2) pi) */
UF_VECTOR_INLINE void UF_F(uf_own_cos)(uf_real result[], const uf_real x[], int parts)
{
    uf_real r[UF_MOST_PARTS];
    uf_word sign[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real a = UF_ABS(x[p]), rounded = UF_FMA(a, (uf_scalar)M_1_PI, 0.5f) + UF_ROUNDER;
        r[p] = UF_F(uf_reduce_angle)(a, (rounded - UF_ROUNDER) - 0.5f);
        sign[p] = UF_SIGN_IF_ODD(rounded);
    }
    UF_F(uf_finish_sin)(result, r, sign, parts);
    UF_F(uf_redo_beyond)(result, x, UF_MOST_ANGLE, UF_LIBC(cos), parts);
}

/* x + x^3 P(x^2). A negative P loses the sign of a zero. */
#define UF_ODD_SERIES(terms, x, square) UF_FMA((x) * (square), UF_POLYNOMIAL(terms, square), x)

/* tan(r + n pi / 2) is tan(r) for an even n, and -1 / tan(r) for an odd one. */
UF_VECTOR_INLINE void UF_F(uf_own_tan)(uf_real result[], const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS], parity[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real rounded = UF_FMA(x[p], (uf_scalar)M_2_PI, UF_ROUNDER);
        t[p] = UF_F(uf_reduce_angle)(x[p], (rounded - UF_ROUNDER) / 2);
        parity[p] = UF_REAL(UF_BITS(1) | UF_SIGN_IF_ODD(rounded));
    }
    UF_EACH(p)
        t[p] = UF_ODD_SERIES(uf_tan_terms, t[p], t[p] * t[p]);
    UF_EACH(p)
        result[p] = UF_PICK(UF_LESS(parity[p], 0), parity[p] / t[p], t[p]);
    UF_F(uf_redo_beyond)(result, x, UF_MOST_ANGLE, UF_LIBC(tan), parts);
}

/* With a = |x|: asin(a) up to 1/2, and above that asin(sqrt((1 - a) / 2)), which is acos(a) / 2. */
UF_VECTOR_INLINE uf_real UF_F(uf_folded_asin)(uf_real x)
{
    uf_real a = UF_ABS(x), folded = UF_FMA(a, -0.5f, 0.5f), root = UF_SQRT(folded);
    uf_real square = uf_vlesser(UF_TYPE, a * a, folded), s = uf_vlesser(UF_TYPE, a, root);

    return UF_ODD_SERIES(uf_asin_terms, s, square);
}

UF_VECTOR_INLINE void UF_F(uf_own_asin)(uf_real result[], const uf_real x[], int parts)
{
    UF_EACH(p) {
        uf_real y = UF_F(uf_folded_asin)(x[p]);
        result[p] =
            UF_TIMES_SIGN(UF_PICK(UF_LESS(0.5f, UF_ABS(x[p])), UF_FMA(y, -2, UF_HALF_PI), y), x[p]);
    }
}

UF_VECTOR_INLINE void UF_F(uf_own_acos)(uf_real result[], const uf_real x[], int parts)
{
    UF_EACH(p) {
        uf_real y = UF_TIMES_SIGN(UF_F(uf_folded_asin)(x[p]), x[p]);
        result[p] = UF_PICK(UF_LESS(0.5f, UF_ABS(x[p])), UF_FMA(y, 2, UF_PI_IF_NEGATIVE(x[p])),
                            UF_HALF_PI - y);
    }
}

/* The angle of the point (|x|, |y|). */
UF_VECTOR_INLINE void UF_F(uf_first_quadrant)(uf_real result[], const uf_real y[],
                                              const uf_real x[], int parts)
{
    uf_real t[UF_MOST_PARTS];

    UF_EACH(p) {
        uf_real up = UF_ABS(y[p]), across = UF_ABS(x[p]);
        t[p] = uf_vlesser(UF_TYPE, across, up) / uf_vgreater(UF_TYPE, up, across);
    }
    UF_EACH(p)
        t[p] = UF_ODD_SERIES(uf_atan_terms, t[p], t[p] * t[p]);
    UF_EACH(p)
        result[p] = UF_PICK(UF_LESS(UF_ABS(x[p]), UF_ABS(y[p])), UF_HALF_PI - t[p], t[p]);
}

UF_VECTOR_INLINE void UF_F(uf_own_atan)(uf_real result[], const uf_real x[], int parts)
{
    uf_real ones[UF_MOST_PARTS], angle[UF_MOST_PARTS];

    UF_EACH(p)
        ones[p] = UF_V(1);
    UF_F(uf_first_quadrant)(angle, x, ones, parts);
    UF_EACH(p)
        result[p] = UF_TIMES_SIGN(angle[p], x[p]);
}

UF_VECTOR_INLINE void UF_F(uf_own_atan2)(uf_real result[], const uf_real y[], const uf_real x[],
                                         int parts)
{
    uf_real angle[UF_MOST_PARTS];

    UF_F(uf_first_quadrant)(angle, y, x, parts);
    UF_EACH(p)
        result[p] = UF_TIMES_SIGN(UF_TIMES_SIGN(angle[p], x[p]) + UF_PI_IF_NEGATIVE(x[p]), y[p]);
    UF_F(uf_redo_nans)(result, y, x, UF_LIBC(atan2), parts); /* from 0 / 0, or two infinities */
}
