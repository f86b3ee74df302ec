/* Any NumPy index, in the terms of uf_at: a view, and arrays of integers for its first axes. */
#ifndef UF_PYTHON_SELECTION_H
#define UF_PYTHON_SELECTION_H

#include "python/frame.h"

enum { PY_MAX_INDICES = UF_MAX_OPERANDS - 2 };

typedef struct py_selection {
    uf_array view;
    uf_array indices[PY_MAX_INDICES];
    int count;
    int ndim;       /* of the indices, once they are broadcast */
    int position;   /* NumPy puts their axes after so many of the others; uf_at puts them first */
    PyObject *kept; /* a list of the indices that were made from masks */
} py_selection;

/* Adds to the frame each array in a tuple of indices. */
int py_add_indices(py_frame *frame, PyObject *items);

/* Applies the same tuple to `array`. Its arrays have been viewed, and start at `operands`. The
 * caller provides `kept`. */
int py_select(py_selection *selection, const py_operand *array, PyObject *items,
              py_operand operands[]);

/* Reorders the axes of values that broadcast to NumPy's array[items], to suit uf_at. */
void py_line_up(const py_selection *selection, uf_array *values);

#endif
