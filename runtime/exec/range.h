/* The range check on integers that a call narrows. It is a loop with a status, like any other. */
#ifndef UF_EXEC_RANGE_H
#define UF_EXEC_RANGE_H

#include "memory/place.h"
#include "plan/job.h"

/* Finds whether `dtype` holds each element of `input`, which has some. If `job` is masked, that is
 * asked only of those that it selects. */
uf_status uf_all_fit(bool *fit, const uf_array *input, uf_dtype dtype, const uf_job *job,
                     const uf_place *place, uf_error *err);

/* Finds the first element that is not from `least` to `most`, likewise. `job` may be NULL. */
uf_status uf_find_outside(uf_failure *failure, const uf_array *input, int64_t least, int64_t most,
                          const uf_job *job, const uf_place *place, uf_error *err);

#endif
