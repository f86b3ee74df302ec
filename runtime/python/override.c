/* Operands that handle ufuncs themselves, through __array_ufunc__. */
#include "python/library.h"
#include "python/ufunc.h"

/* Lists an operand of each overriding type: from left to right, but subclasses before their bases.
 */
static int list_overriders(const py_frame *frame, PyObject *found[])
{
    int count = 0;

    for (int k = 0; k < frame->count; k++) {
        PyObject *object = frame->operands[k].object;
        bool is_new = frame->operands[k].library == &py_overriding;
        int position = count;
        for (int i = count - 1; is_new && i >= 0; i--) {
            is_new = Py_TYPE(found[i]) != Py_TYPE(object);
            if (PyObject_TypeCheck(object, Py_TYPE(found[i])))
                position = i;
        }
        if (!is_new)
            continue;
        for (int i = count++; i > position; i--)
            found[i] = found[i - 1];
        found[position] = object;
    }
    return count;
}

/* "(),()->(),()" */
static PyObject *scalar_signature(const uf_ufunc *ufunc)
{
    char text[sizeof "->()" * UF_MAX_OPERANDS];
    size_t used = 0;

    for (int k = 0; k < ufunc->nin + ufunc->nout; k++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s()",
                                 k == ufunc->nin ? "->"
                                 : k             ? ","
                                                 : "");
    return PyUnicode_FromStringAndSize(text, (Py_ssize_t)used);
}

/* pandas, Dask and xarray call a ufunc on copies or later, so its updates would be lost. */
static int refuse_updates(const py_definition *definition, PyObject *object)
{
    for (int k = 0; k < definition->ufunc->nin; k++) {
        if (definition->ufunc->roles[k] & UF_WRITES) {
            PyErr_Format(PyExc_TypeError,
                         "%s: %s is updated in place, so pass plain arrays, not %s",
                         definition->name, definition->keywords[k], Py_TYPE(object)->tp_name);
            return -1;
        }
    }
    return 0;
}

/* pandas runs its own function for a name like "add". Dask takes only NumPy's keywords, and several
 * outputs only from a gufunc. So they get a stand-in: it has no such name, it takes our own
 * keywords out of `keywords`, and it has a signature if it needs one. */
static PyObject *ufunc_for(PyObject *object, py_ufunc *ufunc, py_keywords *keywords)
{
    const uf_ufunc *core = ufunc->definition->ufunc;
    PyObject *type = (PyObject *)Py_TYPE(object);
    py_keywords presets = {0};

    if (!py_has(type, "__pandas_priority__") && !py_has(type, "__dask_graph__"))
        return Py_NewRef(ufunc);
    if (refuse_updates(ufunc->definition, object) < 0)
        return NULL;
    for (int key = KEY_TARGET; key < KEY_COUNT; key++) {
        presets.of[key] = keywords->of[key];
        keywords->of[key] = NULL;
    }
    py_ufunc *stand_in = py_new_stand_in(ufunc, &presets);
    if (stand_in && !stand_in->signature && core->nout > 1 && py_has(type, "rechunk") &&
        !(stand_in->signature = scalar_signature(core)))
        Py_CLEAR(stand_in);
    return (PyObject *)stand_in;
}

/* The outputs are passed as a tuple, if there is any. */
static PyObject *hook_keywords(py_keywords keywords, const py_arguments *arguments)
{
    PyObject *outputs = PyTuple_New(arguments->nout);

    if (!outputs)
        return NULL;
    keywords.of[KEY_OUT] = NULL;
    for (int k = 0; k < arguments->nout; k++) {
        PyObject *output = arguments->outputs[k];
        PyTuple_SET_ITEM(outputs, k, Py_NewRef(output ? output : Py_None));
        if (output)
            keywords.of[KEY_OUT] = outputs;
    }
    PyObject *dict = py_keyword_dict(&keywords);
    Py_DECREF(outputs);
    return dict;
}

static PyObject *offer(PyObject *object, py_ufunc *ufunc, PyObject *method,
                       const py_arguments *arguments)
{
    py_keywords keywords = arguments->keywords;
    PyObject *hook, *result = NULL;
    int overrides = py_override_of(object, &hook);

    if (overrides <= 0)
        return overrides < 0 ? NULL : Py_NewRef(Py_NotImplemented);
    PyObject *args[3 + UF_MAX_OPERANDS] = {object, ufunc_for(object, ufunc, &keywords), method};
    PyObject *kwargs = args[1] ? hook_keywords(keywords, arguments) : NULL;
    for (int k = 0; k < arguments->nin; k++)
        args[3 + k] = arguments->inputs[k];
    if (kwargs && Py_EnterRecursiveCall(" in __array_ufunc__") == 0) {
        result = PyObject_VectorcallDict(hook, args, 3 + (size_t)arguments->nin, kwargs);
        Py_LeaveRecursiveCall();
    }
    Py_XDECREF(kwargs);
    Py_XDECREF(args[1]);
    Py_DECREF(hook);
    return result;
}

PyObject *py_override(py_ufunc *ufunc, PyObject *method, const py_arguments *arguments,
                      const py_frame *frame)
{
    PyObject *overriders[UF_MAX_ARRAYS], *hook;
    int count = list_overriders(frame, overriders);
    const char *type = "";

    for (int i = 0; i < count; i++) {
        if (py_override_of(overriders[i], &hook) < 0)
            return NULL;
        bool declines = hook == Py_None;
        Py_XDECREF(hook);
        if (declines)
            return PyErr_Format(PyExc_TypeError, "%s: %s does not support ufuncs", frame->who,
                                Py_TYPE(overriders[i])->tp_name);
    }
    for (int i = 0; i < count; i++) {
        PyObject *result = offer(overriders[i], ufunc, method, arguments);
        if (result != Py_NotImplemented)
            return result;
        Py_DECREF(result);
        type = Py_TYPE(overriders[i])->tp_name;
    }
    return PyErr_Format(PyExc_TypeError, "%s: %s.__array_ufunc__%s returned NotImplemented",
                        frame->who, type, count > 1 ? ", like those before it," : "");
}
