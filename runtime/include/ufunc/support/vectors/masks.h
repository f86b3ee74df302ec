/* A truth for each lane: a bit with AVX-512, and else a register of lanes that are 0 or -1. */

#if UF_IS_AVX512 && UF_VECTOR_BITS == 32
typedef __mmask16 uf_vmask;
#elif UF_IS_AVX512
typedef __mmask8 uf_vmask;
#elif UF_VECTOR_BITS == 32
typedef UF_VECTOR_OF(int32) uf_vmask;
#else
typedef UF_VECTOR_OF(int64) uf_vmask;
#endif

UF_VECTOR_INLINE uf_vmask UF_SHAPED(uf_vmask_of)(bool truth)
{
    return (uf_vmask)((uf_vmask){0} - (int)truth);
}

UF_VECTOR_INLINE uf_vmask UF_SHAPED(uf_vselect_mask)(uf_vmask on, uf_vmask a, uf_vmask b)
{
    return (on & a) | (~on & b);
}

/* A bit for each lane, from the lowest. */
#define uf_vbits(mask) UF_SHAPED(uf_vbits)(mask)
UF_VECTOR_INLINE uint32_t UF_SHAPED(uf_vbits)(uf_vmask mask)
{
#if UF_IS_AVX512
    return mask;
#elif UF_IS_AVX2
    return UF_VECTOR_BITS == 32 ? _mm256_movemask_ps((__m256)mask)
                                : _mm256_movemask_pd((__m256d)mask);
#elif defined __x86_64__
    return UF_VECTOR_BITS == 32 ? _mm_movemask_ps((__m128)mask) : _mm_movemask_pd((__m128d)mask);
#else
    uint32_t bits = 0;
    UF_EACH_OF_PART(l)
        bits |= (uint32_t)mask[l] & 1U << l;
    return bits;
#endif
}

UF_VECTOR_INLINE uint32_t UF_SHAPED(uf_vall_bits)(const uf_vmask masks[], int parts)
{
    uint32_t bits = 0;

    UF_EACH_OF(p, parts)
        bits |= uf_vbits(masks[p]) << p * UF_PART_LANES;
    return bits;
}

UF_VECTOR_INLINE bool UF_SHAPED(uf_vany_of)(const uf_vmask masks[], int parts)
{
    uf_vmask any = masks[0];

    UF_EACH_OF(p, parts - 1)
        any |= masks[p + 1];
#ifdef __x86_64__
    return uf_vbits(any) != 0;
#else
    return (((uf_whole_register)any)[0] | ((uf_whole_register)any)[1]) != 0;
#endif
}

#if UF_VECTOR_BITS == 32

UF_VECTOR_INLINE UF_WIDE(uf_vector_mask)
    UF_JOIN(uf_half_of_mask, UF_VECTOR_ISA)(uf_vmask on, int half)
{
#if UF_IS_AVX512
    return (__mmask8)(half ? _kshiftri_mask16(on, 8) : on);
#else
    return (UF_WIDE(uf_vector_mask))uf_vconvert(int64, int32, uf_vhalf(uint32, on, half));
#endif
}

UF_VECTOR_INLINE uf_vmask UF_JOIN(uf_join_masks, UF_VECTOR_ISA)(UF_WIDE(uf_vector_mask) low,
                                                                UF_WIDE(uf_vector_mask) high)
{
#if UF_IS_AVX512
    return _mm512_kunpackb(high, low);
#elif UF_IS_AVX2
    __m256 evens = _mm256_shuffle_ps((__m256)low, (__m256)high, _MM_SHUFFLE(2, 0, 2, 0));
    return (uf_vmask)_mm256_permute4x64_pd((__m256d)evens, _MM_SHUFFLE(3, 1, 2, 0));
#else
    return (uf_vmask)uf_joined(uf_vconvert(int32, int64, (uf_vuint64)low),
                               uf_vconvert(int32, int64, (uf_vuint64)high));
#endif
}

#endif
