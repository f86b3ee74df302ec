/* The C library's math functions, on an array of whole registers. */
#ifndef UFUNC_SUPPORT_LIBRARY_MATH_H
#define UFUNC_SUPPORT_LIBRARY_MATH_H

#include "vectors.h"

/* UF_LIBRARY_FUNCTION_22(f, avx2, logf, float32, 1) defines f(result, x, y, count) as logf, which
 * has 1 argument (so y is unused) and is in glibc's libmvec from version 2.22. It is called by its
 * vector ABI name, which needs no fast-math and leaves the compiler no choice of implementation. */

#define UF_ARGUMENTS_1(x, y) x
#define UF_ARGUMENTS_2(x, y) x, y

#define UF_ON_REGISTERS(function, isa)                                   \
    UF_INLINE UF_TARGET_##isa void function(uf_register_##isa result[],  \
                                            const uf_register_##isa x[], \
                                            const uf_register_##isa y[], int count)

#define UF_BY_SCALAR_CALLS(function, isa, name, type, arity)                          \
    UF_ON_REGISTERS(function, isa)                                                    \
    {                                                                                 \
        (void)y;                                                                      \
        for (size_t l = 0; l < count * sizeof *x / sizeof(UF_C(type)); l++)           \
            uf_lane(type, result, l) =                                                \
                name(UF_ARGUMENTS_##arity(uf_lane(type, x, l), uf_lane(type, y, l))); \
    }

#define UF_PREFIX_base_float32 "_ZGVbN4"
#define UF_PREFIX_avx2_float32 "_ZGVdN8"
#define UF_PREFIX_avx512_float32 "_ZGVeN16"
#define UF_PREFIX_base_float64 "_ZGVbN2"
#define UF_PREFIX_avx2_float64 "_ZGVdN4"
#define UF_PREFIX_avx512_float64 "_ZGVeN8"
#define UF_ARITY_1 "v_"
#define UF_ARITY_2 "vv_"
#define UF_LINKED_AS(isa, name, type, arity) \
    __asm__(UF_JOIN(UF_PREFIX_##isa, type) UF_ARITY_##arity #name)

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

#define UF_BY_LIBMVEC(function, isa, name, type, arity)                       \
    void UF_JOIN(function, call)(void) UF_LINKED_AS(isa, name, type, arity);  \
    UF_ON_REGISTERS(function, isa)                                            \
    {                                                                         \
        for (int p = 0; p < count; p++)                                       \
            uf_call_##isa(result + p, x + p, y + p, UF_JOIN(function, call)); \
    }

#else

#define UF_BY_LIBMVEC(function, isa, name, type, arity)                               \
    UF_TARGET_##isa __attribute__((const)) uf_register_##isa UF_JOIN(function, call)( \
        UF_ARGUMENTS_##arity(uf_register_##isa, uf_register_##isa))                   \
        UF_LINKED_AS(isa, name, type, arity);                                         \
    UF_ON_REGISTERS(function, isa)                                                    \
    {                                                                                 \
        (void)y;                                                                      \
        UF_EACH_OF(p, count)                                                          \
            result[p] = UF_JOIN(function, call)(UF_ARGUMENTS_##arity(x[p], y[p]));    \
    }

#endif

#if defined __x86_64__ && __GLIBC__ == 2
#define UF_HAS_LIBMVEC(since) (__GLIBC_MINOR__ >= (since))
#else
#define UF_HAS_LIBMVEC(since) 0
#endif

/* Version 1 stands for a function that libmvec lacks. */
#define UF_LIBRARY_FUNCTION_1 UF_BY_SCALAR_CALLS
#if UF_HAS_LIBMVEC(22)
#define UF_LIBRARY_FUNCTION_22 UF_BY_LIBMVEC
#else
#define UF_LIBRARY_FUNCTION_22 UF_BY_SCALAR_CALLS
#endif
#if UF_HAS_LIBMVEC(35)
#define UF_LIBRARY_FUNCTION_35 UF_BY_LIBMVEC
#else
#define UF_LIBRARY_FUNCTION_35 UF_BY_SCALAR_CALLS
#endif

#endif
