/* The pieces from which lanes and teams both build a shared loop: its trips, and its reductions. */
#ifndef LOOPS_PARTS_H
#define LOOPS_PARTS_H

#include "analysis/dependence.h"

/* Keeps the start in a variable, declared in `block`, since the loop may change what it is made of.
 */
void settle_start(Count *count, Node *block);

/* The turns until the counter would pass its bound, if it could not wrap around. */
Node *plain_trips(Count count);

/* Declares `trips`, an int64, in `block`: how many times the loop turns. */
void declare_trips(Count count, Symbol *trips, Node *block);

/* The counter's value after `turns` turns. */
Node *counter_after(Count count, Node *turns);

/* What a lane or a thread other than the first starts its part of a reduction from. */
Node *neutral_value(Reduced reduced);

/* A statement that folds `other` into `total`. `start` is the variable as it was before the loop,
 * or NULL if neither of the two is a NaN. */
Node *fold_into(Reduced reduced, Node *total, Node *other, Node *start);

#endif
