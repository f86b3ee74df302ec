/* From a call that the runtime has prepared to its results. */
#include "python/ufunc.h"

enum {
    BRIEF_PICOSECONDS = 25000000, /* less work is over before the GIL could go and come back */
    PICOSECONDS_PER_ELEMENT = 1000,
};

int py_settle_oversized(py_operand *operand, uf_prepared *call, int k)
{
    uf_dtype dtype = call->job.loop->dtypes[k];
    uf_array *array = &operand->array;

    if (!operand->is_oversized)
        return 0;
    if (dtype == UF_UINT64)
        array->value.integer = (int64_t)PyLong_AsUnsignedLongLong(operand->object);
    else if (!uf_is_integer(dtype))
        array->value.parts[0] = PyLong_AsDouble(operand->object);
    array->dtype = uf_is_integer(dtype) ? UF_UINT64 : UF_FLOAT64;
    call->job.arrays[k] = array; /* a gufunc had a copy of the placeholder */
    call->narrowed &= ~((uint32_t)1 << k);
    if ((dtype == UF_UINT64 || !uf_is_integer(dtype)) && !PyErr_Occurred())
        return 0;
    PyErr_Clear();
    return py_refuse(operand, PyExc_OverflowError, "is an int that does not fit %s",
                     uf_dtype_name(dtype));
}

int py_allocate_outputs(py_frame *frame, py_operand outputs[], uf_prepared *call)
{
    uf_job *job = &call->job;
    uf_layout layout;

    for (int k = call->ufunc->nin; k < job->operands; k++) {
        if (job->arrays[k])
            continue;
        if (job->loop->dtypes[k] == UF_RECORD)
            py_set_records(&outputs[k - call->ufunc->nin], py_struct_of(job->loop, k));
        uf_output_layout(call, k, &layout);
        PY_TRY(py_allocate(frame, &outputs[k - call->ufunc->nin], job->loop->dtypes[k], layout.ndim,
                           layout.shape, layout.order, &call->place));
    }
    /* Only now, so that one output has no say in the layout of the next. */
    for (int k = call->ufunc->nin; k < job->operands; k++)
        if (!job->arrays[k])
            job->arrays[k] = &outputs[k - call->ufunc->nin].array;
    return 0;
}

/* One element can take any time if the cost depends on the data, or on code that we do not see. A
 * gufunc is taken to nest a loop for each core dimension of each operand. An empty axis counts as
 * 1, since a fold still has its output to fill. */
static bool is_brief(const uf_job *job, int64_t visits)
{
    double cost = ((double)job->loop->cost + PICOSECONDS_PER_ELEMENT) * (double)visits;

    for (int axis = 0; axis < job->ndim; axis++)
        cost *= (double)uf_max(job->shape[axis], 1);
    for (int k = 0; job->signature && k < job->operands; k++)
        for (int j = 0; j < uf_rank(job, k); j++)
            cost *= (double)uf_max(job->sizes[job->signature->shapes[k][j]], 1);
    return cost < BRIEF_PICOSECONDS &&
           !(job->loop->flags & (UF_LOOP_UNEVEN | UF_LOOP_IN_ORDER | UF_LOOP_EXCLUSIVE));
}

static bool is_all_brief(const uf_prepared *call, int64_t visits)
{
    return is_brief(&call->job, visits) && (!call->map || is_brief(&call->map->call.job, visits));
}

static uf_status run_prepared(void *call, uf_error *err)
{
    return uf_run(call, err);
}

int py_run_prepared(py_frame *frame, uf_prepared *call, int64_t visits)
{
    py_work_kind kind = is_all_brief(call, visits) ? PY_BRIEF
                        : uf_is_repeatable(call)   ? PY_REPEATABLE
                                                   : PY_ONCE_ONLY;

    PY_TRY(py_run(frame, &call->place, run_prepared, call, kind));
    return call->job.loop->parts || call->map ? py_write_records_back(frame) : 0;
}
