/* Lets scalar code work on a few elements of a gufunc's loop shape together. */
#ifndef NORMAL_ABREAST_H
#define NORMAL_ABREAST_H

#include "tree/node.h"

typedef struct Abreast {
    Symbol *function; /* NULL if there is no loop that the elements can run together */
    bool is_partial;  /* there is also one that they cannot */
} Abreast;

/* A function that does what a normal form with no result does, for UF_ABREAST elements. They run
 * the loops at these places together. It takes each integer parameter once, any other once for each
 * element, and then whether only the first two elements exist. */
Abreast put_abreast(const Symbol *normal, Locs loops);

#endif
