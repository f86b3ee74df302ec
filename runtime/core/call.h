/* A call in stages. A language binding can allocate the outputs itself between prepare and run. */
#ifndef UF_CORE_CALL_H
#define UF_CORE_CALL_H

#include "core/place.h"
#include "core/plan.h"

typedef struct uf_prepared {
    const uf_ufunc *ufunc;
    const uf_options *options;
    uf_job job; /* an output that is still to be allocated is NULL */
    const char *names[UF_MAX_ARRAYS];
    uint32_t narrowed; /* bit k: input k is an integer that must be found to fit its parameter */
    int64_t shape[UF_MAX_DIMS];
    uf_place place;
    bool on_device; /* some operand is, so that is where the outputs belong */
} uf_prepared;

/* Checks the arguments and chooses the loop, the shape and the place. Touches no element. */
uf_status uf_prepare(uf_prepared *call, const uf_ufunc *ufunc, uf_array *const operands[],
                     int count, const uf_options *options, uf_error *err);

/* The axes of the outputs to be allocated, from the innermost out. */
void uf_output_order(const uf_prepared *call, int order[]);

/* Runs a call that has all its outputs, in its place, which has been entered. */
uf_status uf_run(uf_prepared *call, uf_error *err);

/* The steps of uf_prepare */

/* Sets job.loop and narrowed. */
uf_status uf_resolve(uf_prepared *call, uf_error *err);

/* Sets job.ndim and job.shape. */
uf_status uf_broadcast(uf_prepared *call, uf_error *err);

/* A step of uf_run: fails unless every selected element of input `k` fits its parameter. */
uf_status uf_check_range(const uf_prepared *call, int k, uf_error *err);

#endif
