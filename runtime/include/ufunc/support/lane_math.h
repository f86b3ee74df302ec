/* Math functions on a block of lanes: ours or the C library's, whichever is faster. */
#ifndef UFUNC_SUPPORT_LANE_MATH_H
#define UFUNC_SUPPORT_LANE_MATH_H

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

#if defined __FP_FAST_FMA || defined __ARM_FEATURE_FMA || defined __FMA__
#define UF_HAS_FMA(isa) true
#else
#define UF_HAS_FMA(isa) ((isa) != UF_ISA_BASE)
#endif

/* A call costs a tenth of the time of four vectors, so only blocks that short are inlined. */
#if !defined __OPTIMIZE__ || (defined UF_FP_FAST && !defined __clang__)
#define UF_IS_WORTH_INLINING(isa, type) false
#else
#define UF_IS_WORTH_INLINING(isa, type) \
    ((isa) == UF_ISA_AVX512 || ((isa) == UF_ISA_AVX2 && sizeof(type) == sizeof(float)))
#endif

/* Our own version is FASTER than libmvec's, or so only on vectors that are NARROW, or a SPARE for
 * where there is no libmvec, or there is NONE. To compare the two, define UF_PREFER_OWN_MATH as 0
 * or 1. */
#ifdef UF_PREFER_OWN_MATH
#define UF_PREFERS_FASTER(isa, since) UF_PREFER_OWN_MATH
#define UF_PREFERS_SPARE(isa, since) UF_PREFER_OWN_MATH
#define UF_PREFERS_NARROW(isa, since) UF_PREFER_OWN_MATH
#else
#define UF_PREFERS_NARROW(isa, since) ((isa) != UF_ISA_AVX512 || !UF_HAS_LIBMVEC(since))
#define UF_PREFERS_FASTER(isa, since) true
#define UF_PREFERS_SPARE(isa, since) !UF_HAS_LIBMVEC(since)
#endif
#define UF_PREFERS_NONE(isa, since) false

#define UF_CALL_FASTER(name, arity) uf_own_##name(result, UF_ARGUMENTS_##arity(x, y))
#define UF_CALL_NARROW UF_CALL_FASTER
#define UF_CALL_SPARE UF_CALL_FASTER
#define UF_CALL_NONE(name, arity) (void)0

#define UF_SHARED_COPY(name, type, suffix, isa)                                                   \
    UF_OUTLINE UF_AS_WRITTEN UF_TARGET_##suffix                                                   \
        __attribute__((flatten)) void uf_##name##_shared_##suffix(type *restrict result,          \
                                                                  const type x[], const type y[]) \
    {                                                                                             \
        uf_##name##_inlined(isa, result, x, y);                                                   \
    }

/* UF_LANE_FUNCTION(logf, float, 1, 22, FASTER) defines uf_logf_lanes(isa, result, x, y), where
 * `result` overlaps neither argument. uf_logf_shared gives the same results and is never inlined,
 * which bounds the time to compile many calls. */
#define UF_LANE_FUNCTION(name, type, arity, since, own)                                          \
    UF_LIBRARY_FUNCTION_##since(name, type, arity)                                               \
        UF_INLINE UF_AS_WRITTEN void uf_##name##_inlined(uf_isa isa, type result[],              \
                                                         const type x[], const type y[])         \
    {                                                                                            \
        if (UF_PREFERS_##own(isa, since) && UF_HAS_FMA(isa))                                     \
            UF_CALL_##own(name, arity);                                                          \
        else                                                                                     \
            uf_##name##_library(isa, result, x, y);                                              \
    }                                                                                            \
    UF_SHARED_COPY(name, type, base, UF_ISA_BASE)                                                \
    UF_SHARED_COPY(name, type, avx2, UF_ISA_AVX2)                                                \
    UF_SHARED_COPY(name, type, avx512, UF_ISA_AVX512)                                            \
    UF_INLINE void uf_##name##_shared(uf_isa isa, type result[], const type x[], const type y[]) \
    {                                                                                            \
        if (isa == UF_ISA_AVX512)                                                                \
            uf_##name##_shared_avx512(result, x, y);                                             \
        else if (isa == UF_ISA_AVX2)                                                             \
            uf_##name##_shared_avx2(result, x, y);                                               \
        else                                                                                     \
            uf_##name##_shared_base(result, x, y);                                               \
    }                                                                                            \
    UF_INLINE void uf_##name##_lanes(uf_isa isa, type result[], const type x[], const type y[])  \
    {                                                                                            \
        if (UF_IS_WORTH_INLINING(isa, type))                                                     \
            uf_##name##_inlined(isa, result, x, y);                                              \
        else                                                                                     \
            uf_##name##_shared(isa, result, x, y);                                               \
    }

/* Vector forms of pow leave a negative base to scalar code. With a whole exponent it has a power
 * all the same, which is that of its size but for the sign. `form` is lanes or shared. */
#define UF_SIGNED_POWER_FORM(s, type, form)                                              \
    UF_INLINE void uf_signed_pow##s##_##form(uf_isa isa, type result[], const type x[],  \
                                             const type y[])                             \
    {                                                                                    \
        type base[UF_LANES];                                                             \
        __typeof__(uf_real_bits##s(0)) signs = 0;                                        \
        UF_EACH_LANE(l, UF_LANES)                                                        \
            signs |= uf_real_bits##s(x[l]);                                              \
        if (!(signs >> (8 * sizeof signs - 1))) {                                        \
            uf_pow##s##_##form(isa, result, x, y);                                       \
            return;                                                                      \
        }                                                                                \
        UF_EACH_LANE(l, UF_LANES)                                                        \
            base[l] = ((x[l] < 0) & (trunc##s(y[l]) == y[l])) ? -x[l] : x[l];            \
        uf_pow##s##_shared(isa, result, base, y);                                        \
        UF_EACH_LANE(l, UF_LANES)                                                        \
            result[l] *= ((base[l] > x[l]) & (trunc##s(y[l] / 2) != y[l] / 2)) ? -1 : 1; \
    }
#define UF_SIGNED_POWER(s, type) \
    UF_SIGNED_POWER_FORM(s, type, lanes) UF_SIGNED_POWER_FORM(s, type, shared)

#endif
