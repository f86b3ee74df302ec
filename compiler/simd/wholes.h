/* The forms of a gufunc that has structs among its blocks. A struct stays whole and dense in every
 * form, since its members may differ in size. */
#ifndef SIMD_WHOLES_H
#define SIMD_WHOLES_H

#include "normal/spacing.h"
#include "tree/program.h"

/* Like with_spacing, of the loop's whole element, whose operands are the first `spaces`. With
 * lanes, each one's structs come right after those of the lane before, or all share them if their
 * spacing is 0. */
Symbol *with_whole_structs(const Loop *loop, const Symbol *element, Spaces spaces, bool has_lanes);

#endif
