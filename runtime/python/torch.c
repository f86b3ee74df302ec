/* PyTorch tensors, on the host or on a GPU. */
#include "python/dlpack.h"

/* A lazily conjugated or negated view has other values than its memory. */
static PyObject *resolved_tensor(const py_operand *operand)
{
    PyObject *tensor = operand->object;
    int is_lazy = py_take_truth(PyObject_CallMethodNoArgs(tensor, py_names.is_conj));

    if (is_lazy == 0)
        is_lazy = py_take_truth(PyObject_CallMethodNoArgs(tensor, py_names.is_neg));
    if (is_lazy <= 0)
        return is_lazy < 0 ? NULL : Py_NewRef(tensor);
    if (operand->is_written) {
        py_refuse(operand, PyExc_ValueError, "is a conjugated or negated view, so it is read-only");
        return NULL;
    }
    return PyObject_CallMethod(tensor, "clone", NULL);
}

/* Before version 2.10, PyTorch has only the Python side of DLPack. */
static int view_older_tensor(py_operand *operand, PyObject *tensor)
{
    DLDevice device;

    PY_TRY(py_dlpack_device(tensor, &device));
    if (py_is_host_device(device))
        return py_import_dlpack(operand, tensor, NULL);

    PyObject *current = py_import("torch", "cuda.current_stream");
    PyObject *stream = current ? PyObject_CallFunction(current, "i", device.device_id) : NULL;
    int found = stream ? py_read_stream(operand->frame->who, stream, &operand->stream) : -1;
    Py_XDECREF(current);
    Py_XDECREF(stream);
    PY_TRY(found);
    operand->has_stream = true;
    return py_import_dlpack(operand, tensor, &(long long){DLPACK_NO_STREAM});
}

static int view_torch(py_operand *operand)
{
    int needs_grad = py_take_truth(PyObject_GetAttr(operand->object, py_names.requires_grad));

    PY_TRY(needs_grad);
    if (needs_grad)
        return py_refuse(operand, PyExc_TypeError,
                         "requires grad, and a ufunc has no gradient; pass its detach()");
    PyObject *tensor = resolved_tensor(operand);
    int viewed = tensor ? py_exchange_dlpack(operand, tensor) : -1;
    if (viewed == 0)
        viewed = view_older_tensor(operand, tensor);
    Py_XDECREF(tensor);
    return viewed < 0 ? -1 : 0;
}

static int allocate_torch(py_operand *result, const int order[], const uf_place *place)
{
    static PyObject *dtypes[UF_COMPLEX128 + 1], *keywords;
    const py_operand *model = result->frame->model;
    uf_array *array = &result->array;
    PyObject **dtype = &dtypes[array->dtype];
    int64_t steps[UF_MAX_DIMS];

    (void)order;
    (void)place;
    if ((!*dtype && !(*dtype = py_import("torch", uf_dtype_name(array->dtype)))) ||
        (!keywords && !(keywords = PyTuple_Pack(1, py_names.dtype))))
        return -1;
    for (int axis = 0; axis < array->ndim; axis++)
        steps[axis] = array->strides[axis] / uf_dtypes[array->dtype].size;

    PyObject *args[] = {model->object, py_tuple(array->ndim, array->shape),
                        py_tuple(array->ndim, steps), *dtype};
    if (args[1] && args[2])
        result->object = PyObject_VectorcallMethod(py_names.new_empty_strided, args, 3, keywords);
    Py_XDECREF(args[1]);
    Py_XDECREF(args[2]);
    if (!result->object)
        return -1;
    result->has_stream = model->has_stream;
    result->stream = model->stream;
    return py_take_pointer(PyObject_CallMethodNoArgs(result->object, py_names.data_ptr),
                           &array->data);
}

/* Autograd must learn that a tensor was overwritten, in case it saved it for a gradient. */
static PyObject *finish_torch(const py_operand *operand)
{
    static PyObject *note_write;

    if (operand->is_fresh)
        return Py_NewRef(operand->object);
    if (!note_write && !(note_write = py_import("torch", "autograd.graph.increment_version")))
        return NULL;
    PyObject *none = PyObject_CallOneArg(note_write, operand->object);
    Py_XDECREF(none);
    return none ? Py_NewRef(operand->object) : NULL;
}

const py_library py_torch = {.view = view_torch,
                             .allocate = allocate_torch,
                             .finish = finish_torch,
                             .has_host_arrays = true};
