/* The methods, called in some way on host arrays. */
#ifndef TARGETS_METHODS_H
#define TARGETS_METHODS_H

#include "harness.h"

static inline uf_status reduce_with(const Way *way, const uf_ufunc *ufunc, uf_options options,
                                    uf_array array, const uf_axes *axes, uf_array *out)
{
    Mirror m;

    open_mirror(&m, way, options, (uf_array *[]){&array, out, NULL});
    return close_mirror(&m, uf_reduce(ufunc, m.arrays[0], axes, m.arrays[1], &m.options, &err));
}

static inline uf_status map_reduce_with(const Way *way, const uf_ufunc *ufunc, const uf_ufunc *map,
                                        uf_options options, uf_array inputs[], int count,
                                        const uf_axes *axes, uf_array *out)
{
    uf_array *arrays[UF_MAX_OPERANDS + 1] = {out};
    Mirror m;

    for (int k = 0; k < count; k++)
        arrays[1 + k] = &inputs[k];
    open_mirror(&m, way, options, arrays);
    return close_mirror(
        &m, uf_map_reduce(ufunc, map, m.arrays + 1, count, axes, m.arrays[0], &m.options, &err));
}

static inline uf_status accumulate_with(const Way *way, const uf_ufunc *ufunc, uf_options options,
                                        uf_array array, int axis, uf_array *out)
{
    Mirror m;

    open_mirror(&m, way, options, (uf_array *[]){&array, out, NULL});
    return close_mirror(&m, uf_accumulate(ufunc, m.arrays[0], axis, m.arrays[1], &m.options, &err));
}

static inline uf_status reduceat_with(const Way *way, const uf_ufunc *ufunc, uf_options options,
                                      uf_array array, uf_array indices, int axis, uf_array *out)
{
    Mirror m;

    open_mirror(&m, way, options, (uf_array *[]){&array, &indices, out, NULL});
    return close_mirror(
        &m, uf_reduceat(ufunc, m.arrays[0], m.arrays[1], axis, m.arrays[2], &m.options, &err));
}

/* With one or two arrays of indices. */
static inline uf_status at_with(const Way *way, const uf_ufunc *ufunc, uf_array array,
                                uf_array indices[], int count, uf_array *values)
{
    Mirror m;

    open_mirror(&m, way, (uf_options){0},
                (uf_array *[]){&array, &indices[0], &indices[count - 1], values, NULL});
    return close_mirror(&m, uf_at(ufunc, m.arrays[0], (uf_array[]){*m.arrays[1], *m.arrays[2]},
                                  count, values ? m.arrays[3] : NULL, &m.options, &err));
}

#endif
