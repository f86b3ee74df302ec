/* Finds the shape of a call, and the layout of the outputs that it allocates. */
#include "call/core_axes.h"

/* How many of an array's axes are in the loop shape. */
static int outer_axes(const uf_job *job, int k)
{
    return job->arrays[k]->ndim - uf_rank(job, k);
}

static uf_text shape_of(const uf_prepared *call, int k)
{
    return uf_tuple(outer_axes(&call->job, k), call->job.arrays[k]->shape);
}

static const char *aside(const uf_job *job)
{
    return job->signature ? ", core dimensions aside" : "";
}

/* Outputs take part in broadcasting, but are never stretched. */
static uf_status check_outputs(const uf_prepared *call, uf_error *err)
{
    const uf_job *job = &call->job;

    for (int k = 0; k < job->operands; k++) {
        const uf_array *array = job->arrays[k];
        if (!array && job->signature)
            UF_TRY(uf_core_layout(call, k, &(uf_layout){0}, err));
        if (!array || !(job->roles[k] & UF_WRITES))
            continue;
        bool same = outer_axes(job, k) == job->ndim;
        for (int axis = 0; same && axis < job->ndim; axis++)
            same = array->shape[axis] == job->shape[axis];
        if (!same)
            return uf_fail(err, UF_ERR_SHAPE,
                           "%s %s is written, so it must have the call's shape %s%s",
                           call->names[k], shape_of(call, k).text,
                           uf_tuple(job->ndim, job->shape).text, aside(job));
    }
    return UF_OK;
}

uf_status uf_broadcast(uf_prepared *call, uf_error *err)
{
    uf_job *job = &call->job;
    int count = uf_array_count(job);

    job->shape = call->shape;
    job->ndim = 0;
    for (int k = 0; k < count; k++)
        if (job->arrays[k] && outer_axes(job, k) > job->ndim)
            job->ndim = outer_axes(job, k);

    for (int axis = job->ndim - 1; axis >= 0; axis--) {
        int setter = -1;
        call->shape[axis] = 1;
        for (int k = 0; k < count; k++) {
            const uf_array *array = job->arrays[k];
            int own = array ? axis - (job->ndim - outer_axes(job, k)) : -1;
            if (own < 0 || array->shape[own] == 1 || array->shape[own] == call->shape[axis])
                continue;
            if (setter >= 0)
                return uf_fail(err, UF_ERR_SHAPE, "%s %s and %s %s do not broadcast%s",
                               call->names[setter], shape_of(call, setter).text, call->names[k],
                               shape_of(call, k).text, aside(job));
            setter = k;
            call->shape[axis] = array->shape[own];
        }
    }
    UF_TRY(uf_check_shape(job->ndim, job->shape, "the result", err));
    return check_outputs(call, err);
}

void uf_output_order(const uf_prepared *call, int order[])
{
    const uf_job *job = &call->job;
    uf_order wanted = call->options->order;
    bool fortran = wanted == UF_ORDER_F || wanted == UF_ORDER_A;

    if (job->ndim == 1) {
        order[0] = 0;
        return;
    }
    for (int k = 0; wanted == UF_ORDER_A && k < uf_array_count(job); k++)
        fortran &= !job->arrays[k] || uf_is_fortran(job->arrays[k]);
    uf_order_axes(job->arrays, job->signature ? job->signature->ranks : NULL,
                  wanted == UF_ORDER_K ? uf_array_count(job) : 0, job->ndim, order);
    for (int axis = 0; fortran && axis < job->ndim; axis++)
        order[axis] = axis;
}

void uf_output_layout(const uf_prepared *call, int k, uf_layout *layout)
{
    if (call->run) {
        layout->ndim = call->layout.ndim;
        for (int axis = 0; axis < layout->ndim; axis++) {
            layout->shape[axis] = call->layout.shape[axis];
            layout->order[axis] = call->layout.order[axis];
        }
    } else if (call->job.signature) {
        (void)uf_core_layout(call, k, layout, NULL); /* uf_broadcast has seen it succeed */
    } else {
        layout->ndim = call->job.ndim;
        for (int axis = 0; axis < layout->ndim; axis++)
            layout->shape[axis] = call->job.shape[axis];
        uf_output_order(call, layout->order);
    }
}
