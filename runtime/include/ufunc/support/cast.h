/* Converts one element between any two dtypes, with the same result on the host and the device. */
#ifndef UFUNC_SUPPORT_CAST_H
#define UFUNC_SUPPORT_CAST_H

#include "half.h"

/* Holds any element exactly. */
typedef struct uf_number {
    bool is_integer, is_unsigned;
    int64_t integer;
    double re, im;
} uf_number;

/* The integer and real dtypes that C has a type for. */
#define UF_INTEGER_DTYPES(X) \
    X(UF_INT8, int8_t)       \
    X(UF_UINT8, uint8_t)     \
    X(UF_INT16, int16_t)     \
    X(UF_UINT16, uint16_t)   \
    X(UF_INT32, int32_t)     \
    X(UF_UINT32, uint32_t)   \
    X(UF_INT64, int64_t)     \
    X(UF_UINT64, uint64_t)

#define UF_READ_AS(type, statement) \
    {                               \
        type x;                     \
        memcpy(&x, from, sizeof x); \
        statement;                  \
        break;                      \
    }
#define UF_READ_INTEGER(dtype, type) \
    case dtype:                      \
        UF_READ_AS(type, n.integer = (int64_t)x)

/* `from` need not be aligned. */
UF_INLINE uf_number uf_read_number(const void *from, int dtype)
{
    uf_number n = {dtype <= UF_UINT64, dtype == UF_UINT64, 0, 0, 0};

    switch (dtype) {
        UF_INTEGER_DTYPES(UF_READ_INTEGER)
    case UF_BOOL:
        UF_READ_AS(uint8_t, n.integer = x != 0)
    case UF_FLOAT16:
        UF_READ_AS(uint16_t, n.re = uf_from_float16(x))
    case UF_BFLOAT16:
        UF_READ_AS(uint16_t, n.re = uf_from_bfloat16(x))
    case UF_FLOAT32:
        UF_READ_AS(float, n.re = x)
    case UF_FLOAT64:
        UF_READ_AS(double, n.re = x)
    case UF_COMPLEX64:
        UF_READ_AS(uf_complex64, n.re = x.re; n.im = x.im)
    default:
        UF_READ_AS(uf_complex128, n.re = x.re; n.im = x.im)
    }
    return n;
}

/* C leaves reals outside the range undefined, and CPUs and GPUs differ: we give INT64_MIN. */
UF_INLINE int64_t uf_number_integer(uf_number n)
{
    if (n.is_integer)
        return n.integer;
    if (n.re >= 0x1p63 && n.re < 0x1p64)
        return (int64_t)(uint64_t)n.re;
    return fabs(n.re) < 0x1p63 ? (int64_t)n.re : INT64_MIN;
}

/* Integers go straight to `type`, so that they round once. */
#define UF_NUMBER_AS(type, n)                        \
    (!(n).is_integer   ? (type)(n).re                \
     : (n).is_unsigned ? (type)(uint64_t)(n).integer \
                       : (type)(n).integer)

#define UF_WRITE_AS(type, ...)    \
    {                             \
        type x = __VA_ARGS__;     \
        memcpy(to, &x, sizeof x); \
        break;                    \
    }
#define UF_WRITE_INTEGER(dtype, type) \
    case dtype:                       \
        UF_WRITE_AS(type, (type)uf_number_integer(n))

/* `to` need not be aligned. */
UF_INLINE void uf_write_number(void *to, int dtype, uf_number n)
{
    switch (dtype) {
        UF_INTEGER_DTYPES(UF_WRITE_INTEGER)
    case UF_BOOL:
        UF_WRITE_AS(uint8_t, n.integer != 0 || n.re != 0 || n.im != 0)
    case UF_FLOAT16:
        UF_WRITE_AS(uint16_t, uf_to_float16(uf_odd_float(UF_NUMBER_AS(double, n))))
    case UF_BFLOAT16:
        UF_WRITE_AS(uint16_t, uf_to_bfloat16(uf_odd_float(UF_NUMBER_AS(double, n))))
    case UF_FLOAT32:
        UF_WRITE_AS(float, UF_NUMBER_AS(float, n))
    case UF_FLOAT64:
        UF_WRITE_AS(double, UF_NUMBER_AS(double, n))
    case UF_COMPLEX64:
        UF_WRITE_AS(uf_complex64, {UF_NUMBER_AS(float, n), (float)n.im})
    default:
        UF_WRITE_AS(uf_complex128, {UF_NUMBER_AS(double, n), n.im})
    }
}

UF_INLINE size_t uf_item_size(int dtype)
{
    return dtype <= UF_UINT8                                                ? 1
           : dtype == UF_COMPLEX128                                         ? 16
           : dtype == UF_INT64 || dtype == UF_UINT64 || dtype >= UF_FLOAT64 ? 8
           : dtype == UF_INT32 || dtype == UF_UINT32 || dtype == UF_FLOAT32 ? 4
                                                                            : 2;
}

#endif
