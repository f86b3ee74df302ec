/* The cpu and parallel targets. */
#ifndef UF_HOST_RUN_H
#define UF_HOST_RUN_H

#include "host/pace.h"
#include "plan/fold.h"

/* Runs a job on so many threads, or for 0 on as many as pay. */
uf_status uf_host_run(const uf_job *job, int threads, uf_failure *failure, uf_error *err);

/* Runs a job on this thread if it is small and plain, whatever its arrays share. Else false. */
bool uf_host_run_briefly(const uf_job *job);

/* The part of uf_host_run for a gufunc. */
uf_status uf_host_run_cores(const uf_job *job, const uf_plan *plan, int threads,
                            uf_failure *failure, uf_error *err);

/* How the last of those on this thread ran, for UF_TRACE: "dense", or "across,tiled" and the like.
 * NULL if none has run since this was last asked. */
const char *uf_last_core_way(void);

/* The part of uf_host_run for a plan that is transposed along `axis`. */
void uf_host_run_transposed(const uf_job *job, const uf_plan *plan, int axis, double picoseconds,
                            int threads);

/* The length of segment that suits a fold that may be reordered. It depends on the layout alone. */
int64_t uf_host_span(const uf_folding *f);

/* One pass over all the tasks of a fold. */
uf_status uf_host_fold(const uf_folding *f, uf_error *err);

/* One segment of a fold that has one task, on this thread. */
uf_status uf_host_fold_segment(const uf_folding *f, int64_t segment, uf_error *err);

/* All of a fold in one segment, on this thread, which has any lock that the loop needs. After an
 * interrupt some is left out, which uf_check_finished tells. */
void uf_host_fold_here(uf_folding *f, uf_pace *pace);

/* Converts arrays[0] into arrays[1]. Only an interrupt can fail it. */
uf_status uf_host_copy(const uf_job *job, uf_error *err);

/* Runs elements [first, end) of the plan on this thread. Stops at the first that fails. */
uf_failure uf_host_sweep(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end);

/* The same, a stretch at a time, with the pace that the second gives. */
uf_failure uf_paced_sweep(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end,
                          uf_pace *pace);
uf_pace uf_pace_of_job(const uf_job *job, const uf_plan *plan, double picoseconds);

/* uf_paced_sweep for one plain row, set up once for all the steps. False for any other plan. */
bool uf_sweep_in_steps(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end,
                       uf_pace *pace, uf_failure *failure);

/* Like uf_host_sweep, through buffers wherever the loop cannot use an operand as it lies. */
uf_failure uf_host_buffered(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end);

/* Whether array k has this dtype, and is aligned and in native byte order. */
bool uf_is_usable(const uf_job *job, const uf_plan *plan, int k, uf_dtype dtype);

/* The best instruction set that this processor has and UF_ISA allows. */
uf_isa uf_host_isa(void);

#endif
