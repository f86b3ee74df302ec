/* Math functions of our own, where they beat a call of libmvec. They have no branches, so they
 * vectorise with the code around them and take the same time for every argument. */
#ifndef UFUNC_SUPPORT_INLINE_MATH_H
#define UFUNC_SUPPORT_INLINE_MATH_H

#include "half.h"
#include "lanes.h"

UF_INLINE float uf_multiply_add(uf_isa isa, float a, float b, float c)
{
    return isa == UF_ISA_BASE ? a * b + c : __builtin_fmaf(a, b, c);
}

/* e^x = 2^n e^r, where n is the integer nearest x / ln 2. Within 1.2 ULP. */
UF_INLINE void uf_expf_lanes(uf_isa isa, float result[], const float x[], const float unused[])
{
    /* Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits: here n + 2 * 127. */
    const float shift = 0x1.8p23f + 254;
    float r[UF_LANES];

    /* Beyond these the result is 0 or infinity, and a NaN passes. In one loop they would branch. */
    (void)unused;
    UF_EACH_LANE(l, UF_LANES)
        r[l] = x[l] > 105 ? 105 : x[l];
    UF_EACH_LANE(l, UF_LANES)
        r[l] = r[l] < -105 ? -105 : r[l];

    UF_EACH_LANE(l, UF_LANES) {
        float shifted = uf_multiply_add(isa, r[l], 1.44269504f, shift);
        uint32_t bits = uf_float_bits(shifted);
#ifdef UF_FP_FAST /* which would cancel the shift */
        float n = (float)(int32_t)(bits - uf_float_bits(shift));
#else
        float n = shifted - shift;
#endif
        /* ln 2 in two parts, of which the first is short enough for its product to be exact. */
        float rest = uf_multiply_add(isa, n, -0.693359375f, r[l]);
        rest = uf_multiply_add(isa, n, 2.12194440e-4f, rest);

        /* A minimax fit. */
        float p = uf_multiply_add(isa, 0.00138145173f, rest, 0.00836875569f);
        p = uf_multiply_add(isa, p, rest, 0.0416683927f);
        p = uf_multiply_add(isa, p, rest, 0.166665196f);
        p = uf_multiply_add(isa, p, rest, 0.49999994f);
        p = uf_multiply_add(isa, p, rest, 1);
        p = uf_multiply_add(isa, p, rest, 1);

        /* 2^n may not be a float, but its two factors are, and only the last product rounds. */
        uint32_t half = bits >> 1 << 23;
        result[l] = p * uf_bits_float(half) * uf_bits_float((bits << 23) - half);
    }
}

#endif
