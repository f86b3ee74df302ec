#ifndef SIMD_TWINS_H
#define SIMD_TWINS_H

#include "tree/program.h"

/* Leaves one of the vector forms of a helper that have the same code. */
void merge_twins(Program *program);

#endif
