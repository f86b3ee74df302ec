/* Random arrays, laid out in all the ways that real ones are. */
#ifndef TARGETS_LAYOUTS_H
#define TARGETS_LAYOUTS_H

#include "elements.h"

#include <stdbool.h>

/* Views of one block of memory, whose items are all small whole numbers. */
typedef struct Pool {
    uf_array items;
    char *memory;
    size_t bytes;
} Pool;

/* Room for any random_view of so many elements and axes. Some pools are unaligned, spaced like a
 * field of records, or in the other byte order. The items are from 0 to limit - 1. */
Pool random_pool(Random *random, uf_dtype dtype, int64_t elements, int limit);

/* Its axes are in any order and direction, and some have gaps. No two elements overlap. */
uf_array random_view(Random *random, const Pool *pool, int ndim, const int64_t shape[]);

/* Drops some leading axes of `view`, and makes some of the first `loop_axes` repeat. */
uf_array random_broadcast(Random *random, uf_array view, int loop_axes);

/* Fills `shape` and returns its number of axes. It has at most about `most` elements. */
int random_shape(Random *random, int64_t shape[], int64_t most);

uf_dtype random_dtype(Random *random);

#endif
