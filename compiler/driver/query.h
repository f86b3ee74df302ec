/* Asking another tool about itself. */
#ifndef DRIVER_QUERY_H
#define DRIVER_QUERY_H

#include "base/text.h"

/* The lines that `tool` prints, errors included, when it is given `arguments`. None if it cannot be
 * run: that is for the caller to report. */
Strings ask(Strings tool, Strings arguments, bool verbose);

#endif
