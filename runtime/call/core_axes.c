#include "call/core_axes.h"

#include <string.h>

static bool is_missing(const uf_prepared *call, int k, int j)
{
    return call->missing >> call->job.signature->shapes[k][j] & 1;
}

/* With keepdims, an output has an axis of length 1 for each core dimension of an input. */
static bool is_padded(const uf_prepared *call, int k)
{
    return call->options->keepdims && k >= call->ufunc->nin;
}

int uf_own_axes(const uf_prepared *call, int k)
{
    int count = 0;

    k = is_padded(call, k) ? 0 : k;
    for (int j = 0; j < uf_rank(&call->job, k); j++)
        count += !is_missing(call, k, j);
    return count;
}

uf_status uf_check_axis_options(const uf_prepared *call, uf_error *err)
{
    const uf_options *options = call->options;
    const uf_job *job = &call->job;
    bool alike = true, one_each = job->signature->count == 1, bare_outputs = true;

    for (int k = 0; k < job->operands; k++) {
        one_each &= uf_rank(job, k) <= 1;
        if (k < call->ufunc->nin)
            alike &= uf_rank(job, k) == uf_rank(job, 0);
        else
            bare_outputs &= uf_rank(job, k) == 0;
    }
    if (options->axis && options->axes)
        return uf_fail(err, UF_ERR_TYPE, "axis and axes cannot both be given");
    if (options->axis && !one_each)
        return uf_fail(err, UF_ERR_TYPE,
                       "axis needs a single shared core dimension, which %s does not have",
                       job->signature->text);
    if (options->keepdims && !(alike && bare_outputs))
        return uf_fail(
            err, UF_ERR_TYPE,
            "keepdims needs inputs with equally many core dimensions and outputs with none, not %s",
            job->signature->text);
    if (options->axes && options->naxes != job->operands &&
        !(bare_outputs && options->naxes == call->ufunc->nin))
        return uf_fail(err, UF_ERR_ARGUMENT,
                       "axes has %d entries, but needs one for each of the %d operands; the "
                       "outputs' may be left out only if they have no core dimensions",
                       options->naxes, job->operands);
    return UF_OK;
}

uf_status uf_list_axes(const uf_prepared *call, int k, int ndim, int list[], uf_error *err)
{
    const uf_options *options = call->options;
    int own = uf_own_axes(call, k), *last = list + ndim - own;
    uint64_t taken = 0;

    if (options->axes && k < options->naxes) {
        if (options->axes[k].count != own)
            return uf_fail(err, UF_ERR_AXIS, "%s has %d core dimensions, but axes gives it %d",
                           call->names[k], own, options->axes[k].count);
        UF_TRY(uf_check_axes(options->axes[k].axis, own, ndim, call->names[k], last, err));
    } else if (options->axis) {
        UF_TRY(uf_check_axes(options->axis, own, ndim, call->names[k], last, err));
    } else {
        for (int j = 0; j < own; j++)
            last[j] = ndim - own + j;
    }
    for (int j = 0; j < own; j++)
        taken |= (uint64_t)1 << last[j];
    for (int axis = 0; axis < ndim; axis++)
        if (!(taken >> axis & 1))
            *list++ = axis;
    return UF_OK;
}

uf_status uf_move_cores_last(uf_prepared *call, int k, uf_error *err)
{
    const uf_array *array = call->job.arrays[k];
    int own = uf_own_axes(call, k), rank = uf_rank(&call->job, k), outer = array->ndim - own;
    int list[UF_MAX_DIMS] = {0};
    uf_array *view = &call->views[k];

    if (outer < 0)
        return uf_fail(err, UF_ERR_SHAPE, "%s %s has too few axes: %s needs %d", call->names[k],
                       uf_tuple(array->ndim, array->shape).text, call->job.signature->text, own);
    if (outer + rank > UF_MAX_DIMS)
        return uf_fail(err, UF_ERR_SHAPE, "%s would have more than %d axes", call->names[k],
                       UF_MAX_DIMS);
    UF_TRY(uf_list_axes(call, k, array->ndim, list, err));
    *view = *array;
    view->ndim = outer + rank;
    for (int axis = 0, used = 0; axis < view->ndim; axis++) {
        bool is_there = axis < outer || !is_missing(call, k, axis - outer);
        view->shape[axis] = is_there ? array->shape[list[used]] : 1;
        view->strides[axis] = is_there ? array->strides[list[used++]] : 0;
    }
    for (int j = 0; is_padded(call, k) && j < own; j++)
        if (array->shape[list[outer + j]] != 1)
            return uf_fail(err, UF_ERR_SHAPE, "with keepdims, axis %d of %s %s must have length 1",
                           list[outer + j], call->names[k],
                           uf_tuple(array->ndim, array->shape).text);
    call->job.arrays[k] = view;
    return UF_OK;
}

/* The least step from one number of an input's block to the next; 0 if it has none. */
static int64_t step_in_block(const uf_job *job, int k)
{
    const uf_array *array = job->arrays[k];
    int64_t least = 0;

    for (int axis = array->ndim - uf_rank(job, k); axis < array->ndim; axis++) {
        int64_t step = array->shape[axis] > 1 ? uf_magnitude(array->strides[axis]) : 0;
        least = least == 0 || (step > 0 && step < least) ? step : least;
    }
    return least;
}

/* Whether output `k` has one core dimension, or those of some input. A product of matrices has
 * neither. */
static bool follows_inputs(const uf_prepared *call, int k)
{
    const uf_signature *signature = call->job.signature;
    bool follows = signature->ranks[k] == 1;

    for (int in = 0; in < call->ufunc->nin; in++)
        follows |= signature->ranks[in] == signature->ranks[k] &&
                   memcmp(signature->shapes[in], signature->shapes[k], signature->ranks[k]) == 0;
    return follows;
}

/* Whether the inputs' blocks lie side by side along an axis of the loop shape, as they do in a call
 * along axis 0. One that is broadcast has no say. */
static bool is_within_blocks(const uf_prepared *call, int axis)
{
    const uf_job *job = &call->job;
    bool is_within = false;

    for (int k = 0; k < call->ufunc->nin; k++) {
        const uf_array *array = job->arrays[k];
        int own = axis - job->ndim + array->ndim - uf_rank(job, k);
        int64_t step = step_in_block(job, k);
        if (step == 0 || own < 0 || array->shape[own] == 1 || array->strides[own] == 0)
            continue;
        if (uf_magnitude(array->strides[own]) >= step)
            return false;
        is_within = true;
    }
    return is_within;
}

/* How many of the loop shape's axes, in this order, go inside the core dimensions. */
static int count_inner_axes(const uf_prepared *call, const int order[])
{
    int count = 0;

    for (int i = 0; i < call->job.ndim && call->options->order == UF_ORDER_K; i++) {
        if (is_within_blocks(call, order[i]))
            count = i + 1;
        else if (call->job.shape[order[i]] > 1)
            break;
    }
    return count;
}

/* In order K the blocks are dense, as in NumPy. Where `axes` has moved them from the end, so that
 * the array could not then be in C order, they follow inputs that lie side by side. */
uf_status uf_core_layout(const uf_prepared *call, int k, uf_layout *layout, uf_error *err)
{
    const uf_job *job = &call->job;
    int own = uf_own_axes(call, k), list[UF_MAX_DIMS] = {0}, order[UF_MAX_DIMS];
    uf_order wanted = call->options->order;

    layout->ndim = job->ndim + own;
    if (job->ndim + uf_max(own, uf_rank(job, k)) > UF_MAX_DIMS)
        return uf_fail(err, UF_ERR_SHAPE, "%s would have more than %d axes", call->names[k],
                       UF_MAX_DIMS);
    UF_TRY(uf_list_axes(call, k, layout->ndim, list, err));
    uf_output_order(call, order);
    bool is_moved = own > 0 && list[layout->ndim - 1] != layout->ndim - 1;
    int inner = is_moved && follows_inputs(call, k) ? count_inner_axes(call, order) : 0;
    for (int axis = 0; axis < layout->ndim; axis++) {
        layout->shape[list[axis]] = axis < job->ndim ? job->shape[axis] : 1;
        layout->order[axis] = wanted == UF_ORDER_F   ? axis
                              : wanted == UF_ORDER_C ? layout->ndim - 1 - axis
                              : axis < inner         ? list[order[axis]]
                              : axis < inner + own   ? list[layout->ndim - 1 - axis + inner]
                                                     : list[order[axis - own]];
    }
    for (int j = 0, used = job->ndim; j < uf_rank(job, k); j++)
        if (!is_missing(call, k, j))
            layout->shape[list[used++]] = call->sizes[job->signature->shapes[k][j]];
    return uf_check_shape(layout->ndim, layout->shape, call->names[k], err);
}
