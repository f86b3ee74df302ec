/* Finding the costly parts of a function that depend on only some of its inputs. Where those are
 * broadcast scalars, a loop over blocks of lanes computes such a part once, and then recalls it. */
#ifndef PASSES_STEADY_H
#define PASSES_STEADY_H

#include "passes/passes.h"

typedef struct SteadyPart {
    const Node *node;
    uint64_t params; /* a bit for each that it depends on */
    bool is_nested;  /* in another part */
} SteadyPart;

typedef LIST(SteadyPart) SteadyParts;

/* Of the loop's own function, which has no obstacle to lanes. */
SteadyParts find_steady_parts(const Loop *loop);

/* The number of the part that `node` is, or -1. */
int steady_number(SteadyParts parts, const Node *node);

bool holds_steady_part(SteadyParts parts, const Node *node);

#endif
