#include "plan/fold.h"

void uf_begin_folding(uf_folding *f, const uf_loop *loop, int inputs, uf_fold_goal goal)
{
    memset(f, 0, offsetof(uf_folding, fold.axes));
    f->loop = loop;
    f->inputs = inputs;
    f->fold.goal = goal;
}

void uf_copy_folding(uf_folding *f, const uf_folding *model)
{
    memcpy(f, model, offsetof(uf_folding, fold.axes));
}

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

bool uf_needs_converting(const uf_array *array, uf_dtype dtype)
{
    uintptr_t bits = (uintptr_t)uf_data(array);

    for (int axis = 0; axis < array->ndim; axis++)
        bits |= (uintptr_t)uf_broadcast_stride(array, array->ndim, axis);
    return array->dtype != dtype || array->flags & UF_BYTESWAPPED ||
           bits % uf_dtypes[dtype].size != 0;
}

void uf_find_fold_direction(uf_fold *fold)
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
    uf_find_fold_direction(fold);
    for (int k = 0; k < UF_FOLD_ARRAYS; k++) {
        if (!arrays[k])
            continue;
        fold->data[k] = uf_data(arrays[k]);
        fold->dtype[k] = arrays[k]->dtype;
        fold->converted[k] = uf_needs_converting(arrays[k], dtypes[k]);
        f->swapped[k] = arrays[k]->flags & UF_BYTESWAPPED;
    }
    fold->converted[UF_FOLD_OUT] |=
        own[0] != own[f->inputs] || fold->segment_stride % uf_dtypes[own[0]].size != 0;
    f->reorders = uf_reorders(f->loop);
}
