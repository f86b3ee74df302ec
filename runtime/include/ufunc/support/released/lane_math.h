/* Math functions on arrays of UF_LANES numbers, by way of today's. See lanes.h. */
#ifndef UFUNC_SUPPORT_RELEASED_LANE_MATH_H
#define UFUNC_SUPPORT_RELEASED_LANE_MATH_H

#include "../vector_math.h"
#include "lanes.h"

#define UF_NAME_OF_float float32
#define UF_NAME_OF_double float64

#define UF_LANE_FUNCTION_FOR(isa, name, type, arity, since, own)                                  \
    UF_REGISTER_FUNCTION(uf_##name##_registers_##isa, isa, name, UF_NAME_OF_##type, arity, since, \
                         own)                                                                     \
    UF_OUTLINE UF_AS_WRITTEN UF_TARGET_##isa void uf_##name##_lanes_##isa(                        \
        type result[], const type x[], const type y[])                                            \
    {                                                                                             \
        for (size_t l = 0; l < UF_LANES; l += 2 * UF_BYTES_OF_##isa / sizeof(type)) {             \
            uf_register_##isa a[2], b[2], c[2];                                                   \
            memcpy(a, x + l, sizeof a);                                                           \
            memcpy(b, y + l, sizeof b);                                                           \
            uf_##name##_registers_##isa(c, a, b, 2);                                              \
            memcpy(result + l, c, sizeof c);                                                      \
        }                                                                                         \
    }

#ifdef __x86_64__
#define UF_LANE_FUNCTIONS(...)              \
    UF_LANE_FUNCTION_FOR(base, __VA_ARGS__) \
    UF_LANE_FUNCTION_FOR(avx2, __VA_ARGS__) UF_LANE_FUNCTION_FOR(avx512, __VA_ARGS__)
#else
#define UF_LANE_FUNCTIONS(...) UF_LANE_FUNCTION_FOR(base, __VA_ARGS__)
#endif

#define UF_LANE_CALL(form, name, type)                                             \
    UF_INLINE void form(uf_isa isa, type result[], const type x[], const type y[]) \
    {                                                                              \
        UF_FOR_ISA(isa, uf_##name##_lanes)(result, x, y);                          \
    }

#define UF_LANE_FUNCTION(name, type, arity, since, own) \
    UF_LANE_FUNCTIONS(name, type, arity, since, own)    \
    UF_LANE_CALL(uf_##name##_lanes, name, type) UF_LANE_CALL(uf_##name##_shared, name, type)

#define UF_SIGNED_POWER(s, type)                         \
    UF_LANE_CALL(uf_signed_pow##s##_lanes, pow##s, type) \
    UF_LANE_CALL(uf_signed_pow##s##_shared, pow##s, type)

#endif
