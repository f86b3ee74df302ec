/* Copies of a function in which an element can drop out of its vector. Each takes two more
 * parameters: an `int *` that it then sets, and the turns after which a loop first thinks of giving
 * up, or 0 for never. They are NULL where there is nothing to gain. */
#ifndef SIMD_DEFERRING_H
#define SIMD_DEFERRING_H

#include "simd/simd.h"

/* The copy has no effects. */
Symbol *with_effects_deferred(VectorForms *forms, Symbol *function);

Symbol *with_long_loops_deferred(VectorForms *forms, Symbol *function, Locs loops);

#endif
