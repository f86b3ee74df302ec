/* Finding the costly parts of a function that depend on only some of its inputs. Where those are
 * broadcast scalars, a loop over blocks of lanes computes such a part once, and then recalls it. */
#ifndef ANALYSIS_INVARIANT_H
#define ANALYSIS_INVARIANT_H

#include "tree/program.h"

typedef struct Invariant {
    const Node *node;
    uint64_t params; /* a bit for each that it depends on */
    bool is_nested;  /* in another part */
} Invariant;

typedef LIST(Invariant) Invariants;

/* Of the loop's own function, which has no obstacle to lanes. */
Invariants find_invariants(const Loop *loop);

/* The number of the part that `node` is, or -1. */
int invariant_number(Invariants parts, const Node *node);

bool holds_invariant(Invariants parts, const Node *node);

#endif
