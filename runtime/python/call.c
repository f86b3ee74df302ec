/* Calling a ufunc. */
#include "python/library.h"
#include "python/ufunc.h"

#include "core/call.h"

enum {
    BRIEF_PICOSECONDS = 2000000, /* less work than this does not repay releasing the GIL */
    PICOSECONDS_PER_ELEMENT = 1000,
};

/* As in NumPy, a mask that is not yet an array is converted to bool. */
static int add_mask(py_frame *frame, PyObject *mask)
{
    if (!mask || mask == Py_True)
        return 0;
    PY_TRY(py_add(frame, mask, "where", false));

    py_operand *added = &frame->operands[frame->count - 1];
    if (added->library == &py_numpy && !PyArray_Check(mask))
        Py_SETREF(added->object, PyArray_FROM_OT(mask, NPY_BOOL));
    return added->object ? 0 : -1;
}

static int add_operands(py_frame *frame, const py_definition *definition,
                        const py_arguments *arguments)
{
    for (int k = 0; k < arguments->nin + arguments->nout; k++)
        PY_TRY(py_add(frame,
                      k < arguments->nin ? arguments->inputs[k]
                                         : arguments->outputs[k - arguments->nin],
                      definition->keywords[k], definition->ufunc->roles[k] & UF_WRITES));
    return add_mask(frame, arguments->keywords.of[KEY_WHERE]);
}

/* An int beyond int64 gets its value once the loop has said which dtype that must have. */
static int settle_oversized(py_operand *operand, uf_dtype dtype)
{
    uf_array *array = &operand->array;

    if (dtype == UF_UINT64)
        array->value.integer = (int64_t)PyLong_AsUnsignedLongLong(operand->object);
    else if (!uf_is_integer(dtype))
        array->value.parts[0] = PyLong_AsDouble(operand->object);
    array->dtype = uf_is_integer(dtype) ? UF_UINT64 : UF_FLOAT64;
    if ((dtype == UF_UINT64 || !uf_is_integer(dtype)) && !PyErr_Occurred())
        return 0;
    PyErr_Clear();
    return py_refuse(operand, PyExc_OverflowError, "is an int that does not fit %s",
                     uf_dtype_name(dtype));
}

static int prepare(py_frame *frame, const uf_ufunc *ufunc, uf_prepared *call)
{
    int count = ufunc->nin + ufunc->nout;
    uf_array *arrays[UF_MAX_OPERANDS];
    uf_error err;

    for (int k = 0; k < count; k++)
        arrays[k] = &frame->operands[k].array;
    if (frame->count > count)
        frame->options.core.where = &frame->operands[count].array;
    PY_TRY(py_check(frame->who, uf_prepare(call, ufunc, arrays, count, &frame->options.core, &err),
                    &err));
    for (int k = 0; k < ufunc->nin; k++) {
        if (frame->operands[k].is_oversized) {
            PY_TRY(settle_oversized(&frame->operands[k], call->job.loop->dtypes[k]));
            call->narrowed &= ~((uint32_t)1 << k);
        }
    }
    return 0;
}

static int allocate_outputs(py_frame *frame, uf_prepared *call)
{
    uf_job *job = &call->job;
    int order[UF_MAX_DIMS];
    bool has_order = false;

    for (int k = call->ufunc->nin; k < job->operands; k++) {
        if (job->arrays[k])
            continue;
        if (!has_order)
            uf_output_order(call, order);
        has_order = true;
        PY_TRY(py_allocate(frame, &frame->operands[k], job->loop->dtypes[k], job->ndim, job->shape,
                           order, &call->place));
        job->arrays[k] = &frame->operands[k].array;
    }
    return 0;
}

static int warn_of_gaps(const py_frame *frame, const py_arguments *arguments)
{
    bool has_out = arguments->nout == 0 || arguments->keywords.of[KEY_OUT];

    for (int k = 0; k < arguments->nout; k++)
        has_out |= arguments->outputs[k] != NULL;
    if (has_out || !frame->options.core.where)
        return 0;
    return PyErr_WarnFormat(PyExc_UserWarning, 1,
                            "%s: with where and no out, the elements that are left out are "
                            "uninitialised; if that is intended, pass out=None",
                            frame->who);
}

/* One element can take any time if the cost depends on the data, or on code that we do not see. */
static bool is_brief(const uf_job *job)
{
    double cost = (double)job->loop->cost + PICOSECONDS_PER_ELEMENT;

    for (int axis = 0; axis < job->ndim; axis++)
        cost *= (double)job->shape[axis];
    return cost < BRIEF_PICOSECONDS &&
           !(job->loop->flags & (UF_LOOP_UNEVEN | UF_LOOP_IN_ORDER | UF_LOOP_EXCLUSIVE));
}

static uf_status run_prepared(void *call, uf_error *err)
{
    return uf_run(call, err);
}

static int compute(py_frame *frame, const uf_ufunc *ufunc, const py_arguments *arguments)
{
    uf_prepared call;

    PY_TRY(py_read_options(frame->who, &arguments->keywords, &frame->options));
    PY_TRY(py_view_all(frame));
    PY_TRY(prepare(frame, ufunc, &call));
    PY_TRY(warn_of_gaps(frame, arguments));
    PY_TRY(allocate_outputs(frame, &call));
    return py_run(frame, &call.place, run_prepared, &call, is_brief(&call.job));
}

PyObject *py_call(PyObject *ufunc, PyObject *const args[], size_t count, PyObject *names)
{
    py_ufunc *self = (py_ufunc *)ufunc;
    const py_definition *definition = self->definition;
    PyObject *result = NULL;
    py_arguments arguments;

    if (py_parse_call(self, args, PyVectorcall_NARGS(count), names, &arguments) < 0)
        return NULL;
    py_frame *frame = py_open(definition->name, definition->loops);
    if (frame && add_operands(frame, definition, &arguments) == 0) {
        if (frame->is_overridden)
            result = py_override(self, py_names.__call__, &arguments, frame);
        else if (compute(frame, definition->ufunc, &arguments) == 0)
            result = py_return(ufunc, &arguments, frame);
    }
    py_close(frame);
    return result;
}
