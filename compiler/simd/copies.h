/* Gives neighbouring iterations of a marked loop their own copies of the arrays that it reduces. */
#ifndef SIMD_COPIES_H
#define SIMD_COPIES_H

#include "loops/parts.h"

typedef struct Copies {
    Node *is_worth_it;    /* a condition, which the rest must have */
    Node *before, *after; /* blocks. The first declares what the other two use. */
    Node *body;           /* for JAMMED iterations, from number `done` on */
} Copies;

bool suits_copies(const Partition *s);

/* With `is_forced`, no loop is too short. */
Copies make_copies(const Partition *s, Symbol *trips, Symbol *done, bool is_forced);

#endif
