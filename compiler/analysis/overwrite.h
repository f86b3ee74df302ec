/* Which outputs of a gufunc need not be zeroed first. */
#ifndef ANALYSIS_OVERWRITE_H
#define ANALYSIS_OVERWRITE_H

#include "tree/program.h"

/* Whether a gufunc provably stores to all of an output before it reads any. */
bool is_overwritten(const Loop *loop, Operand operand);

#endif
