/* Roots and remainders, for one type. See ../inline_math.h. */

/* A sum of squares that is near underflow has lost bits, unless it is of two zeros. */
UF_INLINE void UF_F(uf_own_hypot)(uf_real result[], const uf_real x[], const uf_real y[])
{
    UF_EACH_LANE(l, UF_LANES) {
        uf_real sum = UF_FMA(x[l], x[l], y[l] * y[l]);
        bool is_safe = (sum >= UF_BY_TYPE(0x1p-120f, 0x1p-1016)) & (sum < INFINITY);
        result[l] = UF_SQRT(sum) + ((is_safe | (UF_ABS(x[l]) + UF_ABS(y[l]) == 0)) ? 0 : NAN);
    }
    UF_F(uf_redo_nans)(result, x, y, UF_F(hypot));
}

/* |x| = 8^k m. Each step of Halley's method triples the digits of the root of m. */
UF_INLINE void UF_F(uf_own_cbrt)(uf_real result[], const uf_real x[])
{
    uf_real a[UF_LANES], m[UF_LANES], y[UF_LANES];
    uf_word shift[UF_LANES]; /* k, where the exponent is */

    UF_EACH_LANE(l, UF_LANES) {
        uf_word power;
        a[l] = UF_ABS(x[l]);
        uf_real n = UF_F(uf_nearest_power)(a[l], &power);
        shift[l] = UF_BITS(UF_FMA(n, (uf_real)1 / 3, UF_ROUNDER)) << UF_FRACTION_BITS;
        m[l] = UF_REAL(UF_BITS(a[l]) - 3 * shift[l]);
    }
    UF_EACH_LANE(l, UF_LANES)
        y[l] = UF_POLYNOMIAL(uf_cbrt_terms, m[l]);
    for (int step = 0; step < UF_BY_TYPE(1, 2); step++) {
        UF_EACH_LANE(l, UF_LANES) {
            uf_real square = y[l] * y[l];
            y[l] = UF_FMA(y[l], UF_FMA(-square, y[l], m[l]) / UF_FMA(square, 2 * y[l], m[l]), y[l]);
        }
    }
    UF_EACH_LANE(l, UF_LANES)
        y[l] = UF_REAL(UF_BITS(y[l]) + shift[l]);
    UF_F(uf_redo_abnormal)(y, a, UF_F(cbrt));
    UF_EACH_LANE(l, UF_LANES)
        result[l] = UF_KEEP_SIGN(y[l], x[l]);
}

/* Exact, while the quotient has no more bits than the type. Rounding may make it one too large. */
UF_INLINE void UF_F(uf_own_fmod)(uf_real result[], const uf_real x[], const uf_real y[])
{
    UF_EACH_LANE(l, UF_LANES) {
        uf_real a = UF_ABS(x[l]), b = UF_ABS(y[l]), quotient = UF_F(__builtin_trunc)(a / b);
        uf_real r = UF_FMA(-quotient, b, a);
        r += r < 0 ? b : 0;
        result[l] = quotient < UF_ROUNDER ? UF_KEEP_SIGN(r, x[l]) : NAN;
    }
    UF_F(uf_redo_nans)(result, x, y, UF_F(fmod));
}

/* What is less than half of y in size is exact, and came from the right quotient. */
UF_INLINE void UF_F(uf_own_remainder)(uf_real result[], const uf_real x[], const uf_real y[])
{
    UF_EACH_LANE(l, UF_LANES) {
        uf_real a = UF_ABS(x[l]), b = UF_ABS(y[l]);
        uf_real r = UF_FMA(-UF_F(__builtin_rint)(a / b), b, a);
        result[l] = 2 * UF_ABS(r) < b ? UF_TIMES_SIGN(r, x[l]) : NAN;
    }
    UF_F(uf_redo_nans)(result, x, y, UF_F(remainder));
}
