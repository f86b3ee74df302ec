/* The host folds a tile at a time: some neighbouring tasks, each in a lane of the elementwise loop.
 * A row is a dense buffer with `width` elements for each of some consecutive folded positions. */
#ifndef UF_HOST_TILE_H
#define UF_HOST_TILE_H

#include "host/pace.h"
#include "plan/fold.h"

#include <setjmp.h>

enum { UF_ROW_BYTES = 4096, UF_LIGHT_STRETCH = 1 << 16 };

typedef enum uf_fold_way {
    UF_IN_ORDER, /* a row at a time */
    UF_DIRECTLY, /* in order too, but by the scalar loop and with no buffer */
    UF_PAIRWISE, /* by uf_pairwise_totals */
    UF_BY_ROWS,  /* by uf_row_totals */
} uf_fold_way;

/* One thread at work on tiles. They hold nothing but stack, so an interrupt just jumps out. */
typedef struct uf_folder {
    uf_pace pace;
    int64_t light; /* elements of light work since the last look at the interrupt */
    jmp_buf way_out;
} uf_folder;

typedef struct uf_tile {
    const uf_folding *folding;
    uf_task task;          /* the first */
    int64_t width;         /* how many tasks */
    const int64_t *stride; /* from one to the next, in each array, */
    int64_t position_step; /* and among the kept positions */
    int64_t depth;         /* folded positions in a full row */
    int64_t size;          /* of a total */
    uf_fold_way way;
    uf_folder *folder;
} uf_tile;

/* Like uf_allow, but it does not return if the call is to stop. */
static inline int64_t uf_fold_next(uf_folder *folder, int64_t wanted, int64_t unit)
{
    int64_t count = uf_allow(&folder->pace, wanted, unit);

    if (count == 0)
        longjmp(folder->way_out, 1);
    return count;
}

/* Counts elements that are only moved, or totalled by a light function. They say nothing of the
 * loop's pace. It does not return if the call is to stop. */
static inline void uf_fold_lightly(uf_folder *folder, int64_t count)
{
    if ((folder->light += count) < UF_LIGHT_STRETCH)
        return;
    folder->light = 0;
    if (uf_check_interrupt(folder->pace.interrupt, NULL) != UF_OK)
        longjmp(folder->way_out, 1);
}

/* Runs one of the loop's functions on operands that are `step` bytes apart, at the tile's pace. It
 * takes a multiple of `unit` elements. Moves `data` past them. */
static inline void uf_run_paced(const uf_tile *tile, uf_host_loop *loop, char *data[3],
                                const int64_t step[3], int64_t count, int64_t unit)
{
    int32_t code;

    while (count > 0) {
        int64_t some = uf_fold_next(tile->folder, count, unit);
        loop(data, step, some, &code);
        for (int k = 0; k < 3; k++)
            data[k] += some * step[k];
        count -= some;
    }
}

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
