/* Where a JAX result belongs. As with jax.numpy, it is free to move unless an operand is committed
 * to its devices, and on a mesh each axis is split like the operand's axis that it comes from. */
#include "python/library.h"

/* The operand's axis that becomes this one of the result, or -1. */
static int source_axis(const py_operand *operand, const py_operand *result, int axis)
{
    const py_frame *frame = result->frame;
    const uf_prepared *call = &frame->call;
    int ndim = operand->array.ndim;

    if (call->job.signature) /* only its loop axes broadcast */
        return axis < call->job.ndim && operand < frame->operands + call->ufunc->nin
                   ? axis - call->job.ndim + ndim -
                         uf_rank(&call->job, (int)(operand - frame->operands))
                   : -1;
    if (call->method && strcmp(call->method, "outer") == 0 && operand == frame->operands)
        return axis < ndim ? axis : -1;
    if (!call->run || result->array.ndim == call->job.ndim)
        return axis - result->array.ndim + ndim;
    for (int source = 0; source < call->job.ndim; source++)
        if (!(call->folded >> source & 1) && axis-- == 0)
            return source - call->job.ndim + ndim;
    return -1;
}

/* The arguments of a PartitionSpec for the result, from the operand's `spec`. */
static PyObject *partitions_for(const py_operand *operand, const py_operand *result, PyObject *spec)
{
    PyObject *given = PySequence_Tuple(spec);
    PyObject *partitions = given ? PyTuple_New(result->array.ndim) : NULL;

    for (int axis = 0; partitions && axis < result->array.ndim; axis++) {
        int source = source_axis(operand, result, axis);
        bool is_kept = source >= 0 && source < PyTuple_GET_SIZE(given) &&
                       operand->array.shape[source] == result->array.shape[axis];
        PyTuple_SET_ITEM(partitions, axis,
                         Py_NewRef(is_kept ? PyTuple_GET_ITEM(given, source) : Py_None));
    }
    Py_XDECREF(given);
    return partitions;
}

static PyObject *sharding_on_mesh(const py_operand *operand, const py_operand *result,
                                  PyObject *sharding, PyObject *spec)
{
    PyObject *partitions = partitions_for(operand, result, spec);
    PyObject *own_spec =
        partitions ? PyObject_CallObject((PyObject *)Py_TYPE(spec), partitions) : NULL;
    PyObject *mesh = own_spec ? PyObject_GetAttrString(sharding, "mesh") : NULL;
    PyObject *own =
        mesh ? PyObject_CallFunctionObjArgs((PyObject *)Py_TYPE(sharding), mesh, own_spec, NULL)
             : NULL;

    Py_XDECREF(partitions);
    Py_XDECREF(own_spec);
    Py_XDECREF(mesh);
    return own;
}

static int is_replicated(PyObject *sharding)
{
    return py_take_truth(PyObject_GetAttrString(sharding, "is_fully_replicated"));
}

/* The sharding that this operand would give the result, or None. */
static PyObject *sharding_from(const py_operand *operand, const py_operand *result)
{
    int is_committed = py_take_truth(PyObject_GetAttr(operand->object, py_names.committed));
    PyObject *spec = NULL;

    if (is_committed <= 0)
        return is_committed < 0 ? NULL : Py_NewRef(Py_None);
    PyObject *sharding = PyObject_GetAttr(operand->object, py_names.sharding);
    int is_on_mesh = sharding ? py_optional(sharding, py_names.spec, &spec) : -1;
    int fits_any_shape = is_on_mesh == 0 ? is_replicated(sharding) : 0;

    if (is_on_mesh < 0 || fits_any_shape < 0)
        Py_CLEAR(sharding);
    else if (is_on_mesh)
        Py_SETREF(sharding, sharding_on_mesh(operand, result, sharding, spec));
    else if (!fits_any_shape)
        Py_SETREF(sharding, Py_NewRef(Py_None));
    Py_XDECREF(spec);
    return sharding;
}

/* The first operand that would split the result decides, or else the first that is committed. */
PyObject *py_sharding_for(const py_operand *result)
{
    const py_frame *frame = result->frame;
    PyObject *chosen = Py_NewRef(Py_None);

    for (int k = 0; k < frame->count; k++) {
        const py_operand *operand = &frame->operands[k];
        if (operand->library != &py_jax || operand->is_fresh)
            continue;
        PyObject *sharding = sharding_from(operand, result);
        int is_whole = !sharding ? -1 : sharding == Py_None ? 1 : is_replicated(sharding);
        if (is_whole <= 0) {
            Py_DECREF(chosen);
            if (is_whole < 0)
                Py_CLEAR(sharding);
            return sharding;
        }
        if (chosen == Py_None)
            Py_SETREF(chosen, Py_NewRef(sharding));
        Py_DECREF(sharding);
    }
    return chosen;
}
