/* Whether a function reaches past the one element that a pointer points to: by a cast to something
 * larger, by handing it to the C library, or by way of a copy that it has stored. */
#ifndef ANALYSIS_EXTENTS_H
#define ANALYSIS_EXTENTS_H

#include "tree/node.h"

typedef struct Overreach {
    const Node *node; /* NULL if none is seen */
    Strings chain;    /* the functions that lead there */
} Overreach;

/* `pointer` is one of the function's parameters. `is_input` if the caller chooses the element. */
Overreach find_overreach(const Symbol *function, const Symbol *pointer, bool is_input);

#endif
