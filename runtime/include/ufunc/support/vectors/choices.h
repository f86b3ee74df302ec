/* Making vectors, comparing them and choosing between them, for one size of word. */

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vsplat, UF_UINT)(UF_C(UF_UINT) x)
{
    return (uf_words){0} + x;
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vsplat, UF_FLOAT)(UF_C(UF_FLOAT) x)
{
#if UF_IS_AVX
    return UF_PS(set1)(x);
#else
    return (uf_reals)uf_vsplat(UF_UINT, uf_bits(UF_UINT, x));
#endif
}

/* `first`, and `stride` more in each lane after the first of the first part. */
UF_VECTOR_INLINE uf_words UF_TYPED(uf_vcount, UF_UINT)(UF_C(UF_UINT) first, int64_t stride, int p)
{
    static const UF_C(UF_UINT) numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uf_words lanes;

    memcpy(&lanes, numbers, sizeof lanes);
    return (lanes + (UF_C(UF_UINT))(p * UF_PART_LANES)) * (UF_C(UF_UINT))stride + first;
}

#undef UF_COMPARISONS
#undef UF_AS_MASK
#undef UF_MASK_FOR_WORDS

#define UF_COMPARISON(name, type, vector, ...)                         \
    UF_VECTOR_INLINE uf_vmask UF_TYPED(name, type)(vector a, vector b) \
    {                                                                  \
        return __VA_ARGS__;                                            \
    }

#if UF_IS_AVX512

#define UF_COMPARISONS(name, op, for_reals, for_integers)                               \
    UF_COMPARISON(name, UF_FLOAT, uf_reals, UF_JOIN(UF_PS(cmp), mask)(a, b, for_reals)) \
    UF_COMPARISON(name, UF_INT, uf_words,                                               \
                  UF_JOIN(UF_EPI(cmp), mask)((uf_raw)a, (uf_raw)b, for_integers))       \
    UF_COMPARISON(name, UF_UINT, uf_words,                                              \
                  UF_JOIN(UF_EPU(cmp), mask)((uf_raw)a, (uf_raw)b, for_integers))

#else

/* A mask has lanes as wide as the widest numbers. */
#if UF_IS_HALF
#define UF_AS_MASK(truths) ((uf_vmask)uf_vconvert(int64, int32, (uf_words)(truths)))
#define UF_MASK_FOR_WORDS(mask) uf_vconvert(int32, int64, (uf_vuint64)(mask))
#else
#define UF_AS_MASK(truths) ((uf_vmask)(truths))
#define UF_MASK_FOR_WORDS(mask) ((uf_words)(mask))
#endif

#define UF_COMPARISONS(name, op, for_reals, for_integers)                       \
    UF_COMPARISON(name, UF_FLOAT, uf_reals, UF_AS_MASK(a op b))                 \
    UF_COMPARISON(name, UF_INT, uf_words, UF_AS_MASK((uf_ints)a op(uf_ints) b)) \
    UF_COMPARISON(name, UF_UINT, uf_words, UF_AS_MASK(a op b))

#endif

UF_COMPARISONS(uf_vequal, ==, _CMP_EQ_OQ, _MM_CMPINT_EQ)
UF_COMPARISONS(uf_vnot_equal, !=, _CMP_NEQ_UQ, _MM_CMPINT_NE)
UF_COMPARISONS(uf_vless, <, _CMP_LT_OQ, _MM_CMPINT_LT)
UF_COMPARISONS(uf_vat_most, <=, _CMP_LE_OQ, _MM_CMPINT_LE)

UF_VECTOR_INLINE uf_words UF_TYPED(uf_vselect, UF_UINT)(uf_vmask on, uf_words a, uf_words b)
{
#if UF_IS_AVX512
    return (uf_words)UF_EPI(mask_mov)((uf_raw)b, on, (uf_raw)a);
#elif UF_IS_AVX2
    return (uf_words)UF_PS(blendv)((uf_reals)b, (uf_reals)a, (uf_reals)UF_MASK_FOR_WORDS(on));
#else
#ifndef __clang__
    /* `b` may come from memory that holds nothing yet. gcc would make this ((a ^ b) & on) ^ b, and
     * then take all of it to be undefined. */
    UF_OPAQUE(b, b);
#endif
    return (UF_MASK_FOR_WORDS(on) & a) | (~UF_MASK_FOR_WORDS(on) & b);
#endif
}

UF_VECTOR_INLINE uf_reals UF_TYPED(uf_vselect, UF_FLOAT)(uf_vmask on, uf_reals a, uf_reals b)
{
#if UF_IS_AVX512
    return UF_PS(mask_mov)(b, on, a);
#else
    return (uf_reals)uf_vselect(UF_UINT, on, (uf_words)a, (uf_words)b);
#endif
}
