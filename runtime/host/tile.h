/* The host folds a tile at a time: some neighbouring tasks, each in a lane of the elementwise loop.
 * A row is a dense buffer with `width` elements for each of some consecutive folded positions. */
#ifndef UF_HOST_TILE_H
#define UF_HOST_TILE_H

#include "methods/fold.h"

enum { UF_ROW_BYTES = 4096 };

typedef enum uf_fold_way {
    UF_IN_ORDER, /* a row at a time */
    UF_DIRECTLY, /* in order too, but by the scalar loop and with no buffer */
    UF_PAIRWISE, /* by uf_pairwise_totals */
    UF_BY_ROWS,  /* by uf_row_totals */
} uf_fold_way;

typedef struct uf_tile {
    const uf_folding *folding;
    uf_task task;          /* the first */
    int64_t width;         /* how many tasks */
    const int64_t *stride; /* from one to the next, in each array, */
    int64_t position_step; /* and among the kept positions */
    int64_t depth;         /* folded positions in a full row */
    int64_t size;          /* of a total */
    uf_fold_way way;
} uf_tile;

/* A row of `depth` positions of the input, from `first` on: where it lies, or else in `buffer`. */
char *uf_fetch_row(const uf_tile *tile, int64_t first, int64_t depth, char *buffer);

/* For a tile of one task: puts the next selected elements, at most `depth`, in `buffer`. Moves
 * *next past them, and gives their number. */
int64_t uf_fetch_selected(const uf_tile *tile, int64_t *next, int64_t depth, char *buffer);

void uf_store_row(const uf_tile *tile, int64_t first, int64_t depth, char *row);

/* out[i] = f(a[i], b[i]) on dense arrays. `out` may be either of them. */
void uf_combine(const uf_tile *tile, char *a, char *b, char *out, int64_t count);

/* The totals of a tile whose tasks are each one row, for a loop that has uf_host_totals. */
void uf_row_totals(const uf_tile *tile, char *totals);

/* The pairwise totals of the tile's tasks, in `totals`. False if no element is selected. */
bool uf_pairwise_totals(const uf_tile *tile, char *totals);

#endif
