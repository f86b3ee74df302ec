#include "plan/plan.h"

#include "base/overlap.h"
#include "plan/tuning.h"

typedef enum verdict { UNDECIDED, STAYS_OUTSIDE, GOES_INSIDE } verdict;

/* `outer` moves inside `inner` only if every array that strides along both agrees. */
static verdict compare_axes(const uf_array *const arrays[], const uint8_t ranks[], int count,
                            int ndim, int outer, int inner)
{
    verdict result = UNDECIDED;

    for (int k = 0; k < count; k++) {
        if (!arrays[k])
            continue;
        int all = ndim + (ranks ? ranks[k] : 0);
        int64_t along_outer = uf_magnitude(uf_broadcast_stride(arrays[k], all, outer));
        int64_t along_inner = uf_magnitude(uf_broadcast_stride(arrays[k], all, inner));
        if (along_outer == 0 || along_inner == 0)
            continue;
        if (along_inner <= along_outer)
            return STAYS_OUTSIDE;
        result = GOES_INSIDE;
    }
    return result;
}

void uf_order_axes(const uf_array *const arrays[], const uint8_t ranks[], int count, int ndim,
                   int order[])
{
    for (int placed = 0; placed < ndim; placed++) {
        int axis = ndim - 1 - placed, position = placed;

        for (int i = placed - 1; i >= 0; i--) {
            verdict result = compare_axes(arrays, ranks, count, ndim, axis, order[i]);
            if (result == STAYS_OUTSIDE)
                break;
            if (result == GOES_INSIDE)
                position = i;
        }
        for (int i = placed; i > position; i--)
            order[i] = order[i - 1];
        order[position] = axis;
    }
}

/* Walks an axis from its other end if that takes every array forwards. */
static void face_forwards(uf_plan *plan, int64_t length, int64_t stride[])
{
    for (int k = 0; k < plan->arrays; k++)
        if (stride[k] > 0)
            return;
    for (int k = 0; k < plan->arrays; k++) {
        plan->data[k] += stride[k] * (length - 1);
        stride[k] = -stride[k];
    }
}

/* Whether a step along a new axis carries on where the outermost one so far ends. */
static bool continues(const uf_plan *plan, const int64_t stride[])
{
    int last = plan->ndim - 1;

    for (int k = 0; k < plan->arrays; k++)
        if (stride[k] != plan->stride[last][k] * plan->length[last])
            return false;
    return true;
}

/* An operand whose blocks are empty may have no address, so it gets one that is never used. */
static bool is_hollow(const uf_job *job, int k)
{
    return job->signature && uf_size(job->arrays[k]) == 0;
}

void uf_make_plan(const uf_job *job, uf_plan *plan)
{
    bool in_order = job->loop->flags & (UF_LOOP_STATUS | UF_LOOP_IN_ORDER);
    int order[UF_MAX_DIMS];

    plan->arrays = uf_array_count(job);
    plan->ndim = 0;
    plan->count = 1;
    plan->length[0] = 1;
    for (int k = 0; k < plan->arrays; k++)
        plan->data[k] = is_hollow(job, k) ? (char *)plan : uf_data(job->arrays[k]);
    uf_order_axes(job->arrays, job->signature ? job->signature->ranks : NULL,
                  in_order ? 0 : plan->arrays, job->ndim, order);

    for (int i = 0; i < job->ndim; i++) {
        int64_t length = job->shape[order[i]], *stride = plan->stride[plan->ndim];
        if (length == 1)
            continue;
        for (int k = 0; k < plan->arrays; k++)
            stride[k] =
                is_hollow(job, k)
                    ? 0
                    : uf_broadcast_stride(job->arrays[k], job->ndim + uf_rank(job, k), order[i]);
        if (!in_order)
            face_forwards(plan, length, stride);
        plan->count *= length;
        if (plan->ndim > 0 && continues(plan, stride))
            plan->length[plan->ndim - 1] *= length;
        else
            plan->length[plan->ndim++] = length;
    }
    if (plan->ndim == 0) {
        plan->ndim = 1;
        for (int k = 0; k < plan->arrays; k++)
            plan->stride[0][k] = job->signature ? 0 : uf_dtypes[job->arrays[k]->dtype].size;
    }
}

int64_t uf_run_length(const uf_plan *plan, int array, int64_t step)
{
    int64_t run = 1;

    for (int axis = 0; axis < plan->ndim; axis++) {
        if (plan->length[axis] > 1 && plan->stride[axis][array] != run * step)
            break;
        run *= plan->length[axis];
    }
    return run;
}

bool uf_is_transposed(const uf_job *job, const uf_plan *plan, int array, int axis)
{
    return uf_magnitude(plan->stride[axis][array]) == uf_dtypes[job->arrays[array]->dtype].size &&
           uf_magnitude(plan->stride[0][array]) >= UF_CACHE_LINE;
}

int uf_transposed_axis(const uf_job *job, const uf_plan *plan)
{
    if (plan->count < UF_TILED_ELEMENTS || plan->length[0] < UF_TILED_SIDE || job->signature ||
        job->loop->flags & (UF_LOOP_STATUS | UF_LOOP_IN_ORDER))
        return 0;
    for (int axis = 1; axis < plan->ndim; axis++)
        for (int k = 0; k < plan->arrays && plan->length[axis] >= UF_TILED_SIDE; k++)
            if (uf_is_transposed(job, plan, k, axis))
                return axis;
    return 0;
}

uf_block uf_block_of(const uf_job *job, int k)
{
    const uf_array *array = job->arrays[k];
    uf_block block = {
        .dtype = job->loop->cores->dtypes[k], .through = job->loop->dtypes[k], .elements = 1};

    for (int own = array->ndim - 1, j = uf_rank(job, k) - 1; j >= 0; own--, j--) {
        int64_t length = job->sizes[job->signature->shapes[k][j]];
        int64_t stride = uf_broadcast_stride(array, array->ndim, own);
        int last = block.ndim - 1;
        block.elements *= length;
        if (length == 1)
            continue;
        if (last >= 0 && stride == block.stride[last] * block.length[last]) {
            block.length[last] *= length;
        } else {
            block.length[block.ndim] = length;
            block.stride[block.ndim++] = stride;
        }
    }
    block.size = uf_dtypes[block.dtype].size;
    if (block.ndim == 0 || block.elements == 0) {
        block.ndim = 1;
        block.length[0] = block.elements;
        block.stride[0] = block.size;
    }
    block.bytes = block.elements * block.size;
    block.is_dense = block.ndim == 1 && block.stride[0] == block.size;
    block.is_exact = array->dtype == block.dtype && block.through == block.dtype &&
                     !(array->flags & UF_BYTESWAPPED);
    return block;
}

bool uf_outputs_overlap(const uf_job *job)
{
    for (int k = 0; k < job->operands; k++) {
        if (!(job->roles[k] & UF_WRITES) || job->fresh >> k & 1)
            continue;
        if (uf_may_overlap_itself(job->arrays[k]))
            return true;
        for (int other = 0; other < k; other++)
            if (job->roles[other] & UF_WRITES && uf_may_share(job->arrays[k], job->arrays[other]))
                return true;
    }
    return false;
}

int64_t uf_scratch_bytes(const uf_job *job, uf_formula *formula)
{
    bool fits = true;
    int64_t bytes = formula ? formula(job->sizes, &fits) : 0;

    return fits && bytes <= UF_MAX_BLOCK ? bytes : -1;
}

double uf_picoseconds_each(const uf_job *job, const uf_plan *plan)
{
    double picoseconds = job->loop->cost;
    bool has_scalar = false;

    for (int i = 0; job->signature && i < job->signature->count; i++)
        picoseconds *= job->signature->dimensions[i].formula ? 1 : (double)job->sizes[i];
    for (int k = 0; k < job->operands; k++) {
        double bytes = uf_dtypes[job->loop->dtypes[k]].size;
        for (int j = 0; j < uf_rank(job, k); j++)
            bytes *= (double)job->sizes[job->signature->shapes[k][j]];
        if (plan && plan->stride[0][k] == 0)
            has_scalar = true;
        else
            picoseconds += UF_PICOSECONDS_PER_BYTE * bytes;
    }
    return picoseconds - (has_scalar ? job->loop->spared : 0);
}
