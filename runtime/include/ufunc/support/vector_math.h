/* The long math functions on vectors: ours or the C library's, whichever is faster. */
#ifndef UFUNC_SUPPORT_VECTOR_MATH_H
#define UFUNC_SUPPORT_VECTOR_MATH_H

#include "library_math.h"

/* Our functions depend on the order of their operations, which no --fp mode may change. clang keeps
 * that with each operation. gcc keeps it with a function, which it then must not inline. */
#if defined UF_FP_FAST && defined __clang__
#pragma clang fp reassociate(off)
#include "inline_math.h"
#pragma clang fp reassociate(on)
#define UF_AS_WRITTEN
#elif defined UF_FP_FAST
#pragma GCC push_options
#pragma GCC optimize("no-unsafe-math-optimizations")
#include "inline_math.h"
#pragma GCC pop_options
#define UF_AS_WRITTEN __attribute__((optimize("no-unsafe-math-optimizations")))
#else
#include "inline_math.h"
#define UF_AS_WRITTEN
#endif

#if !defined __OPTIMIZE__ || (defined UF_FP_FAST && !defined __clang__)
#define UF_MAY_INLINE_MATH false
#else
#define UF_MAY_INLINE_MATH true
#endif

/* Our own version is FASTER than libmvec's, or so only on vectors that are NARROW, or a SPARE for
 * where there is no libmvec, or there is NONE. To compare the two, define UF_PREFER_OWN_MATH as 0
 * or 1. */
#ifdef UF_PREFER_OWN_MATH
#define UF_PREFERS_FASTER(isa, since) UF_PREFER_OWN_MATH
#define UF_PREFERS_SPARE(isa, since) UF_PREFER_OWN_MATH
#define UF_PREFERS_NARROW(isa, since) UF_PREFER_OWN_MATH
#else
#define UF_PREFERS_NARROW(isa, since) (UF_BYTES_OF_##isa < 64 || !UF_HAS_LIBMVEC(since))
#define UF_PREFERS_FASTER(isa, since) true
#define UF_PREFERS_SPARE(isa, since) !UF_HAS_LIBMVEC(since)
#endif

/* Ours need a fused multiply-add, which SSE2 lacks. */
#ifdef __x86_64__
#define UF_WITH_FMA_base(...)
#else
#define UF_WITH_FMA_base(...) __VA_ARGS__
#endif
#define UF_WITH_FMA_avx2(...) __VA_ARGS__
#define UF_WITH_FMA_avx512(...) __VA_ARGS__

#define UF_TRY_OWN(own, isa, name, type, arity, since)                                   \
    UF_WITH_FMA_##isa(if (UF_PREFERS_##own(isa, since)) {                                \
        UF_NATIVE(uf_own_##name, isa, type)                                              \
        ((void *)result, UF_ARGUMENTS_##arity((const void *)x, (const void *)y), count); \
        return;                                                                          \
    })
#define UF_TRY_FASTER UF_TRY_OWN
#define UF_TRY_NARROW UF_TRY_OWN
#define UF_TRY_SPARE UF_TRY_OWN
#define UF_TRY_NONE(own, isa, name, type, arity, since)

/* Defines function(result, x, y, count) on whole registers, where `result` overlaps no argument. */
#define UF_REGISTER_FUNCTION(function, isa, name, type, arity, since, own)                        \
    UF_LIBRARY_FUNCTION_##since(UF_JOIN(function, library), isa, name, type, arity) UF_AS_WRITTEN \
    UF_ON_REGISTERS(UF_JOIN(function, usual), isa)                                                \
    {                                                                                             \
        UF_TRY_##own(own, isa, name, type, arity, since)                                          \
            UF_JOIN(function, library)(result, x, y, count);                                      \
    }                                                                                             \
    UF_AROUND_##arity(function, isa, name, type)

#define UF_AROUND_1(function, isa, name, type)         \
    UF_AS_WRITTEN UF_ON_REGISTERS(function, isa)       \
    {                                                  \
        UF_JOIN(function, usual)(result, x, y, count); \
    }

/* Of the functions of two arguments, pow gets its special cases from math/powers.h. */
#define UF_POWER_STEP(step, isa, type, into, ...) \
    UF_NATIVE(step, isa, type)((void *)(into), (const void *)x, (const void *)y, __VA_ARGS__)
#define UF_AROUND_2(function, isa, name, type)                                                \
    UF_OUTLINE UF_AS_WRITTEN UF_TARGET_##isa void UF_JOIN(function, special)(                 \
        uf_register_##isa result[], const uf_register_##isa x[], const uf_register_##isa y[], \
        int count)                                                                            \
    {                                                                                         \
        uf_register_##isa bases[UF_MOST_PARTS];                                               \
        if (UF_POWER_STEP(uf_try_one_power, isa, type, result, count))                        \
            return;                                                                           \
        int cases = UF_POWER_STEP(uf_start_power, isa, type, bases, count);                   \
        if (cases & UF_HAS_LONG_POWERS)                                                       \
            UF_JOIN(function, usual)(result, bases, y, count);                                \
        if (cases != UF_HAS_LONG_POWERS)                                                      \
            UF_POWER_STEP(uf_finish_power, isa, type, result, count, cases);                  \
    }                                                                                         \
    UF_AS_WRITTEN UF_ON_REGISTERS(function, isa)                                              \
    {                                                                                         \
        if (#name[0] == 'p' && UF_NATIVE(uf_may_be_special_power, isa,                        \
                                         type)((const void *)x, (const void *)y, count))      \
            UF_JOIN(function, special)(result, x, y, count);                                  \
        else                                                                                  \
            UF_JOIN(function, usual)(result, x, y, count);                                    \
    }

#define UF_EXPANDED_REGISTER_FUNCTION(...) UF_REGISTER_FUNCTION(__VA_ARGS__)

/* UF_VECTOR_MATH(logf, float32, 1, 22, FASTER) lets this copy of the code call
 * uf_vmath(logf, result, x, y) on arrays of parts. uf_vshared_math gives the same results and is
 * never inlined, which bounds the time to compile many calls. */
#define UF_VECTOR_MATH(name, type, arity, since, own)                                        \
    UF_EXPANDED_REGISTER_FUNCTION(UF_COPY(uf_##name##_registers), UF_VECTOR_ISA, name, type, \
                                  arity, since, own)                                         \
    UF_AS_WRITTEN UF_VECTOR_INLINE void UF_COPY(uf_##name##_inlined)(                        \
        uf_v##type result[], const uf_v##type x[], const uf_v##type y[])                     \
    {                                                                                        \
        uf_whole_register a[UF_MOST_PARTS], b[UF_MOST_PARTS], c[UF_MOST_PARTS];              \
        int parts = UF_PARTS * UF_BITS_WITH_##type(UF_VECTOR_BITS) / UF_VECTOR_BITS;         \
        int count = UF_FOR_TYPE(uf_vjoin, type)(a, x, parts);                                \
        UF_FOR_TYPE(uf_vjoin, type)(b, y, parts);                                            \
        UF_COPY(uf_##name##_registers)(c, a, b, count);                                      \
        UF_FOR_TYPE(uf_vsplit, type)(result, c, parts);                                      \
    }                                                                                        \
    UF_AS_WRITTEN UF_VECTOR_OUTLINE void UF_COPY(uf_##name##_shared)(                        \
        uf_v##type result[], const uf_v##type x[], const uf_v##type y[])                     \
    {                                                                                        \
        UF_COPY(uf_##name##_inlined)(result, x, y);                                          \
    }

#define uf_vshared_math(name, result, x, y) UF_COPY(uf_##name##_shared)(result, x, y)
#if UF_MAY_INLINE_MATH
#define uf_vmath(name, result, x, y) UF_COPY(uf_##name##_inlined)(result, x, y)
#else
#define uf_vmath uf_vshared_math
#endif

#endif
