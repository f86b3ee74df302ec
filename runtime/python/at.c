/* at. The frame has the array, the arrays among its indices, and then any values. */
#include "python/selection.h"
#include "python/ufunc.h"

/* As in NumPy, a number among the values is not weak. But it is where no loop would fit. */
static int prepare_at(const py_frame *frame, const uf_ufunc *ufunc, const py_selection *selection,
                      uf_array *values, uf_prepared *call)
{
    const uf_array *given = values ? &frame->operands[frame->count - 1].array : NULL;
    uf_status status = UF_ERR_TYPE;
    uf_error err;

    for (int attempt = 0; attempt < 2 && status == UF_ERR_TYPE; attempt++) {
        if (values) {
            (attempt == 0 ? uf_view_strongly : uf_borrow)(values, given);
            py_line_up(selection, values);
        }
        status = uf_prepare_at(call, ufunc, &selection->view, selection->indices, selection->count,
                               values, &frame->options.core, &err);
    }
    if (status == UF_ERR_SHAPE && selection->ndim > 0 && selection->position > 0)
        uf_say_more(&err, ", both with the axes of the indices moved first");
    return py_check(frame->who, status, &err);
}

static int add_at_operands(py_frame *frame, const py_arguments *arguments, PyObject *items)
{
    PyObject *values = arguments->inputs[2];

    PY_TRY(py_add(frame, arguments->inputs[0], "array", true));
    PY_TRY(py_add_indices(frame, items));
    if (!values)
        return 0;
    PY_TRY(py_add(frame, values, "values", false));

    int overflow = 0;
    if (PyLong_CheckExact(values))
        PyLong_AsLongLongAndOverflow(values, &overflow);
    return overflow ? py_make_strong(&frame->operands[frame->count - 1]) : 0;
}

static int compute_at(py_frame *frame, const uf_ufunc *ufunc, const py_arguments *arguments,
                      PyObject *items, PyObject *kept)
{
    py_selection selection;
    uf_array values;
    uf_error err;

    selection.kept = kept;
    PY_TRY(py_check(frame->who, uf_check_suits(ufunc, 1, &err), &err));
    PY_TRY(add_at_operands(frame, arguments, items));
    PY_TRY(py_refuse_masks(frame));
    PY_TRY(py_read_options(frame->who, &arguments->keywords, &frame->options));
    PY_TRY(py_view_all(frame));
    PY_TRY(py_select(&selection, &frame->operands[0], items, &frame->operands[1]));
    PY_TRY(
        prepare_at(frame, ufunc, &selection, arguments->nin == 3 ? &values : NULL, &frame->call));
    return py_run_prepared(frame, &frame->call, 1);
}

static PyObject *update_at(const char *who, const py_definition *definition,
                           const py_arguments *arguments)
{
    PyObject *indices = arguments->inputs[1], *result = NULL;
    PyObject *items = PyTuple_Check(indices) ? Py_NewRef(indices) : PyTuple_Pack(1, indices);
    PyObject *kept = items ? PyList_New(0) : NULL;
    py_frame *frame = kept ? py_open(who, definition->loops) : NULL;

    if (frame && compute_at(frame, definition->ufunc, arguments, items, kept) == 0)
        result = py_result(frame, &frame->operands[0]);
    if (result)
        Py_SETREF(result, Py_NewRef(Py_None));
    py_close(frame);
    Py_XDECREF(kept);
    Py_XDECREF(items);
    return result;
}

/* A hook is looked for in the three arguments as they are, and not within a tuple of indices. */
PyObject *py_at(PyObject *ufunc, PyObject *args, PyObject *kwargs)
{
    static char *names[] = {"", "", "", "target", "threads", "stream", "device", NULL};
    static const char *const roles[] = {"array", "indices", "values"};
    py_ufunc *self = (py_ufunc *)ufunc;
    py_arguments given = {.keywords = self->presets};
    uf_text who = py_method_name(self, "at");
    PyObject **inputs = given.inputs, **of = given.keywords.of, *result = NULL;

    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "OO|O$OOOO:at", names, &inputs[0], &inputs[1],
                                     &inputs[2], &of[KEY_TARGET], &of[KEY_THREADS], &of[KEY_STREAM],
                                     &of[KEY_DEVICE]))
        return NULL;
    if (inputs[2] == Py_None)
        inputs[2] = NULL;
    given.nin = inputs[2] ? 3 : 2;

    py_frame *frame = py_open(who.text, NULL);
    bool is_sound = frame != NULL;
    for (int k = 0; is_sound && k < given.nin; k++)
        is_sound = py_add(frame, inputs[k], roles[k], k == 0) == 0;
    bool is_ours = is_sound && !frame->is_overridden;
    if (is_sound && !is_ours)
        result = py_override(self, py_names.at, &given, frame);
    py_close(frame);
    return is_ours ? update_at(who.text, self->definition, &given) : result;
}
