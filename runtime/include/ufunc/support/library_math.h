/* The C library's math functions on a block of lanes. */
#ifndef UFUNC_SUPPORT_LIBRARY_MATH_H
#define UFUNC_SUPPORT_LIBRARY_MATH_H

#include "lanes.h"

/* UF_LIBRARY_FUNCTION_22(logf, float, 1) defines uf_logf_library(isa, result, x, y), which has 1
 * argument (so y is unused) and is in glibc's libmvec from version 2.22. It is called by its
 * vector ABI name, which needs no fast-math and leaves the compiler no choice of implementation. */

#define UF_ARGUMENTS_1(x, y) x
#define UF_ARGUMENTS_2(x, y) x, y

#define UF_SCALAR_LANE_FUNCTION(name, type, arity)                                                \
    UF_INLINE void uf_##name##_library(uf_isa isa, type result[], const type x[], const type y[]) \
    {                                                                                             \
        (void)isa, (void)y;                                                                       \
        UF_EACH_LANE(l, UF_LANES)                                                                 \
            result[l] = name(UF_ARGUMENTS_##arity(x[l], y[l]));                                   \
    }

#define UF_VECTOR_NAME_1(prefix, name) prefix "v_" name
#define UF_VECTOR_NAME_2(prefix, name) prefix "vv_" name

#if defined __clang__ && defined __x86_64__

/* clang passes wide vectors on the stack unless the whole file is built for AVX, whatever a
 * function's own target. So the arguments are put in their registers by hand. */
#define UF_VECTOR_CALLER(suffix, move, reg, after)                                             \
    static __attribute__((naked, unused)) void uf_call_##suffix(                               \
        void *result, const void *x, const void *y, void function(void))                       \
    {                                                                                          \
        __asm__("push %rdi;" move " (%rsi), %" reg "0;" move " (%rdx), %" reg "1; call *%rcx;" \
                "pop %rdi;" move " %" reg "0, (%rdi);" after "ret");                           \
    }
UF_VECTOR_CALLER(base, "movups", "xmm", "")
UF_VECTOR_CALLER(avx2, "vmovups", "ymm", "vzeroupper;")
UF_VECTOR_CALLER(avx512, "vmovups", "zmm", "vzeroupper;")

#define UF_VECTOR_CALLS(name, type, arity, suffix, bytes, prefix)                          \
    void uf_##name##_##suffix##_call(void) __asm__(UF_VECTOR_NAME_##arity(prefix, #name)); \
    static inline void uf_##name##_##suffix(type result[], const type x[], const type y[]) \
    {                                                                                      \
        for (size_t l = 0; l < UF_LANES; l += (bytes) / sizeof(type))                      \
            uf_call_##suffix(result + l, x + l, y + l, uf_##name##_##suffix##_call);       \
    }

#else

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

#endif

#define UF_VECTOR_CALLS_float(name, arity)                   \
    UF_VECTOR_CALLS(name, float, arity, base, 16, "_ZGVbN4") \
    UF_VECTOR_CALLS(name, float, arity, avx2, 32, "_ZGVdN8") \
    UF_VECTOR_CALLS(name, float, arity, avx512, 64, "_ZGVeN16")
#define UF_VECTOR_CALLS_double(name, arity)                   \
    UF_VECTOR_CALLS(name, double, arity, base, 16, "_ZGVbN2") \
    UF_VECTOR_CALLS(name, double, arity, avx2, 32, "_ZGVdN4") \
    UF_VECTOR_CALLS(name, double, arity, avx512, 64, "_ZGVeN8")

#define UF_VECTOR_LANE_FUNCTION(name, type, arity)                          \
    UF_VECTOR_CALLS_##type(name, arity) UF_INLINE void uf_##name##_library( \
        uf_isa isa, type result[], const type x[], const type y[])          \
    {                                                                       \
        if (isa == UF_ISA_AVX512)                                           \
            uf_##name##_avx512(result, x, y);                               \
        else if (isa == UF_ISA_AVX2)                                        \
            uf_##name##_avx2(result, x, y);                                 \
        else                                                                \
            uf_##name##_base(result, x, y);                                 \
    }

#if defined __x86_64__ && __GLIBC__ == 2
#define UF_HAS_LIBMVEC(since) (__GLIBC_MINOR__ >= (since))
#else
#define UF_HAS_LIBMVEC(since) 0
#endif

/* Version 1 stands for a function that libmvec lacks. */
#define UF_LIBRARY_FUNCTION_1 UF_SCALAR_LANE_FUNCTION
#if UF_HAS_LIBMVEC(22)
#define UF_LIBRARY_FUNCTION_22 UF_VECTOR_LANE_FUNCTION
#else
#define UF_LIBRARY_FUNCTION_22 UF_SCALAR_LANE_FUNCTION
#endif
#if UF_HAS_LIBMVEC(35)
#define UF_LIBRARY_FUNCTION_35 UF_VECTOR_LANE_FUNCTION
#else
#define UF_LIBRARY_FUNCTION_35 UF_SCALAR_LANE_FUNCTION
#endif

#endif
