/* A masked loop runs until its slowest lane is done. Once few are left, they are moved into short
 * arrays, and a narrower copy of the loop finishes them. */
#ifndef PASSES_STRAGGLERS_H
#define PASSES_STRAGGLERS_H

#include "passes/lane_writer.h"

/* Adds that to a loop, not yet emitted, that runs while a lane of `mask` is on; or leaves the loop
 * as it is, if it needs all the lanes. */
void gather_stragglers(Rewriter *r, Node *loop, Symbol *mask);

#endif
