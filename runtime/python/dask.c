/* What Dask's apply_gufunc must be told. Its signatures have only plain names, and its trial call
 * would not get past a fixed or computed dimension. So we plan the call on the whole shapes. */
#include "python/library.h"
#include "python/ufunc.h"

#define DASK_DIMENSION "dim%d"

/* "(dim0,dim1),(dim1)->(dim0)", less the optional dimensions that are `missing`. */
static PyObject *plain_signature(const uf_ufunc *ufunc, uint32_t missing)
{
    const uf_signature *signature = ufunc->signature;
    char text[(sizeof "->()" + sizeof "dim16," * UF_MAX_CORE_DIMS) * UF_MAX_OPERANDS], *end = text;

    for (int k = 0; k < ufunc->nin + ufunc->nout; k++) {
        end = stpcpy(end, k == ufunc->nin ? "->(" : k ? ",(" : "(");
        for (int j = 0; signature && j < signature->ranks[k]; j++)
            if (!(missing >> signature->shapes[k][j] & 1))
                end += sprintf(end, end[-1] == '(' ? DASK_DIMENSION : "," DASK_DIMENSION,
                               signature->shapes[k][j]);
        end = stpcpy(end, ")");
    }
    return PyUnicode_FromString(text);
}

static int read_lazy_shape(const py_operand *operand, int64_t shape[])
{
    int ndim = py_read_attribute(operand->object, py_names.shape, shape);

    if (ndim >= 0 || !PyErr_ExceptionMatches(PyExc_TypeError))
        return ndim;
    PyErr_Clear();
    return py_refuse(operand, PyExc_ValueError,
                     "has an unknown shape; call its compute_chunk_sizes()");
}

/* An array with the shape and dtype that the tasks will see, whose elements are never read. Dask
 * makes arrays of numbers, so they are not weak. */
static PyObject *placeholder(const py_operand *operand)
{
    static npy_intp no_strides[UF_MAX_DIMS];
    PyObject *object = operand->object;
    int64_t shape[UF_MAX_DIMS];
    PyArray_Descr *descr = NULL;

    if (operand->library != &py_overriding && operand->library != &py_numpy)
        return Py_NewRef(object);
    if (operand->library == &py_numpy || !py_has(object, "dtype"))
        return PyArray_FROM_O(object);
    int ndim = read_lazy_shape(operand, shape);
    PyObject *dtype = ndim < 0 ? NULL : PyObject_GetAttr(object, py_names.dtype);
    bool is_typed = dtype && PyArray_DescrConverter(dtype, &descr);
    Py_XDECREF(dtype);
    return is_typed ? PyArray_NewFromDescr(&PyArray_Type, descr, ndim, (npy_intp *)shape,
                                           no_strides, no_strides, 0, NULL)
                    : NULL;
}

/* Takes over `value`, which may be NULL after a failure. */
static int set_entry(PyObject *dict, const char *key, PyObject *value)
{
    int result = value ? PyDict_SetItemString(dict, key, value) : -1;

    Py_XDECREF(value);
    return result;
}

static PyObject *output_dtypes(const uf_prepared *call)
{
    PyObject *dtypes = PyList_New(0);

    for (int k = call->ufunc->nin; dtypes && k < call->job.operands; k++)
        if (py_append(dtypes, (PyObject *)py_operand_descr(call->job.loop, k)) < 0)
            Py_CLEAR(dtypes);
    return dtypes;
}

static PyObject *output_sizes(const uf_prepared *call)
{
    PyObject *sizes = PyDict_New();
    char name[32];

    for (int i = 0; sizes && i < call->job.signature->count; i++) {
        snprintf(name, sizeof name, DASK_DIMENSION, i);
        if (set_entry(sizes, name, PyLong_FromLongLong(call->sizes[i])) < 0)
            Py_CLEAR(sizes);
    }
    return sizes;
}

static int brief_on_gufunc(py_ufunc *stand_in, const py_arguments *arguments, PyObject *kwargs)
{
    const py_definition *definition = stand_in->definition;
    py_frame *frame = py_open(definition->name, definition->loops);
    uf_prepared call;
    bool done = frame && py_rehearse(frame, definition, arguments, &call) == 0 &&
                set_entry(kwargs, "output_dtypes", output_dtypes(&call)) == 0 &&
                set_entry(kwargs, "output_sizes", output_sizes(&call)) == 0;

    py_close(frame);
    if (done)
        Py_SETREF(stand_in->signature, plain_signature(definition->ufunc, call.missing));
    return done && stand_in->signature ? 0 : -1;
}

int py_brief_dask(py_ufunc *stand_in, const py_arguments *arguments, const py_frame *frame,
                  PyObject *kwargs)
{
    const uf_ufunc *ufunc = stand_in->definition->ufunc;
    py_arguments trial = *arguments;
    int made = 0;

    /* Dask takes several outputs only from a gufunc. */
    if (!ufunc->signature && ufunc->nout > 1)
        Py_XSETREF(stand_in->signature, plain_signature(ufunc, 0));
    if (!ufunc->signature)
        return ufunc->nout > 1 && !stand_in->signature ? -1 : 0;
    for (int k = 0; k < ufunc->nout; k++)
        if (arguments->outputs[k])
            return py_refuse(&frame->operands[ufunc->nin + k], PyExc_TypeError,
                             "cannot be given, since Dask allocates the outputs of a gufunc");
    PY_TRY(py_refuse_masks(frame));
    for (; made < ufunc->nin; made++) {
        const py_operand *input = &frame->operands[made];
        trial.inputs[made] =
            ufunc->strings >> made & 1 ? Py_NewRef(input->object) : placeholder(input);
        if (!trial.inputs[made])
            break;
    }
    int result = made == ufunc->nin ? brief_on_gufunc(stand_in, &trial, kwargs) : -1;
    while (made > 0)
        Py_DECREF(trial.inputs[--made]);
    return result;
}
