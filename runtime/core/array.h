/* Questions about one array. */
#ifndef UF_CORE_ARRAY_H
#define UF_CORE_ARRAY_H

#include "core/dtype.h"
#include "core/error.h"

static inline char *uf_data(const uf_array *array)
{
    return array->flags & UF_WEAK ? (char *)&array->value : array->data;
}

static inline int64_t uf_magnitude(int64_t stride)
{
    return stride < 0 ? -stride : stride;
}

/* The stride along `axis` of the `ndim` axes that `array` is broadcast to: 0 where it repeats. */
static inline int64_t uf_broadcast_stride(const uf_array *array, int ndim, int axis)
{
    int own = axis - (ndim - array->ndim);
    return own < 0 || array->shape[own] == 1 ? 0 : array->strides[own];
}

/* Refuses a shape with too many axes, a negative length or more than 2^63 elements. */
uf_status uf_check_shape(int ndim, const int64_t shape[], const char *name, uf_error *err);

/* Refuses a malformed array, after which arithmetic on its shape and strides cannot overflow. */
uf_status uf_check_array(const uf_array *array, const char *name, uf_error *err);

/* Refuses an array whose elements cannot each be given a value. */
uf_status uf_check_writable(const uf_array *array, const char *name, uf_error *err);

/* The bytes that a non-empty array touches are among [data + *low, data + *high). */
void uf_byte_range(const uf_array *array, int64_t *low, int64_t *high);

/* Whether the elements fill their byte range, with the axes in any order and direction. */
bool uf_is_dense(const uf_array *array);

bool uf_is_fortran(const uf_array *array);

/* `array` with each of its repeating (stride 0) axes cut to length 1. */
uf_array uf_unrepeated(const uf_array *array);

#endif
