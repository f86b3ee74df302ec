/* The module's pool of device memory, and arrays that the host and the device can both reach. */
#include "python/device_array.h"
#include "python/streams.h"
#include "python/tools.h"

int py_find_device(const char *who, const py_keywords *given, uf_options *options)
{
    py_options read = {0};
    uf_place place;

    PY_TRY(py_read_options(who, given, &read));
    PY_TRY(py_device_named(who, read.core, &place));
    *options = read.core;
    options->target = place.target;
    return 0;
}

int py_check_public(const char *who, uf_status status, uf_error *err)
{
    const char *colon = status ? strstr(err->message, ": ") : NULL;

    if (colon)
        memmove(err->message, colon + 2, strlen(colon + 2) + 1);
    return py_check(who, status, err);
}

static int parse_device(const char *format, PyObject *args, PyObject *kwargs, uf_options *options)
{
    static char *names[] = {"target", "device", NULL};
    py_keywords given = {0};

    if (!PyArg_ParseTupleAndKeywords(args, kwargs, format, names, &given.of[KEY_TARGET],
                                     &given.of[KEY_DEVICE]))
        return -1;
    return py_find_device(strchr(format, ':') + 1, &given, options);
}

PyObject *py_memory_info(PyObject *module, PyObject *args, PyObject *kwargs)
{
    uf_memory_usage usage;
    uf_options options;
    uf_place place;
    uf_error err;

    (void)module;
    if (parse_device("|O$O:memory_info", args, kwargs, &options) < 0 ||
        py_check("memory_info", py_place_named(&options, &place, &err), &err) < 0 ||
        py_check_public("memory_info", uf_memory_info(&usage, &options, &err), &err) < 0)
        return NULL;
    return Py_BuildValue("{sL sL sL sL sL sL}", "free", (long long)usage.free, "total",
                         (long long)usage.total, "allocated", (long long)py_allocated_bytes(&place),
                         "peak", (long long)usage.peak, "held", (long long)usage.held, "limit",
                         (long long)usage.limit);
}

PyObject *py_set_memory_limit(PyObject *module, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"nbytes", "target", "device", NULL};
    static const char who[] = "set_memory_limit";
    py_keywords given = {0};
    uf_options options;
    long long bytes;
    uf_error err;

    (void)module;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "L|O$O:set_memory_limit", names, &bytes,
                                     &given.of[KEY_TARGET], &given.of[KEY_DEVICE]) ||
        py_find_device(who, &given, &options) < 0)
        return NULL;
    if (bytes < 0)
        return PyErr_Format(PyExc_ValueError, "%s: nbytes must not be negative", who);
    uf_status status = uf_set_memory_limit((uint64_t)bytes, &options, &err);
    return py_check_public(who, status, &err) < 0 ? NULL : Py_NewRef(Py_None);
}

PyObject *py_release_memory(PyObject *module, PyObject *args, PyObject *kwargs)
{
    uf_options options;
    uf_error err;

    (void)module;
    if (parse_device("|O$O:release_memory", args, kwargs, &options) < 0)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    uf_status status = uf_release_memory(&options, &err);
    PyEval_RestoreThread(thread);
    return py_check_public("release_memory", status, &err) < 0 ? NULL : Py_NewRef(Py_None);
}

typedef uf_status shared_maker(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                               const uf_options *options, uf_error *err);

static int make_shared(shared_maker *make, const char *format, PyObject *args, PyObject *kwargs,
                       uf_array *array)
{
    static char *names[] = {"shape", "dtype", "target", "device", NULL};
    const char *who = strchr(format, ':') + 1;
    int64_t shape[UF_MAX_DIMS];
    py_keywords given = {0};
    uf_options options;
    PyObject *lengths;
    uf_error err;

    if (!PyArg_ParseTupleAndKeywords(args, kwargs, format, names, &lengths, &given.of[KEY_DTYPE],
                                     &given.of[KEY_TARGET], &given.of[KEY_DEVICE]))
        return -1;
    PY_TRY(py_find_device(who, &given, &options));
    int ndim = py_read_shape(lengths, shape);
    PY_TRY(ndim);
    return py_check_public(
        who, make(array, options.dtype ? options.dtype : UF_FLOAT64, ndim, shape, &options, &err),
        &err);
}

/* A NumPy array over memory that `base` owns. It takes over `base`. */
static PyObject *numpy_over(const uf_array *array, PyObject *base)
{
    PyArray_Descr *descr = py_descr(array->dtype);
    PyObject *view =
        descr ? PyArray_NewFromDescr(&PyArray_Type, descr, array->ndim, (npy_intp *)array->shape,
                                     (npy_intp *)array->strides, array->data,
                                     array->data ? NPY_ARRAY_WRITEABLE : 0, NULL)
              : NULL;

    if (!view || !array->data)
        Py_DECREF(base);
    else if (PyArray_SetBaseObject((PyArrayObject *)view, base) < 0)
        Py_CLEAR(view);
    return view;
}

static void free_pinned(uf_array *array)
{
    PyThreadState *thread = PyEval_SaveThread();

    uf_free(array);
    PyEval_RestoreThread(thread);
    PyMem_Free(array);
}

static void drop_pinned(PyObject *capsule)
{
    free_pinned(PyCapsule_GetPointer(capsule, NULL));
}

PyObject *py_empty_pinned(PyObject *module, PyObject *args, PyObject *kwargs)
{
    uf_array *array = PyMem_Calloc(1, sizeof *array);
    PyObject *owner = NULL;

    (void)module;
    if (!array)
        return PyErr_NoMemory();
    if (make_shared(uf_empty_pinned, "O|OO$O:empty_pinned", args, kwargs, array) == 0)
        owner = PyCapsule_New(array, NULL, drop_pinned);
    if (owner)
        return numpy_over(array, owner);
    free_pinned(array);
    return NULL;
}

PyObject *py_empty_managed(PyObject *module, PyObject *args, PyObject *kwargs)
{
    uf_array array;

    (void)module;
    if (make_shared(uf_empty_managed, "O|OO$O:empty_managed", args, kwargs, &array) < 0)
        return NULL;
    PyObject *adopted = py_adopt_array(&array);
    if (!adopted)
        uf_free(&array);
    return adopted;
}

PyObject *py_host_view(PyObject *object, PyObject *unused)
{
    const py_device_array *owner = py_owner_of(object);
    uf_options options = {.target = owner->array.owned.target, .device = owner->array.device};
    uf_place place;
    uf_error err;

    (void)unused;
    if (owner->array.owned.allocator != UF_MANAGED)
        return PyErr_Format(PyExc_TypeError, "host_view: the array is not from uf.empty_managed");
    if (py_check("host_view", py_place_named(&options, &place, &err), &err) < 0 ||
        py_check("host_view", uf_enter(&place, &err), &err) < 0 ||
        py_check("host_view", uf_leave(&place, py_wait_for_device(&place, &err), &err), &err) < 0)
        return NULL;
    return numpy_over(&((py_device_array *)object)->array, Py_NewRef(object));
}
