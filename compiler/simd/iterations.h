/* The iterations of a marked loop, in vectors. */
#ifndef SIMD_ITERATIONS_H
#define SIMD_ITERATIONS_H

#include "loops/parts.h"
#include "simd/simd.h"

typedef struct Iterations {
    VectorForms *forms;
    const char *name; /* of the function that the loop is in */
    const Partition *partition;

    /* Variables of that function */
    Symbol *isa, *trips, *done;
    Symbols partials; /* of each reduction, an array with a value for each lane */

    double lane_share; /* a result: see Marked */
} Iterations;

/* A call that runs whole blocks of so many `parts`, and counts them in `done`. With `takes_rest`,
 * it runs all that are left, under a mask. */
Node *vectorise_iterations(Iterations *iterations, int parts, bool takes_rest);

#endif
