/* Math functions of our own for the GPU, where they take fewer instructions than CUDA's. They use
 * the fits of the CPU's, and keep to the same 4 ULP. */
#ifndef UFUNC_SUPPORT_DEVICE_MATH_H
#define UFUNC_SUPPORT_DEVICE_MATH_H

#include "math/coefficients.h"

/* Within 20 bits, for a normal x whose reciprocal is normal too. */
UF_INLINE float uf_rough_reciprocalf(float x)
{
#ifdef __CUDACC__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return 1 / x;
#endif
}

/* Within 40 bits. */
UF_INLINE double uf_rough_reciprocal(double x)
{
    double r;

#ifdef __CUDACC__
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
#else
    r = (float)(1 / x);
#endif
    return fma(r, fma(-x, r, 1.0), r);
}

#define UF_HORNER(s, terms, x) uf_horner##s(terms##s, sizeof terms##s / sizeof(x), x)

/* `s` is the suffix of <math.h>. math/exponential.h has the method of erfc, which is 0 from `end`
 * on. Its quotient needs none of the tests for special values that a division has. */
#define UF_DEVICE_MATH(s, type, word, fraction_bits, bias, ln2_high, ln2_low, end)     \
    UF_INLINE type uf_horner##s(const type terms[], int count, type x)                 \
    {                                                                                  \
        type sum = terms[count - 1];                                                   \
        UF_UNROLL                                                                      \
        for (int k = count - 2; k >= 0; k--)                                           \
            sum = fma##s(sum, x, terms[k]);                                            \
        return sum;                                                                    \
    }                                                                                  \
    UF_FUNCTION type uf_device_erfc##s(type x)                                         \
    {                                                                                  \
        const type rounder = (type)(((word)3 << ((fraction_bits)-1)) + (bias) + 64);   \
        type a = fabs##s(x) > (end) ? (end) : fabs##s(x), scale;                       \
        type rounded = fma##s(a * a, (type)-M_LOG2E, rounder), n = rounded - rounder;  \
        type r = fma##s(n, -(ln2_low), fma##s(-a, a, n * -(ln2_high)));                \
        type q = UF_HORNER(s, uf_erfc_divisor_terms, a);                               \
        type d = fma##s(a, fma##s((type)1.75, q, -UF_HORNER(s, uf_erfc_terms, a)), q); \
        type inverse = uf_rough_reciprocal##s(d), y = q * inverse;                     \
        word bits;                                                                     \
        memcpy(&bits, &rounded, sizeof bits);                                          \
        bits <<= (fraction_bits);                                                      \
        memcpy(&scale, &bits, sizeof scale);                                           \
        y = fma##s(fma##s(-d, y, q), inverse, y);                                      \
        y = fma##s(y, fma##s(r * r, UF_HORNER(s, uf_exp_terms, r), r), y) * scale;     \
        y = uf_mul##s(y, (type)0x1p-64);                                               \
        return x < 0 ? 2 - y : y;                                                      \
    }
UF_DEVICE_MATH(f, float, uint32_t, 23, 127, 0x1.62ep-1f, 0x1.0bfbe8p-15f, 10.1f)
UF_DEVICE_MATH(, double, uint64_t, 52, 1023, 0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43, 27.3)

#ifndef UF_FP_FAST /* which may reorder them */
#define erfcf uf_device_erfcf
#define erfc uf_device_erfc
#endif

#endif
