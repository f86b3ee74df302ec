/* Roots and remainders, for one type. See ../inline_math.h. */

/* A sum of squares that is near underflow has lost bits, unless it is of two zeros. */
UF_VECTOR_INLINE void UF_F(uf_own_hypot)(uf_real result[], const uf_real x[], const uf_real y[],
                                         int parts)
{
    UF_EACH(p) {
        uf_real sum = UF_FMA(x[p], x[p], y[p] * y[p]);
        uf_vmask is_safe =
            UF_AT_MOST(UF_BY_TYPE(0x1p-120f, 0x1p-1016), sum) & UF_LESS(sum, INFINITY);
        result[p] = UF_PICK(is_safe | UF_EQUAL(UF_ABS(x[p]) + UF_ABS(y[p]), 0), UF_SQRT(sum), NAN);
    }
    UF_F(uf_redo_nans)(result, x, y, UF_LIBC(hypot), parts);
}

/* |x| = 8^k m. Each step of Halley's method triples the digits of the root of m. */
UF_VECTOR_INLINE void UF_F(uf_own_cbrt)(uf_real result[], const uf_real x[], int parts)
{
    uf_real a[UF_MOST_PARTS], m[UF_MOST_PARTS], y[UF_MOST_PARTS];
    uf_word shift[UF_MOST_PARTS]; /* k, where the exponent is */

    UF_EACH(p)
        a[p] = UF_ABS(x[p]);
    bool has_abnormal = UF_F(uf_has_abnormal)(a, parts);
    UF_EACH(p) {
        uf_word power;
        uf_real n = UF_F(uf_nearest_power)(a[p], &power);
        shift[p] = UF_BITS(UF_FMA(n, (uf_scalar)1 / 3, UF_ROUNDER)) << UF_FRACTION_BITS;
        m[p] = UF_REAL(UF_BITS(a[p]) - 3 * shift[p]);
    }
    UF_EACH(p)
        y[p] = UF_POLYNOMIAL(uf_cbrt_terms, m[p]);
    for (int step = 0; step < UF_BY_TYPE(1, 2); step++) {
        UF_EACH(p) {
            uf_real square = y[p] * y[p];
            y[p] = UF_FMA(y[p], UF_FMA(-square, y[p], m[p]) / UF_FMA(square, 2 * y[p], m[p]), y[p]);
        }
    }
    UF_EACH(p)
        y[p] = UF_REAL(UF_BITS(y[p]) + shift[p]);
    UF_F(uf_redo_abnormal)(y, a, has_abnormal, UF_LIBC(cbrt), parts);
    UF_EACH(p)
        result[p] = UF_KEEP_SIGN(y[p], x[p]);
}

/* Exact, while the quotient has no more bits than the type. Rounding may make it one too large. */
UF_VECTOR_INLINE void UF_F(uf_own_fmod)(uf_real result[], const uf_real x[], const uf_real y[],
                                        int parts)
{
    UF_EACH(p) {
        uf_real a = UF_ABS(x[p]), b = UF_ABS(y[p]), quotient = uf_vtrunc(UF_TYPE, a / b);
        uf_real r = UF_FMA(-quotient, b, a);
        r += UF_PICK(UF_LESS(r, 0), b, 0);
        result[p] = UF_PICK(UF_LESS(quotient, UF_ROUNDER), UF_KEEP_SIGN(r, x[p]), NAN);
    }
    UF_F(uf_redo_nans)(result, x, y, UF_LIBC(fmod), parts);
}

/* What is less than half of y in size is exact, and came from the right quotient. */
UF_VECTOR_INLINE void UF_F(uf_own_remainder)(uf_real result[], const uf_real x[], const uf_real y[],
                                             int parts)
{
    UF_EACH(p) {
        uf_real a = UF_ABS(x[p]), b = UF_ABS(y[p]);
        uf_real r = UF_FMA(-uf_vrint(UF_TYPE, a / b), b, a);
        result[p] = UF_PICK(UF_LESS(2 * UF_ABS(r), b), UF_TIMES_SIGN(r, x[p]), NAN);
    }
    UF_F(uf_redo_nans)(result, x, y, UF_LIBC(remainder), parts);
}
