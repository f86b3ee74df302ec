/* Running a fold, in a place that has been entered. */
#ifndef UF_EXEC_FOLD_H
#define UF_EXEC_FOLD_H

#include "memory/place.h"
#include "plan/fold.h"

/* Runs a planned fold. Where its few tasks would leave the machine idle, it cuts them up. */
uf_status uf_run_fold(uf_folding *f, uf_error *err);

/* The context of a job that folds. Its arrays are the input, the output and the mask, the output
 * has an axis for each of the input's, and the folded axes are those that are `uncut`. */
typedef struct uf_fold_request {
    uint64_t folded;
    uf_folding folding;
} uf_fold_request;

/* uf_execute for such a job of reduce, which can cut the folded axes too. */
uf_status uf_execute_reduction(const uf_job *job, const uf_place *place, uf_error *err);

#endif
