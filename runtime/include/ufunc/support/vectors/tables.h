/* uf_vlook_up: a short table is loaded into whole registers, and shuffles pick from those. Several
 * shuffles still take less than one gather. */

/* The longest table for which they do: four groups of registers. */
#define UF_SHUFFLED_BYTES (4 * (UF_IS_AVX512 ? 2 : 1) * UF_REGISTER_BYTES)

#if UF_IS_AVX

#if UF_IS_HALF /* which comes first, and once for each instruction set */
/* Register `k` of a table, with zeros beyond its end. */
UF_VECTOR_INLINE uf_whole_register UF_JOIN(uf_table_register, UF_VECTOR_ISA)(const char *table,
                                                                             int bytes, int k)
{
    int words = (bytes - k * UF_REGISTER_BYTES) / 4;
    uf_whole_register whole = {0};

    if (words <= 0)
        return whole;
    table += (size_t)k * UF_REGISTER_BYTES;
    if (words >= UF_REGISTER_BYTES / 4) {
        memcpy(&whole, table, sizeof whole);
        return whole;
    }
#if UF_IS_AVX512
    return _mm512_maskz_loadu_epi32((__mmask16)((1 << words) - 1), table);
#else
    __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    return _mm256_maskload_epi32((const void *)table,
                                 _mm256_cmpgt_epi32(_mm256_set1_epi32(words), lanes));
#endif
}
#endif

/* What each index picks from group `k` of the table's registers: two with AVX-512, and else one. */
UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vpick)(const char *table, int bytes, int k,
                                                 uf_words index)
{
#define UF_TABLE_REGISTER(k) UF_JOIN(uf_table_register, UF_VECTOR_ISA)(table, bytes, k)
#if UF_IS_HALF
    uf_whole_register picks = uf_joined(index, index), picked;
#else
    uf_whole_register picks = (uf_whole_register)index, picked;
#endif

#if UF_IS_AVX512 && UF_WORD_BITS == 32
    picked =
        _mm512_permutex2var_epi32(UF_TABLE_REGISTER(2 * k), picks, UF_TABLE_REGISTER(2 * k + 1));
#elif UF_IS_AVX512
    picked =
        _mm512_permutex2var_epi64(UF_TABLE_REGISTER(2 * k), picks, UF_TABLE_REGISTER(2 * k + 1));
#else
#if UF_WORD_BITS == 64 /* AVX2 picks only 32 bits at a time */
    picks = _mm256_shuffle_epi32((__m256i)(index * 2), _MM_SHUFFLE(2, 2, 0, 0)) | 1LL << 32;
#endif
    picked = _mm256_permutevar8x32_epi32(UF_TABLE_REGISTER(k), picks);
#endif

#if UF_IS_HALF
    return (uf_words)uf_half(picked, 0);
#else
    return (uf_words)picked;
#endif
}

#endif

UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vlook_up)(const char *table, int length, uf_words index,
                                                    uf_vmask on)
{
#if UF_IS_AVX
    enum { GROUP = (UF_IS_AVX512 ? 2 : 1) * UF_REGISTER_BYTES / UF_WORD_BYTES };

    if (length * UF_WORD_BYTES <= UF_SHUFFLED_BYTES) {
        uf_words x = UF_FOR_WORDS(uf_vpick)(table, length * UF_WORD_BYTES, 0, index);
        UF_EACH_OF(k, (length - 1) / GROUP) {
            uf_vmask is_beyond = uf_vless(UF_INT, uf_vsplat(UF_UINT, (k + 1) * GROUP - 1), index);
            x = uf_vselect(UF_UINT, is_beyond,
                           UF_FOR_WORDS(uf_vpick)(table, length * UF_WORD_BYTES, k + 1, index), x);
        }
        return x;
    }
#endif
    (void)length;
    return UF_FOR_WORDS(UF_JOIN(uf_vgather, UF_INT))(table, index, UF_WORD_BYTES, on);
}
