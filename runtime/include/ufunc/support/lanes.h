/* What CPU loops need to work on a block of elements at once, an element to a lane. */
#ifndef UFUNC_SUPPORT_LANES_H
#define UFUNC_SUPPORT_LANES_H

#include "base.h"
#include "widths.h"

/* gcc would make a memcpy of a loop that copies lanes, and so keep them all out of registers. */
#ifndef __clang__
#pragma GCC optimize("no-tree-loop-distribute-patterns")
#endif

/* A loop that the C compiler turns into a few vector instructions. clang would unroll it first,
 * and then find no loop to vectorise; so would gcc, if the lanes are few. */
#ifdef __clang__
#define UF_EACH_LANE(l, lanes) \
    _Pragma("clang loop unroll(disable)") for (int l = 0; l < (lanes); l++)
#define UF_EACH_OF_FEW UF_EACH_LANE
#else
#define UF_EACH_LANE(l, lanes) for (int l = 0; l < (lanes); l++)
#define UF_EACH_OF_FEW(l, lanes) _Pragma("GCC unroll 1") UF_EACH_LANE(l, lanes)
#endif

/* UF_LANES / 2, and so on down to 1, each as a constant. The loop inside should be free to unroll:
 * gcc does not vectorise the smallest halves, which would then go through memory. */
#define UF_EACH_HALF(half) \
    _Pragma("GCC unroll 5") for (int half = UF_LANES / 2; half > 0; half /= 2)

UF_INLINE bool uf_any_nonzero(const int32_t codes[], int lanes)
{
    int any = 0;
    UF_EACH_LANE(l, lanes)
        any |= codes[l];
    return any != 0;
}

/* The first lane that failed, with its status in *code. */
UF_INLINE int uf_first_failed(const int32_t codes[], int32_t *code)
{
    int l = 0;
    while ((*code = codes[l]) == 0)
        l++;
    return l;
}

#ifdef __x86_64__
#define UF_TARGET_base
#define UF_TARGET_avx2 __attribute__((target("avx2,fma")))
#ifdef __clang__
#define UF_TARGET_avx512 \
    __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,fma"), min_vector_width(512)))
#else
#define UF_TARGET_avx512 \
    __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,fma,prefer-vector-width=512")))
#endif
#define UF_IF_X86(loop) loop
#else
#define UF_TARGET_base
#define UF_TARGET_avx2 __attribute__((unused))
#define UF_TARGET_avx512 __attribute__((unused))
#define UF_IF_X86(loop) NULL
#endif

/* Defines NAME_base, NAME_avx2 and NAME_avx512: the loop NAME, and all that it calls, compiled for
 * each instruction set. */
#define UF_ISA_VARIANT(name, suffix, isa)                                       \
    static UF_TARGET_##suffix __attribute__((flatten)) int64_t name##_##suffix( \
        char *const data[], const int64_t step[], int64_t count, int32_t *code) \
    {                                                                           \
        return name(isa, data, step, count, code);                              \
    }
#define UF_ISA_VARIANTS(name)               \
    UF_ISA_VARIANT(name, base, UF_ISA_BASE) \
    UF_ISA_VARIANT(name, avx2, UF_ISA_AVX2) \
    UF_ISA_VARIANT(name, avx512, UF_ISA_AVX512)

/* The same for a gufunc's loop on dense blocks, or one copy for every instruction set if it is too
 * much to inline. gcc heeds `restrict` only in the parameters of a function that is not inlined. So
 * there is one of those in between, whose operands NAME_PARAMETERS and its two kin spell out. */
#define UF_DENSE_VARIANT(name, suffix, isa, attributes)                                          \
    static attributes __attribute__((noinline))                                                  \
    int64_t name##_apart_##suffix(name##_PARAMETERS, const int64_t step[], int64_t count,        \
                                  const int64_t size[], char *__restrict scratch, int32_t *code) \
    {                                                                                            \
        return name(isa, name##_NAMES, step, count, size, scratch, code);                        \
    }                                                                                            \
    static int64_t name##_##suffix(char *const data[], const int64_t step[], int64_t count,      \
                                   const int64_t size[], char *scratch, int32_t *code)           \
    {                                                                                            \
        return name##_apart_##suffix(name##_ARGUMENTS, step, count, size, scratch, code);        \
    }
#define UF_DENSE_VARIANTS(name)                                                        \
    UF_DENSE_VARIANT(name, base, UF_ISA_BASE, __attribute__((flatten)))                \
    UF_DENSE_VARIANT(name, avx2, UF_ISA_AVX2, UF_TARGET_avx2 __attribute__((flatten))) \
    UF_DENSE_VARIANT(name, avx512, UF_ISA_AVX512, UF_TARGET_avx512 __attribute__((flatten)))
#define UF_DENSE_VARIANT_FOR_ALL(name)                                          \
    UF_DENSE_VARIANT(name, base, UF_ISA_BASE, )                                 \
    static uf_host_core_loop name##_avx2 __attribute__((alias(#name "_base"))), \
        name##_avx512 __attribute__((alias(#name "_base")));

/* The same for a uf_host_spaced_loop. */
#define UF_SPACED_VARIANT(name, suffix, isa)                                                   \
    static UF_TARGET_##suffix __attribute__((flatten))                                         \
    int64_t name##_##suffix(char *const data[], const int64_t step[], const int64_t spacing[], \
                            int64_t count, const int64_t size[], char *scratch, int32_t *code) \
    {                                                                                          \
        return name(isa, data, step, spacing, count, size, scratch, code);                     \
    }
#define UF_SPACED_VARIANTS(name)               \
    UF_SPACED_VARIANT(name, base, UF_ISA_BASE) \
    UF_SPACED_VARIANT(name, avx2, UF_ISA_AVX2) \
    UF_SPACED_VARIANT(name, avx512, UF_ISA_AVX512)

/* The one copy of a loop that is mostly scalar code. On x86-64 it needs AVX2. */
#ifdef __x86_64__
#define UF_SCALAR_VARIANT(name) UF_SPACED_VARIANT(name, avx2, UF_ISA_AVX2)
#define UF_FOR_SCALARS(name) name##_avx2
#else
#define UF_SCALAR_VARIANT(name) UF_SPACED_VARIANT(name, base, UF_ISA_BASE)
#define UF_FOR_SCALARS(name) name##_base
#endif

/* Defines NAME_totals, the uf_host_totals of each instruction set. */
#define UF_TOTALS_VARIANT(name, suffix)                                                 \
    static UF_TARGET_##suffix __attribute__((flatten)) void name##_of_rows_##suffix(    \
        void *totals, const char *rows, int64_t pitch, int64_t count, int64_t length)   \
    {                                                                                   \
        name##_row_totals(totals, rows, pitch, count, length);                          \
    }                                                                                   \
    static UF_TARGET_##suffix __attribute__((flatten)) void name##_of_columns_##suffix( \
        void *totals, const char *rows, int64_t pitch, int64_t length)                  \
    {                                                                                   \
        name##_column_totals(totals, rows, pitch, length);                              \
    }
#define UF_TOTALS_VARIANTS(name)                                             \
    UF_TOTALS_VARIANT(name, base)                                            \
    UF_TOTALS_VARIANT(name, avx2)                                            \
    UF_TOTALS_VARIANT(name, avx512)                                          \
    static const uf_host_totals name##_totals[UF_ISA_SLOTS] = {              \
        {name##_of_rows_base, name##_of_columns_base},                       \
        {UF_IF_X86(name##_of_rows_avx2), UF_IF_X86(name##_of_columns_avx2)}, \
        {UF_IF_X86(name##_of_rows_avx512), UF_IF_X86(name##_of_columns_avx512)}};

/* Defines NAME_table, the uf_fused_columns of each instruction set. */
#define UF_COLUMNS_VARIANT(name, suffix)                                               \
    static UF_TARGET_##suffix __attribute__((flatten)) void name##_##suffix(           \
        char *const data[], const int64_t step[], const int64_t pitch[], int64_t rows, \
        int64_t length)                                                                \
    {                                                                                  \
        name(data, step, pitch, rows, length);                                         \
    }
#define UF_COLUMNS_VARIANTS(name)    \
    UF_COLUMNS_VARIANT(name, base)   \
    UF_COLUMNS_VARIANT(name, avx2)   \
    UF_COLUMNS_VARIANT(name, avx512) \
    static uf_fused_columns *const name##_table[UF_ISA_SLOTS] = UF_ISA_TABLE(name);

#define UF_ISA_TABLE(name)                                            \
    {                                                                 \
        name##_base, UF_IF_X86(name##_avx2), UF_IF_X86(name##_avx512) \
    }

/* For a loop that a call can do without. Its copy for SSE2 would take the longest to compile, and
 * few machines would run it. */
#ifdef __x86_64__
#define UF_ISA_TABLE_WITHOUT_SSE2(name)  \
    {                                    \
        NULL, name##_avx2, name##_avx512 \
    }
#else
#define UF_ISA_TABLE_WITHOUT_SSE2 UF_ISA_TABLE
#endif

#endif
