/* C's complex arithmetic on uf_complex64 and uf_complex128, with the same bits on every target.
 * Infinities follow Annex G of the C standard. Names end in f for uf_complex64. */
#ifndef UFUNC_SUPPORT_COMPLEX_H
#define UFUNC_SUPPORT_COMPLEX_H

#include "arith.h"

#define UF_COMPLEX_OPERATORS(s, complex, real)                                                     \
    UF_INLINE complex uf_cmake##s(real re, real im)                                                \
    {                                                                                              \
        complex z = {re, im};                                                                      \
        return z;                                                                                  \
    }                                                                                              \
    UF_INLINE real uf_creal##s(complex z)                                                          \
    {                                                                                              \
        return z.re;                                                                               \
    }                                                                                              \
    UF_INLINE real uf_cimag##s(complex z)                                                          \
    {                                                                                              \
        return z.im;                                                                               \
    }                                                                                              \
    UF_INLINE real uf_cabs##s(complex z)                                                           \
    {                                                                                              \
        return hypot##s(z.re, z.im);                                                               \
    }                                                                                              \
    UF_INLINE real uf_carg##s(complex z)                                                           \
    {                                                                                              \
        return atan2##s(z.im, z.re);                                                               \
    }                                                                                              \
    UF_INLINE complex uf_conj##s(complex z)                                                        \
    {                                                                                              \
        return uf_cmake##s(z.re, -z.im);                                                           \
    }                                                                                              \
    UF_INLINE complex uf_cneg##s(complex z)                                                        \
    {                                                                                              \
        return uf_cmake##s(-z.re, -z.im);                                                          \
    }                                                                                              \
    UF_INLINE int uf_cnonzero##s(complex z)                                                        \
    {                                                                                              \
        return (z.re != 0) | (z.im != 0);                                                          \
    }                                                                                              \
    UF_INLINE int uf_cequal##s(complex a, complex b)                                               \
    {                                                                                              \
        return (a.re == b.re) & (a.im == b.im);                                                    \
    }                                                                                              \
    UF_INLINE complex uf_cadd##s(complex a, complex b)                                             \
    {                                                                                              \
        return uf_cmake##s(a.re + b.re, a.im + b.im);                                              \
    }                                                                                              \
    UF_INLINE complex uf_csub##s(complex a, complex b)                                             \
    {                                                                                              \
        return uf_cmake##s(a.re - b.re, a.im - b.im);                                              \
    }                                                                                              \
    /* A real operand has no imaginary part, which is not the same as a zero one. */               \
    UF_INLINE complex uf_cadd_real##s(complex a, real b)                                           \
    {                                                                                              \
        return uf_cmake##s(a.re + b, a.im);                                                        \
    }                                                                                              \
    UF_INLINE complex uf_csub_real##s(complex a, real b)                                           \
    {                                                                                              \
        return uf_cmake##s(a.re - b, a.im);                                                        \
    }                                                                                              \
    UF_INLINE complex uf_cmul_real##s(complex a, real b)                                           \
    {                                                                                              \
        return uf_cmake##s(uf_mul##s(a.re, b), uf_mul##s(a.im, b));                                \
    }                                                                                              \
    UF_INLINE complex uf_cdiv_real##s(complex a, real b)                                           \
    {                                                                                              \
        return uf_cmake##s(uf_div##s(a.re, b), uf_div##s(a.im, b));                                \
    }                                                                                              \
    UF_INLINE bool uf_cisinf##s(complex z)                                                         \
    {                                                                                              \
        return uf_isinf##s(z.re) || uf_isinf##s(z.im);                                             \
    }                                                                                              \
    UF_INLINE complex uf_cproj##s(complex z)                                                       \
    {                                                                                              \
        return uf_cisinf##s(z) ? uf_cmake##s(INFINITY, copysign##s((real)0, z.im)) : z;            \
    }                                                                                              \
    /* An infinite number as a finite one in the same direction; in any other, NaN counts as 0. */ \
    UF_INLINE complex uf_cdirection##s(complex z)                                                  \
    {                                                                                              \
        if (uf_cisinf##s(z))                                                                       \
            return uf_cmake##s(copysign##s((real)(uf_isinf##s(z.re) != 0), z.re),                  \
                               copysign##s((real)(uf_isinf##s(z.im) != 0), z.im));                 \
        return uf_cmake##s(z.re != z.re ? copysign##s((real)0, z.re) : z.re,                       \
                           z.im != z.im ? copysign##s((real)0, z.im) : z.im);                      \
    }                                                                                              \
    UF_INLINE complex uf_cproduct##s(complex a, complex b)                                         \
    {                                                                                              \
        return uf_cmake##s(uf_mul##s(a.re, b.re) - uf_mul##s(a.im, b.im),                          \
                           uf_mul##s(a.re, b.im) + uf_mul##s(a.im, b.re));                         \
    }                                                                                              \
    UF_INLINE complex uf_cmul##s(complex a, complex b)                                             \
    {                                                                                              \
        complex z = uf_cproduct##s(a, b);                                                          \
        if (z.re == z.re || z.im == z.im)                                                          \
            return z;                                                                              \
        bool overflowed =                                                                          \
            uf_cisinf##s(uf_cmul_real##s(a, b.re)) || uf_cisinf##s(uf_cmul_real##s(a, b.im));      \
        if (!uf_cisinf##s(a) && !uf_cisinf##s(b) && !overflowed)                                   \
            return z;                                                                              \
        return uf_cmul_real##s(uf_cproduct##s(uf_cdirection##s(a), uf_cdirection##s(b)),           \
                               INFINITY);                                                          \
    }                                                                                              \
    /* The quotient `z` of a and b, with the zeros and infinities that the formulas lose. */       \
    UF_INLINE complex uf_cdiv_mend##s(complex z, complex a, complex b)                             \
    {                                                                                              \
        if (z.re == z.re || z.im == z.im)                                                          \
            return z;                                                                              \
        if (!uf_cnonzero##s(b))                                                                    \
            return uf_cmul_real##s(a, copysign##s((real)INFINITY, b.re));                          \
        if (uf_cisinf##s(a) && uf_isfinite##s(b.re) && uf_isfinite##s(b.im))                       \
            return uf_cmul_real##s(uf_cproduct##s(uf_cdirection##s(a), uf_conj##s(b)), INFINITY);  \
        if (uf_cisinf##s(b) && uf_isfinite##s(a.re) && uf_isfinite##s(a.im))                       \
            return uf_cmul_real##s(uf_cproduct##s(a, uf_conj##s(uf_cdirection##s(b))), 0);         \
        return z;                                                                                  \
    }

UF_COMPLEX_OPERATORS(f, uf_complex64, float)
UF_COMPLEX_OPERATORS(, uf_complex128, double)

UF_INLINE uf_complex128 uf_cwiden(uf_complex64 z)
{
    return uf_cmake(z.re, z.im);
}

UF_INLINE uf_complex64 uf_cnarrow(uf_complex128 z)
{
    return uf_cmakef(uf_rounded((float)z.re), uf_rounded((float)z.im));
}

/* Like uf_cproduct, uf_cquotient has no branch, and is right unless both its parts are NaN.
 *
 * In double, the textbook formula cannot overflow. */
UF_INLINE uf_complex64 uf_cquotientf(uf_complex64 a, uf_complex64 b)
{
    uf_complex128 wide = uf_cwiden(b);
    double norm = uf_mul(wide.re, wide.re) + uf_mul(wide.im, wide.im);
    return uf_cnarrow(uf_cdiv_real(uf_cproduct(uf_cwiden(a), uf_conj(wide)), norm));
}

UF_FUNCTION uf_complex64 uf_cdivf(uf_complex64 a, uf_complex64 b)
{
    return uf_cdiv_mendf(uf_cquotientf(a, b), a, b);
}

UF_INLINE int uf_is_tiny(double x)
{
    return (fabs(x) < 0x1p-300) & (x != 0);
}

/* uf_cdiv, for parts so moderate that no step underflows or overflows. Its scaling then changes no
 * bit. */
UF_INLINE uf_complex128 uf_cquotient(uf_complex128 a, uf_complex128 b)
{
    bool steep = fabs(b.re) < fabs(b.im);
    int moderate = (fabs(a.re) + fabs(a.im) + fabs(b.re) + fabs(b.im) < 0x1p300) &
                   !(uf_is_tiny(a.re) | uf_is_tiny(a.im) | uf_is_tiny(b.re) | uf_is_tiny(b.im));
    double large = steep ? b.im : b.re, small = steep ? b.re : b.im;
    double ratio = small / large, norm = uf_mul(small, ratio) + large + (moderate ? 0 : NAN);
    double of_re = steep ? ratio : 1, of_im = steep ? 1 : ratio;
    return uf_cdiv_real(uf_cmake(uf_mul(a.re, of_re) + uf_mul(a.im, of_im),
                                 uf_mul(a.im, of_re) - uf_mul(a.re, of_im)),
                        norm);
}

/* Smith's method, after scaling away overflow and underflow (Baudin and Smith, 2012). */
UF_FUNCTION uf_complex128 uf_cdiv(uf_complex128 a, uf_complex128 b)
{
    bool steep = fabs(b.re) < fabs(b.im);
    double size = steep ? fabs(b.im) : fabs(b.re), safe = DBL_MAX / 2 * DBL_EPSILON;
    bool tiny_part =
        uf_fmin(fabs(a.re), fabs(a.im)) < DBL_MIN && uf_fmax(fabs(a.re), fabs(a.im)) < safe;
    double scale = size >= DBL_MAX / 2                                ? 0.5
                   : size < DBL_EPSILON || (tiny_part && size < safe) ? 1 / DBL_EPSILON
                                                                      : 1;
    uf_complex128 top = uf_cmul_real(a, scale), bottom = uf_cmul_real(b, scale);

    double large = steep ? bottom.im : bottom.re, small = steep ? bottom.re : bottom.im;
    double ratio = small / large, norm = uf_mul(small, ratio) + large;
    uf_complex128 part = fabs(ratio) > DBL_MIN ? uf_cmul_real(top, ratio)
                                               : uf_cmul_real(uf_cdiv_real(top, large), small);
    uf_complex128 z = steep ? uf_cmake(part.re + top.im, part.im - top.re)
                            : uf_cmake(part.im + top.re, top.im - part.re);
    return uf_cdiv_mend(uf_cdiv_real(z, norm), a, b);
}

#endif
