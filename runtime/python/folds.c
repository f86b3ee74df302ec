/* reduce, accumulate and reduceat. The frame has the array, any indices, the output, and then any
 * mask and initial value. */
#include "python/library.h"
#include "python/ufunc.h"

/* Prepares the call, from a frame that has its options. */
typedef int fold_preparer(py_frame *frame, const uf_ufunc *ufunc, const py_keywords *given,
                          uf_prepared *call);

static int read_keepdims(const char *who, PyObject *given)
{
    if (given == Py_None || PyIndex_Check(given) || PyArray_IsScalar(given, Bool))
        return PyObject_IsTrue(given);
    PyErr_Format(PyExc_TypeError, "%s: keepdims must be a bool, not %R", who, given);
    return -1;
}

/* As in NumPy, any other number is cast. */
static int settle_initial(py_operand *start, uf_prepared *call)
{
    uf_dtype total = call->job.loop->dtypes[0];

    if (PyComplex_CheckExact(start->object) && total != UF_BOOL && total < UF_COMPLEX64)
        return py_refuse(start, PyExc_TypeError, "is complex, but the total is %s",
                         uf_dtype_name(total));
    return py_settle_oversized(start, call, 0);
}

static int prepare_reduce(py_frame *frame, const uf_ufunc *ufunc, const py_keywords *given,
                          uf_prepared *call)
{
    PyObject *axis = given->of[KEY_AXIS], *initial = given->of[KEY_INITIAL];
    uf_options *options = &frame->options.core;
    py_operand *start = NULL;
    uf_axes axes = {.count = 1};
    uf_error err;

    if (py_is_given(given, KEY_AXIS))
        PY_TRY(py_read_axes(frame->who, axis, &axes));
    if (given->of[KEY_KEEPDIMS])
        PY_TRY(options->keepdims = read_keepdims(frame->who, given->of[KEY_KEEPDIMS]));
    options->ignore_identity = initial == Py_None;
    if (py_is_given(given, KEY_INITIAL) && initial != Py_Ellipsis) {
        start = &frame->operands[frame->count];
        PY_TRY(py_add(frame, initial, "initial", false));
        options->initial = &start->array;
    }
    options->where = frame->where ? &frame->where->array : NULL;
    PY_TRY(py_view_all(frame));
    uf_status status =
        uf_prepare_reduce(call, ufunc, &frame->operands[0].array, axis == Py_None ? NULL : &axes,
                          &frame->operands[1].array, options, &err);
    PY_TRY(py_check(frame->who, status, &err));
    return start ? settle_initial(start, call) : 0;
}

/* As in NumPy, None and a tuple will do if they come to one axis. */
static int read_only_axis(const py_frame *frame, PyObject *given, int *axis)
{
    uf_axes axes = {.count =
                        given == Py_None ? (int32_t)uf_max(frame->operands[0].array.ndim, 1) : 1};

    if (given && given != Py_None)
        PY_TRY(py_read_axes(frame->who, given, &axes));
    *axis = axes.axis[0];
    if (axes.count == 1)
        return 0;
    PyErr_Format(PyExc_ValueError, "%s: it folds along one axis, not %d", frame->who, axes.count);
    return -1;
}

static int prepare_accumulate(py_frame *frame, const uf_ufunc *ufunc, const py_keywords *given,
                              uf_prepared *call)
{
    py_operand *operands = frame->operands;
    uf_error err;
    int axis;

    PY_TRY(py_view_all(frame));
    PY_TRY(read_only_axis(frame, given->of[KEY_AXIS], &axis));
    return py_check(frame->who,
                    uf_prepare_accumulate(call, ufunc, &operands[0].array, axis, &operands[1].array,
                                          &frame->options.core, &err),
                    &err);
}

static int prepare_reduceat(py_frame *frame, const uf_ufunc *ufunc, const py_keywords *given,
                            uf_prepared *call)
{
    py_operand *operands = frame->operands, *indices = &operands[1];
    uf_error err;
    int axis;

    PY_TRY(py_make_strong(indices));
    PY_TRY(py_view_all(frame));
    PY_TRY(read_only_axis(frame, given->of[KEY_AXIS], &axis));
    if (indices->library == &py_numpy && indices->owner && uf_size(&indices->array) == 0)
        indices->array.dtype = UF_INT64; /* NumPy made floats of an empty list */
    return py_check(frame->who,
                    uf_prepare_reduceat(call, ufunc, &operands[0].array, &indices->array, axis,
                                        &operands[2].array, &frame->options.core, &err),
                    &err);
}

static int add_fold_operands(py_frame *frame, py_arguments *arguments)
{
    PY_TRY(py_spread_out(frame->who, arguments));
    for (int k = 0; k < arguments->nin; k++)
        PY_TRY(py_add(frame, arguments->inputs[k], k ? "indices" : "array", false));
    PY_TRY(py_add(frame, arguments->outputs[0], "out", true));
    return py_add_where(frame, arguments->keywords.of[KEY_WHERE]);
}

static int compute_fold(py_frame *frame, const uf_ufunc *ufunc, const py_arguments *arguments,
                        fold_preparer *prepare_method)
{
    uf_prepared *call = &frame->call;

    if (ufunc->signature) {
        PyErr_Format(PyExc_RuntimeError, "%s: a gufunc has no such method", frame->who);
        return -1;
    }
    PY_TRY(py_read_options(frame->who, &arguments->keywords, &frame->options));
    PY_TRY(py_make_strong(&frame->operands[0]));
    PY_TRY(prepare_method(frame, ufunc, &arguments->keywords, call));
    PY_TRY(py_refuse_masks(frame));
    PY_TRY(py_allocate_outputs(frame, &frame->operands[arguments->nin], call));

    /* The segments of reduceat may overlap. */
    return py_run_prepared(frame, call,
                           arguments->nin == 2 ? uf_size(&frame->operands[1].array) : 1);
}

static PyObject *dispatch_fold(py_ufunc *ufunc, const py_method *method, PyObject *const args[],
                               Py_ssize_t count, PyObject *names, fold_preparer *prepare_method)
{
    uf_text who = py_method_name(ufunc, PyUnicode_AsUTF8(method->name));
    py_arguments arguments;
    PyObject *result = NULL;

    if (py_parse_fold(ufunc, method, args, count, names, &arguments) < 0)
        return NULL;
    py_frame *frame = py_open(who.text, ufunc->definition->loops);
    if (frame && add_fold_operands(frame, &arguments) == 0) {
        if (frame->is_overridden)
            result = py_override(ufunc, method->name, &arguments, frame);
        else if (compute_fold(frame, ufunc->definition->ufunc, &arguments, prepare_method) == 0)
            result = py_return(NULL, &arguments, frame);
    }
    py_close(frame);
    return result;
}

PyObject *py_reduce(PyObject *ufunc, PyObject *const args[], Py_ssize_t count, PyObject *names)
{
    py_method method = {.name = py_names.reduce, .nin = 1, .is_reduce = true};
    return dispatch_fold((py_ufunc *)ufunc, &method, args, count, names, prepare_reduce);
}

PyObject *py_accumulate(PyObject *ufunc, PyObject *const args[], Py_ssize_t count, PyObject *names)
{
    py_method method = {.name = py_names.accumulate, .nin = 1};
    return dispatch_fold((py_ufunc *)ufunc, &method, args, count, names, prepare_accumulate);
}

PyObject *py_reduceat(PyObject *ufunc, PyObject *const args[], Py_ssize_t count, PyObject *names)
{
    py_method method = {.name = py_names.reduceat, .nin = 2};
    return dispatch_fold((py_ufunc *)ufunc, &method, args, count, names, prepare_reduceat);
}
