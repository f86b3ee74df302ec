/* The rewrites for the vector instructions of a CPU. */
#ifndef SIMD_SIMD_H
#define SIMD_SIMD_H

#include "analysis/invariant.h"
#include "loops/variants.h"

/* lanes.c: a function that works on a block of elements. It takes the instruction set, a uf_memo if
 * there are invariants, an array for the results unless it is void, and an array for each
 * parameter: of its values, or for a pointer, of what it points to. */
Symbol *rewrite_for_lanes(Symbol *function, Invariants invariants);

/* compaction.c: lets each masked loop of such a function finish on short arrays. */
void compact_lanes(Symbol *function);

/* The next two each give a fast path, which is a faster copy of a loop's function that is right
 * only for some blocks; or NULL if they have none to offer. The function is not recursive. */

/* products.c: for where no result is a NaN. */
Symbol *with_plain_products(const Loop *loop);

/* divisors.c: for where the integer divisors are scalars. It works on lanes. */
Symbol *with_prepared_divisors(const Loop *loop, Divisors *divisors);

/* marked.c: lets lanes share the marked loops of a gufunc. */
Rewrite rewrite_for_simd;

#endif
