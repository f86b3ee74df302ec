/* Lets the vector form of a gufunc stop in the middle of a loop, and go on later. */
#ifndef SIMD_PAUSES_H
#define SIMD_PAUSES_H

#include "tree/node.h"

typedef struct Pausing {
    Symbol *function;
    int slots; /* of its state, as support/pauses.h counts them; 0 if it never pauses */
} Pausing;

/* `function` itself if it has nowhere to pause. Or else a copy, which after the same parameters
 * takes its state, the turns to run, and a pointer to a bool. That says on the way in whether to go
 * on from the state, and on the way out whether it has paused. */
Pausing with_pauses(Symbol *function);

#endif
