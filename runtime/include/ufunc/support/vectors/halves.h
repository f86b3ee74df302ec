/* float16 and bfloat16, by the formulas of ../half.h. */

#define UF_BELOW(a, b) uf_vless(int32, a, uf_vsplat(uint32, b))
#define UF_ABOVE(a, b) uf_vless(int32, uf_vsplat(uint32, b), a)

UF_VECTOR_INLINE uf_vfloat32 UF_TYPED(uf_vfrom_float16, uint16)(uf_vuint32 half)
{
    uf_vuint32 size = half & 0x7fff, normal = (size << 13) + (112U << 23);
    uf_vuint32 subnormal = (uf_vuint32)(uf_vconvert(float32, int32, size) * 0x1p-24f);

    normal = uf_vselect(uint32, UF_BELOW(size, 0x7c00), normal, normal + (112U << 23));
    return (uf_vfloat32)(uf_vselect(uint32, UF_BELOW(size, 0x400), subnormal, normal) |
                         (half & 0x8000) << 16);
}

UF_VECTOR_INLINE uf_vuint32 UF_TYPED(uf_vto_float16, float32)(uf_vfloat32 value)
{
    uf_vuint32 bits = (uf_vuint32)value, size = bits & 0x7fffffff;
    uf_vuint32 subnormal = (uf_vuint32)((uf_vfloat32)size + 0.5f) - uf_float_bits(0.5f);
    uf_vuint32 normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uf_vuint32 finite = uf_vselect(uint32, UF_BELOW(size, 113U << 23), subnormal, normal);
    uf_vuint32 beyond = uf_vselect(uint32, UF_ABOVE(size, 255U << 23), uf_vsplat(uint32, 0x7e00),
                                   uf_vsplat(uint32, 0x7c00));

    return uf_vselect(uint32, UF_BELOW(size, 143U << 23), finite, beyond) | (bits >> 16 & 0x8000);
}

UF_VECTOR_INLINE uf_vfloat32 UF_TYPED(uf_vfrom_bfloat16, uint16)(uf_vuint32 half)
{
    return (uf_vfloat32)(half << 16);
}

UF_VECTOR_INLINE uf_vuint32 UF_TYPED(uf_vto_bfloat16, float32)(uf_vfloat32 value)
{
    uf_vuint32 bits = (uf_vuint32)value, rounded = bits + 0x7fff + (bits >> 16 & 1);

    return uf_vselect(uint32, UF_ABOVE(bits & 0x7fffffff, 255U << 23), bits | 0x400000, rounded) >>
           16;
}
