/* The Python that a module is built for. */
#ifndef DRIVER_PYTHON_H
#define DRIVER_PYTHON_H

#include "driver/build.h"

/* Asks $PYTHON, or python3, where its headers and NumPy's are, and gives the flags for them. */
bool find_python_headers(const Build *build, Strings *flags);

#endif
