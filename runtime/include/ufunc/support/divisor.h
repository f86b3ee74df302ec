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
UF_INLINE uf_divisor uf_divisor_for(uint64_t value, bool is_signed, int bits)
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

UF_OUTLINE uf_divisor uf_make_divisor(uint64_t value, bool is_signed, int bits)
{
    return uf_divisor_for(value, is_signed, bits);
}

/* uf_div_by_NAME and uf_mod_by_NAME divide one number `a` of that dtype by the divisor by[k].
 * Results have the type that C promotes `a` to. vectors/integers.h has the same for vectors. */
#define UF_DIVISION_BY(name, type, is_signed, bits, word, promoted, wide)                          \
    UF_INLINE word uf_size_##name(type a)                                                          \
    {                                                                                              \
        word sign = (is_signed) ? (word)(a >> (bits - 1)) : 0;                                     \
        return (is_signed) && bits < 64 ? (word)__builtin_llabs((long long)a)                      \
                                        : (word)((a ^ sign) - sign);                               \
    }                                                                                              \
    UF_INLINE word uf_divide_size_##name(word n, const uf_divisor *d)                              \
    {                                                                                              \
        wide product = (wide)n * (word)d->reciprocal + (word)d->increment;                         \
        if ((is_signed) && (bits) == 16) /* one more fits, and gives the top of a plain product */ \
            product = (wide)(word)(n + (d->increment != 0)) * (word)d->reciprocal;                 \
        if ((bits) == 8)                                                                           \
            return (word)((uint16_t)product >> (8 + (d->shift & 7)));                              \
        return (word)(product >> bits) >> (d->shift & (bits - 1));                                 \
    }                                                                                              \
    UF_INLINE promoted uf_div_of_##name(type a, word size, const uf_divisor by[], int k)           \
    {                                                                                              \
        int##bits##_t sign = ((is_signed) ? a >> (bits - 1) : 0) ^ by[k].negative;                 \
        return (promoted)((size ^ sign) - sign);                                                   \
    }                                                                                              \
    UF_INLINE promoted uf_mod_of_##name(type a, word size, const uf_divisor by[], int k)           \
    {                                                                                              \
        word multiple = 1U * (word)uf_div_of_##name(a, size, by, k) * (word)by[k].value;           \
        return (type)((a - multiple) & (word)by[k].nonzero);                                       \
    }                                                                                              \
    UF_INLINE promoted uf_div_by_##name(type a, const uf_divisor by[], int k)                      \
    {                                                                                              \
        return uf_div_of_##name(a, uf_divide_size_##name(uf_size_##name(a), &by[k]), by, k);       \
    }                                                                                              \
    UF_INLINE promoted uf_mod_by_##name(type a, const uf_divisor by[], int k)                      \
    {                                                                                              \
        return uf_mod_of_##name(a, uf_divide_size_##name(uf_size_##name(a), &by[k]), by, k);       \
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
