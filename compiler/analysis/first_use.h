/* Whether a function needs the old contents of what it is given a pointer to. */
#ifndef ANALYSIS_FIRST_USE_H
#define ANALYSIS_FIRST_USE_H

#include "tree/node.h"

/* Whether it seems to read a part of the `bytes` behind `pointer`, a parameter, before it has
 * written that part. `bytes` is 0 if the size is not fixed. This is a guess, for --wrap: a loop is
 * taken to run, and a write at a variable index in one to fill its array. */
bool seems_to_read_first(const Symbol *function, const Symbol *pointer, int64_t bytes);

#endif
