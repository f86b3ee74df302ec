/* The two kinds of mask: `where`, and those of NumPy's masked arrays. */
#include "python/library.h"

/* As in NumPy, a mask that is not yet an array is converted to bool. */
int py_add_where(py_frame *frame, PyObject *where)
{
    if (!where || where == Py_True)
        return 0;
    PY_TRY(py_add(frame, where, "where", false));
    frame->where = &frame->operands[frame->count - 1];
    if (frame->where->library == &py_numpy && !PyArray_Check(where))
        Py_SETREF(frame->where->object, PyArray_FROM_OT(where, NPY_BOOL));
    return frame->where->object ? 0 : -1;
}

static bool is_masked_array(PyObject *object)
{
    return object && !PyArray_CheckExact(object) && PyArray_Check(object) &&
           py_has(object, "_mask");
}

static int leave_out(py_frame *frame, PyObject *masked)
{
    PyObject *mask = PyObject_GetAttrString(masked, "_mask");
    PyObject *wanted = mask ? PyNumber_Invert(mask) : NULL;
    int result = -1;

    if (wanted && !frame->where) {
        result = py_add_where(frame, wanted);
    } else if (wanted) {
        Py_SETREF(frame->where->object, PyNumber_And(frame->where->object, wanted));
        result = frame->where->object ? 0 : -1;
    }
    Py_XDECREF(mask);
    Py_XDECREF(wanted);
    return result;
}

int py_skip_masked(py_frame *frame, int nin)
{
    bool any = false;

    for (int k = 0; k < nin; k++) {
        PyObject *input = frame->operands[k].object;
        if (!is_masked_array(input) || !py_dtype_of(PyArray_DESCR((PyArrayObject *)input)))
            continue;
        if (frame->where && frame->where->library != &py_numpy)
            return py_refuse_masks(frame);
        PY_TRY(leave_out(frame, input));
        any = true;
    }
    return any;
}

int py_refuse_masks(const py_frame *frame)
{
    for (int k = 0; k < frame->count; k++)
        if (is_masked_array(frame->operands[k].object))
            return py_refuse(&frame->operands[k], PyExc_TypeError,
                             "is a masked array, and the result could not keep its mask");
    return 0;
}
