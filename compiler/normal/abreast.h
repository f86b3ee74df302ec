/* Lets scalar code work on a few elements of a gufunc's loop shape together. */
#ifndef NORMAL_ABREAST_H
#define NORMAL_ABREAST_H

#include "tree/node.h"

typedef struct Abreast {
    Symbol *function; /* NULL if there is no loop that the elements can run together */
    bool is_partial;  /* there is also one that they cannot */
} Abreast;

/* A function that does what a normal form does, for UF_ABREAST elements. It takes each integer
 * parameter once, and any other once for each. They run the loops at these places together. */
Abreast put_abreast(const Symbol *normal, Locs loops);

#endif
