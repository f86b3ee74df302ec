/* What CPU loops need to work on a block of elements at once, an element to a lane. */
#ifndef UFUNC_SUPPORT_LANES_H
#define UFUNC_SUPPORT_LANES_H

#include "base.h"

enum { UF_LANES = 32 };

/* A loop that the C compiler turns into a few vector instructions. clang would unroll it first,
 * and then find no loop to vectorise. */
#ifdef __clang__
#define UF_EACH_LANE(l, lanes) \
    _Pragma("clang loop unroll(disable)") for (int l = 0; l < (lanes); l++)
#else
#define UF_EACH_LANE(l, lanes) for (int l = 0; l < (lanes); l++)
#endif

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

/* Whether any lane of a mask is on. */
#define uf_any(mask) uf_any_nonzero(mask, UF_LANES)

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
#define UF_ISA_TABLE(name)                                            \
    {                                                                 \
        name##_base, UF_IF_X86(name##_avx2), UF_IF_X86(name##_avx512) \
    }

/* Vector math. UF_LANE_FUNCTION(expf, float, 1, 22) defines uf_expf_lanes(isa, result, x, y), which
 * has 1 argument (so y is unused) and is in glibc's libmvec from version 2.22. It is called by its
 * vector ABI name, which needs no fast-math and leaves the compiler no choice of implementation. */

#define UF_ARGUMENTS_1(x, y) x
#define UF_ARGUMENTS_2(x, y) x, y

#define UF_SCALAR_LANE_FUNCTION(name, type, arity)                                              \
    UF_INLINE void uf_##name##_lanes(uf_isa isa, type result[], const type x[], const type y[]) \
    {                                                                                           \
        (void)isa, (void)y;                                                                     \
        UF_EACH_LANE(l, UF_LANES)                                                               \
            result[l] = name(UF_ARGUMENTS_##arity(x[l], y[l]));                                 \
    }

#define UF_VECTOR_NAME_1(prefix, name) prefix "v_" name
#define UF_VECTOR_NAME_2(prefix, name) prefix "vv_" name

#define UF_VECTOR_CALLS(name, type, arity, suffix, bytes, prefix)                             \
    typedef type uf_##name##_##suffix##_vector __attribute__((vector_size(bytes)));           \
    UF_TARGET_##suffix __attribute__((const))                                                 \
    uf_##name##_##suffix##_vector uf_##name##_##suffix##_call(UF_ARGUMENTS_##arity(           \
        uf_##name##_##suffix##_vector,                                                        \
        uf_##name##_##suffix##_vector)) __asm__(UF_VECTOR_NAME_##arity(prefix, #name));       \
    static inline UF_TARGET_##suffix void uf_##name##_##suffix(type result[], const type x[], \
                                                               const type y[])                \
    {                                                                                         \
        for (size_t l = 0; l < UF_LANES; l += (bytes) / sizeof(type)) {                       \
            uf_##name##_##suffix##_vector a, b;                                               \
            memcpy(&a, x + l, bytes);                                                         \
            memcpy(&b, y + l, bytes);                                                         \
            a = uf_##name##_##suffix##_call(UF_ARGUMENTS_##arity(a, b));                      \
            memcpy(result + l, &a, bytes);                                                    \
        }                                                                                     \
    }

#define UF_VECTOR_CALLS_float(name, arity)                   \
    UF_VECTOR_CALLS(name, float, arity, base, 16, "_ZGVbN4") \
    UF_VECTOR_CALLS(name, float, arity, avx2, 32, "_ZGVdN8") \
    UF_VECTOR_CALLS(name, float, arity, avx512, 64, "_ZGVeN16")
#define UF_VECTOR_CALLS_double(name, arity)                   \
    UF_VECTOR_CALLS(name, double, arity, base, 16, "_ZGVbN2") \
    UF_VECTOR_CALLS(name, double, arity, avx2, 32, "_ZGVdN4") \
    UF_VECTOR_CALLS(name, double, arity, avx512, 64, "_ZGVeN8")

#define UF_VECTOR_LANE_FUNCTION(name, type, arity)                        \
    UF_VECTOR_CALLS_##type(name, arity) UF_INLINE void uf_##name##_lanes( \
        uf_isa isa, type result[], const type x[], const type y[])        \
    {                                                                     \
        if (isa == UF_ISA_AVX512)                                         \
            uf_##name##_avx512(result, x, y);                             \
        else if (isa == UF_ISA_AVX2)                                      \
            uf_##name##_avx2(result, x, y);                               \
        else                                                              \
            uf_##name##_base(result, x, y);                               \
    }

#if defined __x86_64__ && __GLIBC__ == 2 && __GLIBC_MINOR__ >= 22
#define UF_LANE_FUNCTION_22 UF_VECTOR_LANE_FUNCTION
#else
#define UF_LANE_FUNCTION_22 UF_SCALAR_LANE_FUNCTION
#endif
#if defined __x86_64__ && __GLIBC__ == 2 && __GLIBC_MINOR__ >= 35
#define UF_LANE_FUNCTION_35 UF_VECTOR_LANE_FUNCTION
#else
#define UF_LANE_FUNCTION_35 UF_SCALAR_LANE_FUNCTION
#endif
#define UF_LANE_FUNCTION(name, type, arity, since) UF_LANE_FUNCTION_##since(name, type, arity)

#endif
