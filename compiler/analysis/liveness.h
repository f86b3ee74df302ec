/* Which variables of a function in normal form, or of its vector form, have a value that may still
 * be read. */
#ifndef ANALYSIS_LIVENESS_H
#define ANALYSIS_LIVENESS_H

#include "tree/node.h"

/* A set: a bit for each variable, by its number. */
typedef const uint64_t *Variables;

typedef struct Liveness {
    Symbols variables; /* in the order of their numbers */
    Map numbers;
    Map before, after, at_labels;
} Liveness;

/* Of those of `locals` that are not in memory. */
Liveness find_liveness(const Node *body, Symbols locals);

/* -1 if it is not one of the variables. */
int number_of(const Liveness *liveness, const Symbol *symbol);

/* At the start of a block. */
Variables live_before(const Liveness *liveness, const Node *block);

/* After an `if` or a region. */
Variables live_after(const Liveness *liveness, const Node *statement);
Variables live_at_label(const Liveness *liveness, const char *label);

static inline bool has_number(Variables set, int number)
{
    return number >= 0 && set[number / 64] >> number % 64 & 1;
}

#endif
