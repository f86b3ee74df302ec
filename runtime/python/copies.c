/* Making device arrays, and copying into and out of them. */
#include "python/device_array.h"
#include "python/library.h"
#include "python/records.h"

static uf_status copy_elements(void *context, uf_error *err)
{
    const py_frame *frame = context;
    return uf_copy(&frame->operands[1].array, &frame->operands[0].array, &frame->options.core, err);
}

static int take_both(py_frame *frame, const py_keywords *keywords, PyObject *source,
                     PyObject *destination)
{
    PY_TRY(py_read_options(frame->who, keywords, &frame->options));
    PY_TRY(py_add(frame, source, "the source", false));
    PY_TRY(py_add(frame, destination, "out", true));
    PY_TRY(py_refuse_masks(frame));
    PY_TRY(py_view_all(frame));
    if (frame->operands[0].is_oversized)
        return py_refuse(&frame->operands[0], PyExc_OverflowError, "does not fit int64");
    return 0;
}

static int run_copy(py_frame *frame)
{
    const py_operand *source = &frame->operands[0], *destination = &frame->operands[1];
    const uf_array *arrays[] = {&source->array, &destination->array};
    const char *names[] = {source->name, destination->name};
    uf_options options = {.stream = frame->options.core.stream};
    uf_place place;
    uf_error err;

    PY_TRY(py_need_same_records(destination, source));
    PY_TRY(
        py_check(frame->who, uf_place_call(NULL, arrays, names, 2, &options, &place, &err), &err));
    return py_run(frame, &place, copy_elements, frame, PY_ONCE_ONLY);
}

/* Returns the destination, which `provide` checks or allocates unless it is NULL. */
static PyObject *copy_array(const char *who, const py_keywords *keywords, PyObject *source,
                            PyObject *destination, int (*provide)(py_frame *))
{
    py_frame *frame = py_open(who, NULL);
    PyObject *result = NULL;

    if (frame && take_both(frame, keywords, source, destination) == 0 &&
        (!provide || provide(frame) == 0) && run_copy(frame) == 0)
        result = py_result(frame, &frame->operands[1]);
    py_close(frame);
    return result;
}

static int prepare_download(py_frame *frame)
{
    const uf_array *source = &frame->operands[0].array;
    py_operand *out = &frame->operands[1];

    frame->model = NULL;
    if (!out->object && frame->operands[0].records)
        py_set_records(out, frame->operands[0].records);
    if (!out->object)
        return py_allocate(frame, out, source->dtype, source->ndim, source->shape, NULL, NULL);
    if (out->array.memory != UF_HOST_MEMORY)
        return py_refuse(out, PyExc_TypeError, "is not on the host");
    if (out->array.ndim != source->ndim ||
        memcmp(out->array.shape, source->shape, (size_t)source->ndim * sizeof(int64_t)) != 0)
        return py_refuse(out, PyExc_ValueError, "has shape %s, but the array has %s",
                         uf_tuple(out->array.ndim, out->array.shape).text,
                         uf_tuple(source->ndim, source->shape).text);
    return 0;
}

PyObject *py_download(const char *who, PyObject *array)
{
    return copy_array(who, &(py_keywords){0}, array, NULL, prepare_download);
}

PyObject *py_copy_to_host(PyObject *array, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"out", NULL};
    PyObject *out = Py_None;

    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O:copy_to_host", names, &out))
        return NULL;
    return copy_array("copy_to_host", &(py_keywords){0}, array, out == Py_None ? NULL : out,
                      prepare_download);
}

int py_assign(PyObject *array, PyObject *index, PyObject *value)
{
    if (!value) {
        PyErr_SetString(PyExc_ValueError, "the elements of an array cannot be deleted");
        return -1;
    }
    PyObject *view = py_slice(array, index);
    PyObject *result = view ? copy_array("assignment", &(py_keywords){0}, value, view, NULL) : NULL;
    Py_XDECREF(view);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* An array in C order, on the target that the options name, or on cuda. */
static PyObject *new_array_for(const char *who, uf_options options, uf_dtype dtype,
                               PyArray_Descr *records, int ndim, const int64_t shape[])
{
    uf_place place;
    uf_error err;

    if (py_check(who, uf_check_shape(ndim, shape, "the array", &err), &err) < 0 ||
        py_device_named(who, options, &place) < 0 ||
        py_check(who, uf_enter(&place, &err), &err) < 0)
        return NULL;
    PyObject *array = py_new_device_array(who, dtype, records, ndim, shape, NULL, &place);
    uf_status left = uf_leave(&place, UF_OK, &err);
    if (array && py_check(who, left, &err) < 0)
        Py_CLEAR(array);
    return array;
}

static int prepare_upload(py_frame *frame)
{
    const uf_array *source = &frame->operands[0].array;
    py_operand *copy = &frame->operands[1];
    uf_options options = frame->options.core;

    if (source->memory != UF_HOST_MEMORY)
        options.device = source->device;
    copy->library = &py_own;
    copy->object = new_array_for(frame->who, options, source->dtype, frame->operands[0].records,
                                 source->ndim, source->shape);
    return copy->object ? py_own.view(copy) : -1;
}

PyObject *py_to_device(PyObject *module, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"a", "target", "device", "stream", NULL};
    PyObject *source;
    py_keywords given = {0};

    (void)module;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O|O$OO:to_device", names, &source,
                                     &given.of[KEY_TARGET], &given.of[KEY_DEVICE],
                                     &given.of[KEY_STREAM]))
        return NULL;
    return copy_array("to_device", &given, source, NULL, prepare_upload);
}

PyObject *py_empty(PyObject *module, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"shape", "dtype", "target", "device", "stream", NULL};
    PyObject *lengths;
    py_keywords given = {0};
    py_options options = {0};
    int64_t shape[UF_MAX_DIMS];
    PyArray_Descr *records = NULL;

    (void)module;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O|OO$OO:empty", names, &lengths,
                                     &given.of[KEY_DTYPE], &given.of[KEY_TARGET],
                                     &given.of[KEY_DEVICE], &given.of[KEY_STREAM]))
        return NULL;
    PyObject *dtype = given.of[KEY_DTYPE];
    if (dtype && PyArray_DescrCheck(dtype) && py_is_record((PyArray_Descr *)dtype)) {
        records = (PyArray_Descr *)dtype;
        given.of[KEY_DTYPE] = NULL;
    }
    int ndim = py_read_options("empty", &given, &options) < 0 ? -1 : py_read_shape(lengths, shape);
    if (ndim < 0)
        return NULL;
    if (records)
        options.core.dtype = UF_RECORD;
    return new_array_for("empty", options.core,
                         options.core.dtype ? options.core.dtype : UF_FLOAT64, records, ndim,
                         shape);
}
