/* The ufunc object, and what its call and its methods share. */
#ifndef UF_PYTHON_UFUNC_H
#define UF_PYTHON_UFUNC_H

#include "python/frame.h"

typedef struct py_ufunc {
    PyObject ob_base;
    vectorcallfunc call;
    PyObject *weak_references;
    const py_definition *definition;
    PyObject *name, *module_name;
    PyObject *signature;     /* NULL if it is elementwise */
    PyObject *operand_names; /* a tuple, interned */

    /* Only in a stand-in: */
    PyObject *original;
    py_keywords presets; /* owned */
} py_ufunc;

extern PyTypeObject py_ufunc_type;

PyObject *py_new_ufunc(const py_definition *definition, PyObject *module_name);

/* The same ufunc, but with its module in its __name__, and `presets` for keywords not given. */
py_ufunc *py_new_stand_in(py_ufunc *ufunc, const py_keywords *presets);

/* What a call was given, all borrowed. */
typedef struct py_arguments {
    PyObject *inputs[UF_MAX_OPERANDS];
    PyObject *outputs[UF_MAX_OPERANDS]; /* NULL for one to be allocated */
    int nin, nout;
    py_keywords keywords;
} py_arguments;

/* arguments.c */

/* Sorts the arguments of a plain call. */
int py_parse_call(const py_ufunc *ufunc, PyObject *const args[], Py_ssize_t count, PyObject *names,
                  py_arguments *arguments);

/* Spreads the keyword `out`, if it was given, over `outputs`. */
int py_spread_out(const char *who, py_arguments *arguments);

/* call.c */

PyObject *py_call(PyObject *ufunc, PyObject *const args[], size_t count, PyObject *names);

/* override.c */

/* Offers a call of `method` to the operands that have their own __array_ufunc__. */
PyObject *py_override(py_ufunc *ufunc, PyObject *method, const py_arguments *arguments,
                      const py_frame *frame);

/* wrap.c */

/* The result of a call, whose inputs and then outputs are the first operands of the frame: None,
 * one output or a tuple, as subclasses and scalars where NumPy would make them. `ufunc` is for the
 * context of __array_wrap__, and is NULL where the outputs are not elementwise. */
PyObject *py_return(PyObject *ufunc, const py_arguments *arguments, const py_frame *frame);

#endif
