/* Folding along axes, which every target plans alike. */
#ifndef UF_PLAN_FOLD_H
#define UF_PLAN_FOLD_H

#include "plan/plan.h"

#include <ufunc/support/fold.h>

typedef struct uf_folding {
    const uf_loop *loop;
    int inputs; /* of the loop */
    const struct uf_place *place;
    bool reorders;
    bool carries; /* totals go on from what the output has; on a device, only in order and dense */
    bool swapped[UF_FOLD_ARRAYS];
    int64_t first_update; /* for at on the host: the folded position of the first offset */
    uf_fold fold;
} uf_folding;

static inline bool uf_reorders(const uf_loop *loop)
{
    return loop->flags & UF_LOOP_REORDERABLE && !(loop->flags & UF_LOOP_IN_ORDER) &&
           loop->dtypes[0] == loop->dtypes[1];
}

/* These two leave out the axes, which are most of the struct and are still to be planned. */
void uf_begin_folding(uf_folding *f, const uf_loop *loop, int inputs, uf_fold_goal goal);
void uf_copy_folding(uf_folding *f, const uf_folding *model);

/* Fills in the arrays and the axes of a fold. The arrays broadcast to `shape`, and any but the
 * output may be NULL. `folded` has a bit for each axis. */
void uf_plan_fold(uf_folding *f, const uf_array *const arrays[UF_FOLD_ARRAYS], int ndim,
                  const int64_t shape[], uint64_t folded);

/* Whether the array has another dtype or byte order, or is not aligned. */
bool uf_needs_converting(const uf_array *array, uf_dtype dtype);

/* Sets `is_inner`, from the strides of the input. */
void uf_find_fold_direction(uf_fold *fold);

#endif
