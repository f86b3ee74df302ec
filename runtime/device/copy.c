/* Copies one array on a device to another of its shape, with which it shares no memory. */
#include "device/builtin.h"
#include "device/launch.h"

/* False unless it is a transposition of one matrix, with aligned numbers of one dtype. */
static bool describe_turning(const uf_array *to, const uf_array *from, uf_turning *turning)
{
    int64_t size = uf_dtypes[to->dtype].size;
    int along_from = -1, along_to = -1;

    for (int axis = 0; axis < to->ndim; axis++) {
        int *along = from->strides[axis] == size ? &along_from : &along_to;
        if (to->shape[axis] == 1)
            continue;
        if (*along >= 0 || (from->strides[axis] == size) == (to->strides[axis] == size))
            return false;
        *along = axis;
    }
    if (along_from < 0 || along_to < 0 || from->dtype != to->dtype || (size != 4 && size != 8))
        return false;
    *turning = (uf_turning){from->data,
                            to->data,
                            from->strides[along_to],
                            to->strides[along_from],
                            to->shape[along_to],
                            to->shape[along_from],
                            (int32_t)size};
    return ((uintptr_t)from->data | (uintptr_t)to->data | (uintptr_t)turning->from_pitch |
            (uintptr_t)turning->to_pitch) %
               (uintptr_t)size ==
           0;
}

uf_status uf_device_copy(const uf_array *to, const uf_array *from, const uf_place *place,
                         uf_error *err)
{
    static const uint8_t roles[] = {UF_READS, UF_WRITES};
    uf_turning turning;

    if (describe_turning(to, from, &turning) && turning.rows >= UF_TURNED_SIDE / 4 &&
        turning.columns >= UF_TURNED_SIDE / 4) {
        int64_t tiles = uf_divide_up(turning.rows, UF_TURNED_SIDE) *
                        uf_divide_up(turning.columns, UF_TURNED_SIDE);
        uf_geometry geometry = uf_geometry_for(tiles * UF_KERNEL_THREADS, UF_KERNEL_THREADS);
        return place->backend->launch(place->backend->builtins[UF_BUILTIN_TURN].general, &geometry,
                                      &turning, place->stream, err);
    }

    uint8_t dtypes[] = {from->dtype, to->dtype};
    uf_loop loop = {.dtypes = dtypes};
    uf_job job = {.loop = &loop,
                  .roles = roles,
                  .operands = 2,
                  .arrays = {from, to},
                  .ndim = to->ndim,
                  .shape = to->shape};
    uf_use_builtin(&loop, UF_BUILTIN_COPY, place);
    return uf_device_run(&job, place, &(uf_failure){0}, err);
}
