/* Folding along axes, which every target plans alike. */
#ifndef UF_METHODS_FOLD_H
#define UF_METHODS_FOLD_H

#include "core/plan.h"

#include <ufunc/support/fold.h>

typedef struct uf_folding {
    uf_fold fold;
    const uf_loop *loop;
    int inputs; /* of the loop */
    const uf_place *place;
    bool reorders;
    bool swapped[UF_FOLD_ARRAYS];
} uf_folding;

/* The context of a job that folds. Its arrays are the input, the output and the mask, the output
 * has an axis for each of the input's, and the folded axes are those that are `uncut`. */
typedef struct uf_fold_request {
    uint64_t folded;
    uf_folding folding;
} uf_fold_request;

static inline bool uf_reorders(const uf_loop *loop)
{
    return loop->flags & UF_LOOP_REORDERABLE && !(loop->flags & UF_LOOP_IN_ORDER) &&
           loop->dtypes[0] == loop->dtypes[1];
}

/* uf_execute for such a job of reduce, which can cut the folded axes too. */
uf_status uf_execute_reduction(const uf_job *job, const uf_place *place, uf_error *err);

/* Fills in the arrays and the axes of a fold. The arrays broadcast to `shape`, and any but the
 * output may be NULL. `folded` has a bit for each axis. */
void uf_plan_fold(uf_folding *f, const uf_array *const arrays[UF_FOLD_ARRAYS], int ndim,
                  const int64_t shape[], uint64_t folded);

/* Runs a planned fold. Where its few tasks would leave the machine idle, it cuts them up. */
uf_status uf_run_fold(uf_folding *f, uf_error *err);

/* What the host and the devices each provide: the length of segment that suits a fold that may be
 * reordered, which depends on its layout alone; and one pass over all its tasks. */
int64_t uf_host_span(const uf_folding *f);
int64_t uf_device_span(const uf_folding *f);
uf_status uf_host_fold(const uf_folding *f, uf_error *err);
uf_status uf_device_fold(const uf_folding *f, uf_error *err);

#endif
