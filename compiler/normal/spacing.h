/* Lets a function work on blocks whose numbers are not next to each other. */
#ifndef NORMAL_SPACING_H
#define NORMAL_SPACING_H

#include "tree/node.h"

enum { LOCAL_ARRAYS = -1 };

/* Memory that the function takes for dense, though its numbers are some way apart. */
typedef struct Space {
    const char *name;
    int param;          /* that points to it; or LOCAL_ARRAYS, for those in scratch memory */
    bool may_be_shared; /* where its spacing is 0, it is one dense block for all the lanes */

    /* For a GPU */
    Helper finder;     /* gives the real address, from the origin, the dense one and the spacing */
    bool is_read_only; /* nothing writes it while the kernel runs */
} Space;

typedef LIST(Space) Spaces;

/* A copy of a normal form, which is its own. After the same parameters it takes the origin and the
 * spacing of each space. With `has_lanes`, each number of a lane's block comes right after that of
 * the lane before. It then also takes the lane's number.
 *
 * NULL if some pointer may lead both into a space and elsewhere, or goes out of our sight. */
Symbol *with_spacing(const Symbol *normal, Spaces spaces, bool has_lanes);

#endif
