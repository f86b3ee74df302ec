/* Moves a gufunc's blocks between their array and the buffers that uf_feed describes. */
#ifndef UF_HOST_PACKING_H
#define UF_HOST_PACKING_H

#include "plan/cores.h"

/* Some neighbouring blocks of one operand. */
typedef struct uf_blocks {
    const uf_array *array;
    const uf_block *block;
    const uf_feed *feed;
    char *data;          /* of the first, in the array */
    int64_t step, count; /* in bytes; and of blocks */
    char *scratch;
    int64_t chunk; /* how many the buffers have room for */
} uf_blocks;

/* Also fills the lanes up to `padded` with copies of the last block. */
void uf_fetch_blocks(const uf_blocks *blocks, int64_t padded);

void uf_store_blocks(const uf_blocks *blocks);

#endif
