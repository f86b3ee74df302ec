/* Questions about one array. */
#ifndef UF_BASE_ARRAY_H
#define UF_BASE_ARRAY_H

#include "base/dtype.h"
#include "base/error.h"

#include <string.h>

enum { UF_CACHE_LINE = 64 };

static inline char *uf_data(const uf_array *array)
{
    return array->flags & UF_WEAK ? (char *)&array->value : array->data;
}

static inline int64_t uf_element_size(const uf_array *array)
{
    return array->dtype == UF_RECORD ? array->itemsize : uf_dtypes[array->dtype].size;
}

/* Makes `view` a view of `array`. It leaves out the axes that are not in use, which are most of the
 * struct, since a small call would notice copying them. */
static inline void uf_borrow(uf_array *view, const uf_array *array)
{
    memcpy(view, array, offsetof(uf_array, shape));
    view->owner = NULL;
    for (int axis = 0; axis < array->ndim; axis++) {
        view->shape[axis] = array->shape[axis];
        view->strides[axis] = array->strides[axis];
    }
}

static inline int64_t uf_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t uf_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t uf_divide_up(int64_t count, int64_t divisor)
{
    return count / divisor + (count % divisor > 0);
}

/* The least power of two that is at least `count`, or else `most`. */
static inline int64_t uf_power_of_two(int64_t count, int64_t most)
{
    int64_t power = 1;

    while (power < count && power < most)
        power *= 2;
    return power;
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

/* Counts a negative axis from the end. False if `ndim` axes have no such one. */
static inline bool uf_wrap_axis(int *axis, int ndim)
{
    if (*axis < -ndim || *axis >= ndim)
        return false;
    *axis += *axis < 0 ? ndim : 0;
    return true;
}

/* Wraps `count` axes of the array `name` into `wrapped`, and refuses a bad or a repeated one. */
uf_status uf_check_axes(const int32_t axes[], int count, int ndim, const char *name, int wrapped[],
                        uf_error *err);

/* Refuses a shape with too many axes, a negative length or more than 2^63 elements. */
uf_status uf_check_shape(int ndim, const int64_t shape[], const char *name, uf_error *err);

/* Refuses a malformed array, after which arithmetic on its shape and strides cannot overflow. */
uf_status uf_check_array(const uf_array *array, const char *name, uf_error *err);

/* The same, where it may hold structs too. */
uf_status uf_check_any_array(const uf_array *array, const char *name, uf_error *err);

/* Views structs as numbers of the dtype `word`, along one more axis. */
uf_status uf_view_words(uf_array *view, const uf_array *records, uf_dtype word, uf_error *err);

/* Refuses an array whose elements cannot each be given a value. */
uf_status uf_check_writable(const uf_array *array, const char *name, uf_error *err);

/* The bytes that a non-empty array touches are among [data + *low, data + *high). */
static inline void uf_byte_range(const uf_array *array, int64_t *low, int64_t *high)
{
    *low = 0;
    *high = uf_element_size(array);
    for (int axis = 0; axis < array->ndim; axis++) {
        int64_t reach = array->strides[axis] * (array->shape[axis] - 1);
        *low += uf_min(reach, 0);
        *high += uf_max(reach, 0);
    }
}

static inline bool uf_is_empty(const uf_array *array)
{
    for (int axis = 0; axis < array->ndim; axis++)
        if (array->shape[axis] == 0)
            return true;
    return false;
}

/* Whether the elements fill their byte range, with the axes in any order and direction. */
bool uf_is_dense(const uf_array *array);

/* Whether `array` can be repeated to fill this shape. */
bool uf_broadcasts_to(const uf_array *array, int ndim, const int64_t shape[]);

bool uf_is_fortran(const uf_array *array);

/* `array` with each of its repeating (stride 0) axes cut to length 1. */
uf_array uf_unrepeated(const uf_array *array);

#endif
