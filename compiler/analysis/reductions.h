/* Whether a loop does to a variable what its `reduction` clause says. If so, each lane or thread
 * can keep a part of it, and the parts can be combined at the end. */
#ifndef ANALYSIS_REDUCTIONS_H
#define ANALYSIS_REDUCTIONS_H

#include "analysis/variables.h"

/* The operator of a reduction that an update of `variable`, or an `if` that guards one, looks like:
 * "+" for `s = s - x`, and "max" for `if (x > s) s = x`. NULL if it looks like none. */
const char *reduction_operator(const Node *statement, const Symbol *variable);

/* What a pragma before the loop would say, with a reduction for each variable that looks like one.
 */
Marking likely_marking(const Node *loop);

/* Why `body` is no reduction of `variable` by `op`, or NULL. */
const char *obstacle_to_reduction(const Node *body, const Symbol *variable, const char *op);

/* The same for each number of an array, for which `each` stands. */
const char *obstacle_to_array_reduction(const Node *body, const Symbol *array, Symbol *each,
                                        const char *op);

/* The `a` of `a[i][j]`, or NULL if the node is nothing like that. */
const Symbol *array_indexed_by(const Node *node);

#endif
