/* Release 0.1.0 emitted functions whose variables are arrays of UF_LANES numbers. Such sources may
 * be kept, and built again with later headers, so this folder goes on giving them their words.
 * Nothing that ufuncc emits today includes it. */
#ifndef UFUNC_SUPPORT_RELEASED_LANES_H
#define UFUNC_SUPPORT_RELEASED_LANES_H

#include "../divisor.h"

#define UF_NO_OVERLAP

/* `on ? a : b`, with both evaluated first. */
#define uf_select(on, a, b)     \
    __extension__({             \
        __auto_type uf_a = (a); \
        __auto_type uf_b = (b); \
        (on) ? uf_a : uf_b;     \
    })
#define uf_select_bits uf_select

#define uf_any(mask) uf_any_nonzero(mask, UF_LANES)

/* The sizes of the quotients of a block, from which uf_div_of_NAME finishes each lane. */
#define UF_BLOCK_DIVISION(name, type, word)                                   \
    UF_INLINE void uf_divide_##name(uf_isa isa, word sizes[], const type a[], \
                                    const uf_divisor by[], int k)             \
    {                                                                         \
        (void)isa;                                                            \
        UF_EACH_LANE(l, UF_LANES)                                             \
            sizes[l] = uf_divide_size_##name(uf_size_##name(a[l]), &by[k]);   \
    }
UF_BLOCK_DIVISION(int8, int8_t, uint8_t)
UF_BLOCK_DIVISION(uint8, uint8_t, uint8_t)
UF_BLOCK_DIVISION(int16, int16_t, uint16_t)
UF_BLOCK_DIVISION(uint16, uint16_t, uint16_t)
UF_BLOCK_DIVISION(int32, int32_t, uint32_t)
UF_BLOCK_DIVISION(uint32, uint32_t, uint32_t)
UF_BLOCK_DIVISION(int64, int64_t, uint64_t)
UF_BLOCK_DIVISION(uint64, uint64_t, uint64_t)

/* A gufunc's loop for each instruction set, or one copy for them all. */
#define UF_CORE_VARIANT(name, suffix, isa, attributes)                                            \
    static attributes int64_t name##_##suffix(char *const data[], const int64_t step[],           \
                                              int64_t count, const int64_t size[], char *scratch, \
                                              int32_t *code)                                      \
    {                                                                                             \
        return name(isa, data, step, count, size, scratch, code);                                 \
    }
#define UF_CORE_VARIANTS(name)                                                        \
    UF_CORE_VARIANT(name, base, UF_ISA_BASE, __attribute__((flatten)))                \
    UF_CORE_VARIANT(name, avx2, UF_ISA_AVX2, UF_TARGET_avx2 __attribute__((flatten))) \
    UF_CORE_VARIANT(name, avx512, UF_ISA_AVX512, UF_TARGET_avx512 __attribute__((flatten)))
#define UF_CORE_VARIANT_FOR_ALL(name)                                           \
    UF_CORE_VARIANT(name, base, UF_ISA_BASE, )                                  \
    static uf_host_core_loop name##_avx2 __attribute__((alias(#name "_base"))), \
        name##_avx512 __attribute__((alias(#name "_base")));

#endif
