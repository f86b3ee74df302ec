/* float16 and bfloat16, kept as uint16_t and computed as float. Rounding is to nearest even.
 * There are no branches, so that loops over these vectorise. */
#ifndef UFUNC_SUPPORT_HALF_H
#define UFUNC_SUPPORT_HALF_H

#include "base.h"

UF_INLINE uint32_t uf_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

UF_INLINE float uf_bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

UF_INLINE float uf_from_float16(uint16_t half)
{
#ifdef __CUDACC__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
#else
    int32_t size = half & 0x7fff;
    uint32_t subnormal = uf_float_bits((float)size * 0x1p-24f);
    uint32_t normal = ((uint32_t)size << 13) + (size >= 0x7c00 ? 224u << 23 : 112u << 23);
    return uf_bits_float((size < 0x400 ? subnormal : normal) | (uint32_t)(half & 0x8000) << 16);
#endif
}

UF_INLINE uint16_t uf_to_float16(float value)
{
#ifdef __CUDACC__
    /* If ptxas 13.0 knows that 16 bits are a half, it takes their low byte by converting the number
     * to an integer. So they pass through an operation on bits. */
    uint32_t pair;
    asm("{.reg .b16 half; .reg .b32 twice; cvt.rn.f16.f32 half, %1; mov.b32 twice, {half, half};"
        "shr.u32 %0, twice, 16;}"
        : "=r"(pair)
        : "f"(value));
    return (uint16_t)pair;
#else
    uint32_t bits = uf_float_bits(value), size = bits & 0x7fffffff;
    /* Floats just above 0.5 are 2^-24 apart, as subnormal halves are: the addition rounds. */
    uint32_t subnormal = uf_float_bits(uf_bits_float(size) + 0.5f) - uf_float_bits(0.5f);
    uint32_t normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint32_t finite = size < 113u << 23 ? subnormal : normal;
    uint32_t beyond = size > 255u << 23 ? 0x7e00 : 0x7c00;
    return (uint16_t)((size < 143u << 23 ? finite : beyond) | (bits >> 16 & 0x8000));
#endif
}

UF_INLINE float uf_from_bfloat16(uint16_t half)
{
    return uf_bits_float((uint32_t)half << 16);
}

UF_INLINE uint16_t uf_to_bfloat16(float value)
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 800
    uint32_t pair;
    asm("{.reg .b32 twice; cvt.rn.bf16x2.f32 twice, %1, %1; shr.u32 %0, twice, 16;}"
        : "=r"(pair)
        : "f"(value));
    return (uint16_t)pair;
#else
    uint32_t bits = uf_float_bits(value);
    uint32_t rounded = bits + 0x7fff + (bits >> 16 & 1);
    bool nan = (bits & 0x7fffffff) > 255u << 23;
    return (uint16_t)((nan ? bits | 0x400000 : rounded) >> 16);
#endif
}

/* Rounds to odd, after which rounding to a half gives what rounding directly would. */
UF_INLINE float uf_odd_float(double value)
{
    float nearest = (float)value;
    uint32_t truncated = uf_float_bits(nearest) - (fabs((double)nearest) > fabs(value));
    return uf_bits_float(truncated | ((double)nearest != value));
}

#endif
