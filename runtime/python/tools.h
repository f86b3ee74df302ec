#ifndef UF_PYTHON_TOOLS_H
#define UF_PYTHON_TOOLS_H

#include "python/binding.h"

/* The `uf` of the module with this name. */
PyObject *py_new_tools(PyObject *module_name);

#endif
