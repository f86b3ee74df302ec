/* Whether arrays share memory. */
#ifndef UF_BASE_OVERLAP_H
#define UF_BASE_OVERLAP_H

#include "base/array.h"

/* False only if the arrays provably have no byte in common. */
bool uf_may_share(const uf_array *a, const uf_array *b);

/* False only if no two elements of `array` provably have a byte in common. */
bool uf_may_overlap_itself(const uf_array *array);

/* Whether storing an element of `output` could change another element of `input`, which
 * broadcasts to it. Working in place cannot. */
bool uf_may_clobber(const uf_array *output, const uf_array *input);

#endif
