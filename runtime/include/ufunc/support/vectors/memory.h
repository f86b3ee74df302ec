/* Loads and stores, for one size of word. They are written for unsigned words, and the other types
 * of that size take them over. None needs its address to be aligned. */

#define UF_FOR_WORDS(name) UF_TYPED(name, UF_JOIN(words, UF_WORD_BITS))
#define UF_PART_AT(at, p, stride) ((at) + (int64_t)(p)*UF_PART_LANES * (int64_t)(stride))

/* Runs of memory */

UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vload)(const char *at, int p)
{
    uf_words x;

    memcpy(&x, UF_PART_AT(at, p, UF_WORD_BYTES), sizeof x);
    return x;
}

UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vload_some)(const char *at, int p, uf_vmask on)
{
    at = UF_PART_AT(at, p, UF_WORD_BYTES);
#if UF_IS_AVX512
    return (uf_words)UF_EPI(maskz_loadu)(on, at);
#elif UF_IS_AVX2
    return (uf_words)UF_EPI(maskload)((const void *)at, (uf_raw)UF_MASK_FOR_WORDS(on));
#else
    UF_C(UF_UINT) numbers[UF_PART_LANES] = {0};
    UF_EACH_BIT(l, uf_vbits(on))
        memcpy(&numbers[l], at + (size_t)l * UF_WORD_BYTES, UF_WORD_BYTES);
    return UF_FOR_WORDS(uf_vload)((const char *)numbers, 0);
#endif
}

UF_VECTOR_INLINE void UF_FOR_WORDS(uf_vstore_some)(char *at, int p, uf_vmask on, uf_words x)
{
    at = UF_PART_AT(at, p, UF_WORD_BYTES);
#if UF_IS_AVX512
    UF_EPI(mask_storeu)(at, on, (uf_raw)x);
#elif UF_IS_AVX2
    UF_EPI(maskstore)((void *)at, (uf_raw)UF_MASK_FOR_WORDS(on), (uf_raw)x);
#else
    UF_EACH_BIT(l, uf_vbits(on))
        memcpy(at + (size_t)l * UF_WORD_BYTES, (char *)&x + (size_t)l * UF_WORD_BYTES,
               UF_WORD_BYTES);
#endif
}

/* Every nth number. clang finds the shuffles by itself. */

UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vload_every)(const char *at, int p, int64_t stride)
{
    uf_words x = {0};

    at = UF_PART_AT(at, p, stride);
#ifndef __clang__
    const char *last = at + (UF_PART_LANES - 1) * stride;
    uf_words lanes = uf_vcount(UF_UINT, 0, 1, 0);
    if (stride == -UF_WORD_BYTES)
        return __builtin_shuffle(UF_FOR_WORDS(uf_vload)(last, 0), UF_PART_LANES - 1 - lanes);
    /* The second load ends with the last lane's number, so that it reads nothing beyond. */
    if (stride == 2 * UF_WORD_BYTES)
        return __builtin_shuffle(UF_FOR_WORDS(uf_vload)(at, 0),
                                 UF_FOR_WORDS(uf_vload)(last + UF_WORD_BYTES, -1),
                                 2 * lanes + 2 * lanes / UF_PART_LANES);
#endif
    UF_EACH_OF_PART(l) {
        UF_C(UF_UINT) number;
        memcpy(&number, at + l * stride, sizeof number);
        x[l] = number;
    }
    return x;
}

UF_VECTOR_INLINE void UF_FOR_WORDS(uf_vstore_every)(char *at, int p, int64_t stride, uf_words x)
{
    at = UF_PART_AT(at, p, stride);
    UF_EACH_OF_PART(l) {
        UF_C(UF_UINT) number = x[l];
        memcpy(at + l * stride, &number, sizeof number);
    }
}

UF_VECTOR_INLINE void UF_TYPED(uf_vstore_pairs, UF_FLOAT)(char *at, int p, uf_reals even,
                                                          uf_reals odd)
{
    UF_EACH_OF(half, 2) {
        uf_words places = uf_vcount(UF_UINT, 0, 1, half);
        uf_words picks = places / 2 + places % 2 * UF_PART_LANES;
#ifdef __clang__
        uf_reals mixed;
        UF_EACH_OF_PART(l)
            mixed[l] = l % 2 ? odd[picks[l] - UF_PART_LANES] : even[picks[l]];
#else
        uf_reals mixed = __builtin_shuffle(even, odd, picks);
#endif
        memcpy(UF_PART_AT(at, 2 * p + half, UF_WORD_BYTES), &mixed, sizeof mixed);
    }
}

/* Gathers and scatters. `unit` is 1, or the size of the numbers. */

#define UF_INDEXED(at, index_type, index, l, unit) \
    ((uintptr_t)(at) + (uintptr_t)(UF_C(index_type))(index)[l] * (uintptr_t)(unit))

/* `vector` is what holds the numbers, and `memory` their type where they lie. */
#define UF_GATHER_BY_LANES(vector, memory, index_type)                                      \
    vector x = {0};                                                                         \
    UF_EACH_BIT(l, uf_vbits(on)) {                                                          \
        UF_C(memory) number;                                                                \
        memcpy(&number, (void *)UF_INDEXED(at, index_type, index, l, unit), sizeof number); \
        x[l] = number;                                                                      \
    }                                                                                       \
    return x

#define UF_SCATTER(name, memory, index_type)                                                    \
    UF_VECTOR_INLINE void name(char *at, UF_KEPT_IN(index_type) index, int unit, uf_vmask on,   \
                               uf_words x)                                                      \
    {                                                                                           \
        UF_EACH_BIT(l, uf_vbits(on)) {                                                          \
            UF_C(memory) number = (UF_C(memory))x[l];                                           \
            memcpy((void *)UF_INDEXED(at, index_type, index, l, unit), &number, sizeof number); \
        }                                                                                       \
    }

#undef UF_GATHER_BY_int32
#undef UF_GATHER_BY_int64
#undef UF_GATHER
#if UF_IS_AVX512
#if UF_IS_HALF
#define UF_GATHER_BY_int32(unit) \
    _mm256_mmask_i32gather_epi32((uf_raw){0}, on, (__m256i)index, at, unit)
#define UF_GATHER_BY_int64(unit) \
    _mm512_mask_i64gather_epi32((uf_raw){0}, on, (__m512i)index, at, unit)
#elif UF_WORD_BITS == 32
#define UF_GATHER_BY_int32(unit) \
    _mm512_mask_i32gather_epi32((uf_raw){0}, on, (__m512i)index, at, unit)
#else
#define UF_GATHER_BY_int32(unit) \
    _mm512_mask_i32gather_epi64((uf_raw){0}, on, (__m256i)index, at, unit)
#define UF_GATHER_BY_int64(unit) \
    _mm512_mask_i64gather_epi64((uf_raw){0}, on, (__m512i)index, at, unit)
#endif
#elif UF_IS_AVX2
#define UF_AVX2_GATHER(function, indices, unit) \
    function((uf_raw){0}, (const void *)at, (indices)index, (uf_raw)UF_MASK_FOR_WORDS(on), unit)
#if UF_IS_HALF
#define UF_GATHER_BY_int32(unit) UF_AVX2_GATHER(_mm_mask_i32gather_epi32, __m128i, unit)
#define UF_GATHER_BY_int64(unit) UF_AVX2_GATHER(_mm256_mask_i64gather_epi32, __m256i, unit)
#elif UF_WORD_BITS == 32
#define UF_GATHER_BY_int32(unit) UF_AVX2_GATHER(_mm256_mask_i32gather_epi32, __m256i, unit)
#else
#define UF_GATHER_BY_int32(unit) UF_AVX2_GATHER(_mm256_mask_i32gather_epi64, __m128i, unit)
#define UF_GATHER_BY_int64(unit) UF_AVX2_GATHER(_mm256_mask_i64gather_epi64, __m256i, unit)
#endif
#endif

#if UF_IS_AVX2 && (UF_IS_HALF || UF_WORD_BITS == 64)
/* Four plain loads take less than one gather, where the mask is known to have every lane on. */
#define UF_GATHER(index_type)                                                                     \
    if (__builtin_constant_p(on[0] & on[1] & on[2] & on[3]) && (on[0] & on[1] & on[2] & on[3])) { \
        UF_C(UF_UINT) numbers[4];                                                                 \
        _Pragma("GCC unroll 4") for (int l = 0; l < 4; l++) memcpy(                               \
            &numbers[l], (void *)UF_INDEXED(at, index_type, index, l, unit), sizeof *numbers);    \
        return (uf_words){numbers[0], numbers[1], numbers[2], numbers[3]};                        \
    }                                                                                             \
    if (unit == 1)                                                                                \
        return (uf_words)UF_GATHER_BY_##index_type(1);                                            \
    return (uf_words)UF_GATHER_BY_##index_type(UF_WORD_BYTES)
#elif UF_IS_AVX
#define UF_GATHER(index_type)                          \
    if (unit == 1)                                     \
        return (uf_words)UF_GATHER_BY_##index_type(1); \
    return (uf_words)UF_GATHER_BY_##index_type(UF_WORD_BYTES)
#else
#define UF_GATHER(index_type) UF_GATHER_BY_LANES(uf_words, UF_UINT, index_type)
#endif

#define UF_INDEXED_WORDS(index_type)                                         \
    UF_VECTOR_INLINE uf_words UF_FOR_WORDS(uf_vgather_##index_type)(         \
        const char *at, UF_KEPT_IN(index_type) index, int unit, uf_vmask on) \
    {                                                                        \
        UF_GATHER(index_type);                                               \
    }                                                                        \
    UF_SCATTER(UF_FOR_WORDS(uf_vscatter_##index_type), UF_UINT, index_type)

UF_INDEXED_WORDS(int32)
#if UF_VECTOR_BITS == 64
UF_INDEXED_WORDS(int64)
#endif

#include "tables.h"

/* The three types of this size */

#define UF_INDEXED_AS_WORDS(type, index_type)                                                \
    UF_VECTOR_INLINE UF_KEPT_IN(type) UF_TWICE_TYPED(uf_vgather, type, index_type)(          \
        const char *at, UF_KEPT_IN(index_type) index, int unit, uf_vmask on)                 \
    {                                                                                        \
        return (UF_KEPT_IN(type))UF_FOR_WORDS(uf_vgather_##index_type)(at, index, unit, on); \
    }                                                                                        \
    UF_VECTOR_INLINE void UF_TWICE_TYPED(uf_vscatter, type, index_type)(                     \
        char *at, UF_KEPT_IN(index_type) index, int unit, uf_vmask on, UF_KEPT_IN(type) x)   \
    {                                                                                        \
        UF_FOR_WORDS(uf_vscatter_##index_type)(at, index, unit, on, (uf_words)x);            \
    }

#undef UF_IF_WIDE
#if UF_VECTOR_BITS == 64
#define UF_IF_WIDE(...) __VA_ARGS__
#else
#define UF_IF_WIDE(...)
#endif

/* A whole vector is moved as its own type, so that the compiler can keep a local in registers. */
#define UF_MEMORY_AS_WORDS(type)                                                                  \
    typedef UF_KEPT_IN(type) UF_TYPED(uf_unaligned, type) __attribute__((aligned(1), may_alias)); \
    UF_VECTOR_INLINE UF_KEPT_IN(type) UF_TYPED(uf_vload, type)(const char *at, int p)             \
    {                                                                                             \
        return ((const UF_TYPED(uf_unaligned, type) *)at)[p];                                     \
    }                                                                                             \
    UF_VECTOR_INLINE void UF_TYPED(uf_vstore, type)(char *at, int p, UF_KEPT_IN(type) x)          \
    {                                                                                             \
        ((UF_TYPED(uf_unaligned, type) *)at)[p] = x;                                              \
    }                                                                                             \
    UF_VECTOR_INLINE UF_KEPT_IN(type)                                                             \
        UF_TYPED(uf_vload_some, type)(const char *at, int p, uf_vmask on)                         \
    {                                                                                             \
        return (UF_KEPT_IN(type))UF_FOR_WORDS(uf_vload_some)(at, p, on);                          \
    }                                                                                             \
    UF_VECTOR_INLINE void UF_TYPED(uf_vstore_some, type)(char *at, int p, uf_vmask on,            \
                                                         UF_KEPT_IN(type) x)                      \
    {                                                                                             \
        UF_FOR_WORDS(uf_vstore_some)(at, p, on, (uf_words)x);                                     \
    }                                                                                             \
    UF_VECTOR_INLINE UF_KEPT_IN(type)                                                             \
        UF_TYPED(uf_vload_every, type)(const char *at, int p, int64_t stride)                     \
    {                                                                                             \
        return (UF_KEPT_IN(type))UF_FOR_WORDS(uf_vload_every)(at, p, stride);                     \
    }                                                                                             \
    UF_VECTOR_INLINE void UF_TYPED(uf_vstore_every, type)(char *at, int p, int64_t stride,        \
                                                          UF_KEPT_IN(type) x)                     \
    {                                                                                             \
        UF_FOR_WORDS(uf_vstore_every)(at, p, stride, (uf_words)x);                                \
    }                                                                                             \
    UF_VECTOR_INLINE UF_KEPT_IN(type)                                                             \
        UF_TYPED(uf_vlook_up, type)(const char *table, int length, uf_words index, uf_vmask on)   \
    {                                                                                             \
        return (UF_KEPT_IN(type))UF_FOR_WORDS(uf_vlook_up)(table, length, index, on);             \
    }                                                                                             \
    UF_INDEXED_AS_WORDS(type, int32)                                                              \
    UF_IF_WIDE(UF_INDEXED_AS_WORDS(type, int64))

UF_MEMORY_AS_WORDS(UF_INT)
UF_MEMORY_AS_WORDS(UF_UINT)
UF_MEMORY_AS_WORDS(UF_FLOAT)

#if UF_WORD_BITS == 32
#include "narrow.h"
#endif
