/* What a function in normal form uses, in vectors or not. */
#ifndef UFUNC_SUPPORT_NORMAL_H
#define UFUNC_SUPPORT_NORMAL_H

#include "base.h"

/* The C type of each name. */
typedef int8_t uf_c_int8;
typedef uint8_t uf_c_uint8;
typedef int16_t uf_c_int16;
typedef uint16_t uf_c_uint16;
typedef int32_t uf_c_int32;
typedef uint32_t uf_c_uint32;
typedef int64_t uf_c_int64;
typedef uint64_t uf_c_uint64;
typedef float uf_c_float32;
typedef double uf_c_float64;
#define UF_C(type) UF_C_OF(type)
#define UF_C_OF(type) uf_c_##type

#define uf_unlikely(condition) __builtin_expect(condition, 0)

#ifdef __cplusplus
#define UF_AUTO auto
#else
#define UF_AUTO __auto_type
#endif

/* A number's bits, taken for another type's. */
#define uf_bits(type, x)                                \
    __extension__({                                     \
        UF_AUTO uf_before = (x);                        \
        UF_C(type) uf_after;                            \
        memcpy(&uf_after, &uf_before, sizeof uf_after); \
        uf_after;                                       \
    })

#endif
