#include "methods/fold.h"

#include "core/memory.h"

/* Appends an axis to `count` others, or merges it with the last of them. */
static void add_axis(uf_fold_axis axes[], int32_t *count, uf_fold_axis axis)
{
    bool continues = *count > 0;

    for (int k = 0; continues && k < UF_FOLD_ARRAYS; k++)
        continues = axis.stride[k] == axes[*count - 1].stride[k] * axes[*count - 1].length;
    if (continues)
        axes[*count - 1].length *= axis.length;
    else
        axes[(*count)++] = axis;
}

/* Lists the axes whose bits are set, and gives their number of positions. */
static int64_t list_axes(uf_fold_axis axes[], int32_t *count, const uf_array *const arrays[],
                         int ndim, const int64_t shape[], const int order[], uint64_t wanted)
{
    int64_t positions = 1;

    *count = 0;
    for (int i = 0; i < ndim; i++) {
        uf_fold_axis axis = {.length = shape[order[i]]};
        if (!(wanted >> order[i] & 1) || axis.length == 1)
            continue;
        for (int k = 0; k < UF_FOLD_ARRAYS; k++)
            if (arrays[k] && uf_size(arrays[k]) > 0)
                axis.stride[k] = uf_broadcast_stride(arrays[k], ndim, order[i]);
        add_axis(axes, count, axis);
        positions *= axis.length;
    }
    if (*count == 0)
        add_axis(axes, count, (uf_fold_axis){.length = 1});
    return positions;
}

static bool needs_converting(const uf_array *array, uf_dtype dtype)
{
    uintptr_t bits = (uintptr_t)uf_data(array);

    for (int axis = 0; axis < array->ndim; axis++)
        bits |= (uintptr_t)uf_broadcast_stride(array, array->ndim, axis);
    return array->dtype != dtype || array->flags & UF_BYTESWAPPED ||
           bits % uf_dtypes[dtype].size != 0;
}

static void find_direction(uf_fold *fold)
{
    fold->is_inner =
        fold->folded > 1 &&
        (fold->kept == 1 || uf_magnitude(fold->axes[fold->kept_axes].stride[UF_FOLD_IN]) <
                                uf_magnitude(fold->axes[0].stride[UF_FOLD_IN]));
}

void uf_plan_fold(uf_folding *f, const uf_array *const arrays[UF_FOLD_ARRAYS], int ndim,
                  const int64_t shape[], uint64_t folded)
{
    const uint8_t *own = f->loop->dtypes;
    const uf_dtype dtypes[] = {own[f->inputs - 1], UF_BOOL, own[f->inputs]};
    uf_fold *fold = &f->fold;
    int order[UF_MAX_DIMS];

    uf_order_axes(&arrays[UF_FOLD_IN], NULL, fold->goal == UF_UPDATES ? 0 : 1, ndim, order);
    fold->kept = list_axes(fold->axes, &fold->kept_axes, arrays, ndim, shape, order, ~folded);
    fold->folded = list_axes(fold->axes + fold->kept_axes, &fold->folded_axes, arrays, ndim, shape,
                             order, folded);
    find_direction(fold);
    for (int k = 0; k < UF_FOLD_ARRAYS; k++) {
        if (!arrays[k])
            continue;
        fold->data[k] = uf_data(arrays[k]);
        fold->dtype[k] = arrays[k]->dtype;
        fold->converted[k] = needs_converting(arrays[k], dtypes[k]);
        f->swapped[k] = arrays[k]->flags & UF_BYTESWAPPED;
    }
    fold->converted[UF_FOLD_OUT] |=
        own[0] != own[f->inputs] || fold->segment_stride % uf_dtypes[own[0]].size != 0;
    f->reorders = uf_reorders(f->loop);
}

static uf_status run_pass(const uf_folding *f, uf_error *err)
{
    return f->place->backend ? uf_device_fold(f, err) : uf_host_fold(f, err);
}

/* The fold of the partials of `whole`: into its output, or for running totals, in place. */
static void fold_partials(uf_folding *f, const uf_fold *whole)
{
    uf_fold *fold = &f->fold;
    uf_dtype dtype = f->loop->dtypes[0];
    int64_t step = whole->partial_step[0];

    fold->folded = fold->axes[fold->kept_axes].length = whole->segments;
    fold->folded_axes = 1;
    for (int i = 0; i <= fold->kept_axes; i++) {
        int64_t *stride = fold->axes[i].stride;
        stride[UF_FOLD_MASK] = i < fold->kept_axes ? step : whole->partial_step[1];
        stride[UF_FOLD_IN] = stride[UF_FOLD_MASK] * uf_dtypes[dtype].size;
        if (fold->goal == UF_RUNNING)
            stride[UF_FOLD_OUT] = stride[UF_FOLD_IN];
        step *= fold->axes[i].length;
    }
    for (int k = 0; k < UF_FOLD_ARRAYS; k++) {
        if (k == UF_FOLD_OUT && fold->goal != UF_RUNNING)
            continue;
        fold->data[k] = k == UF_FOLD_MASK ? (char *)whole->present : whole->partials;
        fold->dtype[k] = (int32_t)(k == UF_FOLD_MASK ? UF_BOOL : dtype);
        fold->converted[k] = f->swapped[k] = false;
    }
    fold->partials = NULL;
    fold->present = NULL;
    find_direction(fold);
}

/* Each segment is folded by itself, and then the segments' partials are. Running totals need a
 * third pass, in which each segment carries on from the running total of those before it. */
static uf_status run_in_segments(const uf_folding *f, uf_error *err)
{
    uf_folding pass = *f;

    pass.fold.goal = UF_PARTIALS;
    pass.fold.has_start = false;
    UF_TRY(run_pass(&pass, err));
    pass = *f;
    fold_partials(&pass, &f->fold);
    UF_TRY(uf_run_fold(&pass, err));
    return f->fold.goal == UF_RUNNING ? run_pass(f, err) : UF_OK;
}

uf_status uf_run_fold(uf_folding *f, uf_error *err)
{
    uf_fold *fold = &f->fold;
    uf_array memory;

    if (fold->starts) {
        fold->span = uf_divide_up(fold->folded, fold->segments);
        return run_pass(f, err);
    }
    fold->segments = 1;
    fold->span = fold->folded;
    if (f->reorders && fold->goal != UF_UPDATES)
        fold->span = f->place->backend ? uf_device_span(f) : uf_host_span(f);
    if (fold->span >= fold->folded)
        return run_pass(f, err);

    fold->segments = uf_divide_up(fold->folded, fold->span);
    fold->partial_step[0] = fold->is_inner ? fold->segments : 1;
    fold->partial_step[1] = fold->is_inner ? 1 : fold->kept;
    int64_t count = fold->kept * fold->segments, bytes = count * uf_dtypes[f->loop->dtypes[0]].size;
    UF_TRY(uf_allocate(&memory, UF_UINT8, 1, (int64_t[]){bytes + count}, NULL, f->place, err));
    fold->partials = memory.data;
    fold->present = fold->data[UF_FOLD_MASK] ? (uint8_t *)memory.data + bytes : NULL;
    return uf_release(&memory, f->place, run_in_segments(f, err), err);
}
