/* -fwrapv for a compiler that lacks it, as nvcc does. */
#ifndef PASSES_WRAPPING_H
#define PASSES_WRAPPING_H

#include "passes/passes.h"

/* Makes signed arithmetic unsigned in all that kernels run. It comes after the other passes, which
 * look for counters and sums in the form that they were written in. */
void wrap_signed_arithmetic(Program *program);

#endif
