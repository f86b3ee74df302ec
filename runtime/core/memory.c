#include "core/memory.h"

#include "core/plan.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static void *allocate_host(size_t bytes)
{
    bool huge = bytes >= 2 * (size_t)HUGE_PAGE;
    void *memory;

    if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* Page faults are most of the cost of filling a fresh array. It is only a hint. */
    if (huge)
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

uf_status uf_allocate(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                      const int order[], const uf_place *place, uf_error *err)
{
    uf_array fresh = {.dtype = dtype, .ndim = ndim};
    int64_t bytes = uf_dtypes[dtype].size;

    for (int i = 0; i < ndim; i++) {
        int axis = order ? order[i] : ndim - 1 - i;
        fresh.shape[axis] = shape[axis];
        fresh.strides[axis] = bytes;
        if (shape[axis] > 0 && __builtin_mul_overflow(bytes, shape[axis], &bytes))
            return uf_fail(err, UF_ERR_MEMORY, "a %s array of shape %s is too large",
                           uf_dtype_name(dtype), uf_tuple(ndim, shape).text);
    }
    if (place->backend) {
        fresh.memory = place->backend->memory;
        fresh.device = place->device;
    }
    if (uf_size(&fresh) > 0) {
        if (place->backend)
            UF_TRY(place->backend->allocate(&fresh.owner, (size_t)bytes, place->stream, err));
        else if (!(fresh.owner = allocate_host((size_t)bytes)))
            return uf_fail(err, UF_ERR_MEMORY, "no host memory for a %s array of shape %s",
                           uf_dtype_name(dtype), uf_tuple(ndim, shape).text);
    }
    fresh.data = fresh.owner;
    *array = fresh;
    return UF_OK;
}

uf_status uf_allocate_like(uf_array *array, const uf_array *model, uf_dtype dtype,
                           const uf_place *place, uf_error *err)
{
    int order[UF_MAX_DIMS];

    uf_order_axes(&model, NULL, 1, model->ndim, order);
    UF_TRY(uf_allocate(array, dtype, model->ndim, model->shape, order, place, err));
    for (int axis = 0; axis < model->ndim && array->data; axis++) {
        if (model->strides[axis] < 0) {
            array->data = (char *)array->data + array->strides[axis] * (array->shape[axis] - 1);
            array->strides[axis] = -array->strides[axis];
        }
    }
    return UF_OK;
}

uf_status uf_release_bytes(void *memory, const uf_place *place, uf_status status, uf_error *err)
{
    uf_status released =
        memory ? place->backend->release(memory, place->stream, status ? NULL : err) : UF_OK;
    return status ? status : released;
}

uf_status uf_release(uf_array *array, const uf_place *place, uf_status status, uf_error *err)
{
    if (array->memory == UF_HOST_MEMORY)
        free(array->owner);
    else
        status = uf_release_bytes(array->owner, place, status, err);
    *array = (uf_array){0};
    return status;
}

static uf_status make_empty(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                            const uf_options *options, uf_error *err)
{
    uf_place place;
    uf_array fresh = {0};

    if (!array)
        return uf_fail(err, UF_ERR_ARGUMENT, "the array is NULL");
    if (!uf_is_dtype(dtype))
        return uf_fail(err, UF_ERR_ARGUMENT, "%d is not a dtype", (int)dtype);
    UF_TRY(uf_check_shape(ndim, shape, "the array", err));
    UF_TRY(uf_check_options(&options, err));
    UF_TRY(uf_place_named(options, UF_CPU, &place, err));
    UF_TRY(uf_enter(&place, err));
    /* After the wait, any stream may use the memory. */
    uf_status status =
        uf_wait(&place, uf_allocate(&fresh, dtype, ndim, shape, NULL, &place, err), err);
    if (status == UF_OK)
        *array = fresh;
    else
        status = uf_release(&fresh, &place, status, err);
    return uf_leave(&place, status, err);
}

uf_status uf_empty(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                   const uf_options *options, uf_error *err)
{
    return uf_blame("uf_empty", make_empty(array, dtype, ndim, shape, options, err), err);
}

/* A device that fails here has failed for good, and its next use says so. */
void uf_free(uf_array *array)
{
    uf_place place;

    if (!array)
        return;
    if (array->owner && uf_place_of(array, NULL, &place, NULL) == UF_OK &&
        uf_enter(&place, NULL) == UF_OK) {
        uf_status status = place.backend ? place.backend->wait_for_device(NULL) : UF_OK;
        (void)uf_leave(&place, uf_release(array, &place, status, NULL), NULL);
    }
    *array = (uf_array){0};
}
