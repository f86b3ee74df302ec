/* Integer division by a number that is the same for many elements, as a multiplication by its
 * reciprocal. Sizes are divided, and signs are seen to afterwards. The results are those of
 * arith.h: by zero they are 0, and MIN / -1 wraps. */
#ifndef UFUNC_SUPPORT_DIVISOR_H
#define UFUNC_SUPPORT_DIVISOR_H

#include "lanes.h"

/* For a size n of so many bits, the quotient is (n * reciprocal + increment) >> bits >> shift. */
typedef struct uf_divisor {
    uint64_t value, reciprocal, increment;
    int shift;
    int8_t negative, nonzero; /* -1 if it is so, else 0 */
} uf_divisor;

/* The reciprocal is rounded up where that is near enough. If not, rounding down is, provided that
 * the dividend is taken as one more (Robison, 2005). */
UF_OUTLINE uf_divisor uf_make_divisor(uint64_t value, bool is_signed, int bits)
{
    bool is_negative = is_signed && (int64_t)value < 0;
    uint64_t size = is_negative ? 0 - value : value;
    uf_divisor d = {.value = value, .negative = is_negative ? -1 : 0, .nonzero = size ? -1 : 0};

    if (size == 0 || size > UINT64_MAX >> (64 - bits))
        return d;
    d.shift = 63 - __builtin_clzll(size);
    uint64_t power = (uint64_t)1 << d.shift;
    __uint128_t scaled = (__uint128_t)power << bits;
    uint64_t down = (uint64_t)((scaled - 1) / size);
    bool rounds_up = size != power && (__uint128_t)(down + 1) * size - scaled <= power;
    d.reciprocal = down + rounds_up;
    d.increment = rounds_up ? 0 : down;
    return d;
}

#ifdef __x86_64__

/* A block of sizes, in vectors of so many bytes. C has no way to ask for these two products: the
 * top half of 16 by 16 bits, and all of 32 by 32 from the low halves of 64. */
#define UF_PRODUCT(instruction, a, b)                                                    \
    __extension__({                                                                      \
        __auto_type uf_product = (a);                                                    \
        __asm__(instruction " %2, %1, %0" : "=v"(uf_product) : "v"(uf_product), "v"(b)); \
        uf_product;                                                                      \
    })

#define UF_VECTOR_DIVISION(isa, bytes, bits, word, ...)                                        \
    static inline UF_TARGET_##isa void uf_divide_##bits##_##isa(uint##bits##_t sizes[],        \
                                                                const uf_divisor *d)           \
    {                                                                                          \
        typedef word vector __attribute__((vector_size(bytes)));                               \
        const vector m = (vector){0} + (word)d->reciprocal,                                    \
                     more = (vector){0} + (word)d->increment;                                  \
        const int shift = d->shift;                                                            \
        _Pragma("GCC unroll 8") for (size_t l = 0; l < UF_LANES; l += (bytes) / sizeof *sizes) \
        {                                                                                      \
            vector n;                                                                          \
            memcpy(&n, sizes + l, bytes);                                                      \
            __VA_ARGS__;                                                                       \
            memcpy(sizes + l, &n, bytes);                                                      \
        }                                                                                      \
    }

/* Sizes of 8 and 32 bits go in pairs, in words that hold their products. */
#define UF_VECTOR_DIVISIONS(isa, bytes)                                                            \
    UF_VECTOR_DIVISION(isa, 32, 8, uint16_t,                                                       \
                       n = ((n & 0xff) * m + more) >> (8 + shift) |                                \
                           (((n >> 8) * m + more) >> shift & 0xff00))                              \
    UF_VECTOR_DIVISION(isa, bytes, 16, uint16_t,                                                   \
                       n = (UF_PRODUCT("vpmulhuw", n, m) - (vector)(n * m > ~more)) >> shift)      \
    UF_VECTOR_DIVISION(                                                                            \
        isa, bytes, 32, uint64_t,                                                                  \
        n = (UF_PRODUCT("vpmuludq", n, m) + more) >> (32 + shift) |                                \
            ((UF_PRODUCT("vpmuludq", n >> 32, m) + more) >> shift & ~(uint64_t)UINT32_MAX))        \
    UF_VECTOR_DIVISION(                                                                            \
        isa, bytes, 64, uint64_t, vector low = UF_PRODUCT("vpmuludq", n, m) + (more & UINT32_MAX); \
        vector left = UF_PRODUCT("vpmuludq", n >> 32, m) + (more >> 32) + (low >> 32);             \
        vector right = UF_PRODUCT("vpmuludq", n, m >> 32) + (left & UINT32_MAX);                   \
        n = (UF_PRODUCT("vpmuludq", n >> 32, m >> 32) + (left >> 32) + (right >> 32)) >> shift)
UF_VECTOR_DIVISIONS(avx2, 32)
UF_VECTOR_DIVISIONS(avx512, 64)

#define UF_DIVIDE_IN_VECTORS(isa, bits, sizes, d)                         \
    ((isa) == UF_ISA_AVX512 ? (uf_divide_##bits##_avx512(sizes, d), true) \
     : (isa) == UF_ISA_AVX2 ? (uf_divide_##bits##_avx2(sizes, d), true)   \
                            : false)
#else
#define UF_DIVIDE_IN_VECTORS(isa, bits, sizes, d) ((void)(isa), false)
#endif

/* What generated code calls, for a dividend `a` of one dtype and the divisor by[k]. Results have
 * the type that C promotes `a` to.
 *
 * uf_divide_NAME gives the sizes of the quotients of a block, from which uf_div_of_NAME and
 * uf_mod_of_NAME finish a lane. uf_div_by_NAME and uf_mod_by_NAME do it all, for one element. */
#define UF_DIVISION_BY(name, type, is_signed, bits, word, promoted, wide)                        \
    UF_INLINE word uf_size_##name(type a)                                                        \
    {                                                                                            \
        word sign = (is_signed) ? (word)(a >> (bits - 1)) : 0;                                   \
        return (is_signed) && bits < 64 ? (word)__builtin_llabs((long long)a)                    \
                                        : (word)((a ^ sign) - sign);                             \
    }                                                                                            \
    UF_INLINE word uf_divide_size_##name(word n, const uf_divisor *d)                            \
    {                                                                                            \
        return (word)(((wide)n * (word)d->reciprocal + (word)d->increment) >> bits) >> d->shift; \
    }                                                                                            \
    UF_INLINE void uf_divide_##name(uf_isa isa, word sizes[], const type a[],                    \
                                    const uf_divisor by[], int k)                                \
    {                                                                                            \
        UF_EACH_LANE(l, UF_LANES)                                                                \
            sizes[l] = uf_size_##name(a[l]);                                                     \
        if (!UF_DIVIDE_IN_VECTORS(isa, bits, sizes, &by[k]))                                     \
            UF_EACH_LANE(l, UF_LANES)                                                            \
                sizes[l] = uf_divide_size_##name(sizes[l], &by[k]);                              \
    }                                                                                            \
    UF_INLINE promoted uf_div_of_##name(type a, word size, const uf_divisor by[], int k)         \
    {                                                                                            \
        int##bits##_t sign = ((is_signed) ? a >> (bits - 1) : 0) ^ by[k].negative;               \
        return (promoted)((size ^ sign) - sign);                                                 \
    }                                                                                            \
    UF_INLINE promoted uf_mod_of_##name(type a, word size, const uf_divisor by[], int k)         \
    {                                                                                            \
        word multiple = 1U * (word)uf_div_of_##name(a, size, by, k) * (word)by[k].value;         \
        return (type)((a - multiple) & (word)by[k].nonzero);                                     \
    }                                                                                            \
    UF_INLINE promoted uf_div_by_##name(type a, const uf_divisor by[], int k)                    \
    {                                                                                            \
        return uf_div_of_##name(a, uf_divide_size_##name(uf_size_##name(a), &by[k]), by, k);     \
    }                                                                                            \
    UF_INLINE promoted uf_mod_by_##name(type a, const uf_divisor by[], int k)                    \
    {                                                                                            \
        return uf_mod_of_##name(a, uf_divide_size_##name(uf_size_##name(a), &by[k]), by, k);     \
    }
UF_DIVISION_BY(int8, int8_t, true, 8, uint8_t, int, uint32_t)
UF_DIVISION_BY(uint8, uint8_t, false, 8, uint8_t, int, uint32_t)
UF_DIVISION_BY(int16, int16_t, true, 16, uint16_t, int, uint32_t)
UF_DIVISION_BY(uint16, uint16_t, false, 16, uint16_t, int, uint32_t)
UF_DIVISION_BY(int32, int32_t, true, 32, uint32_t, int32_t, uint64_t)
UF_DIVISION_BY(uint32, uint32_t, false, 32, uint32_t, uint32_t, uint64_t)
UF_DIVISION_BY(int64, int64_t, true, 64, uint64_t, int64_t, __uint128_t)
UF_DIVISION_BY(uint64, uint64_t, false, 64, uint64_t, uint64_t, __uint128_t)

#endif
