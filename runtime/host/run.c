/* Runs a job's elements, over all its axes. */
#include "host/run.h"

#include "base/convert.h"
#include "host/share.h"
#include "plan/cursor.h"

typedef struct planned {
    const uf_job *job;
    uf_plan plan;
} planned;

uf_pace uf_pace_of_job(const uf_job *job, const uf_plan *plan, double picoseconds)
{
    uf_pace pace = uf_pace_of(job->loop, picoseconds);

    for (int k = 0; job->loop->spared > 0 && k < job->operands; k++)
        pace.has_set_up |= plan->stride[0][k] == 0;
    return pace;
}

uf_failure uf_paced_sweep(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end,
                          uf_pace *pace)
{
    uf_failure failure = {0};

    if (end - first > UF_UNEVEN_STEP && uf_goes_in_steps(pace) &&
        uf_sweep_in_steps(job, plan, first, end, pace, &failure))
        return failure;
    while (first < end && failure.code == 0) {
        int64_t count = uf_allow(pace, end - first, job->loop->lanes);
        if (count == 0)
            break;
        failure = uf_host_sweep(job, plan, first, first + count);
        first += count;
    }
    return failure;
}

static uf_failure sweep(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    const planned *p = context;
    return uf_paced_sweep(p->job, &p->plan, first, end, pace);
}

uf_status uf_host_run(const uf_job *job, int threads, uf_failure *failure, uf_error *err)
{
    planned p;

    p.job = job;
    uf_make_plan(job, &p.plan);
    if (job->signature)
        return uf_host_run_cores(job, &p.plan, threads, failure, err);

    /* Without a strided loop, part of a block takes as long as all of it. */
    int64_t grain = job->loop->strided ? 1 : job->loop->lanes;
    double each = uf_picoseconds_each(job, &p.plan);
    uf_work work = {
        sweep, &p, p.plan.count, grain, each, job->loop->flags, uf_pace_of_job(job, &p.plan, each)};
    int transposed = uf_transposed_axis(job, &p.plan);
    if (transposed)
        uf_host_run_transposed(job, &p.plan, transposed, work.picoseconds, threads);
    *failure = transposed ? (uf_failure){0} : uf_share(&work, threads);
    return uf_check_finished(work.pace.interrupt, err);
}

uf_status uf_host_copy(const uf_job *job, uf_error *err)
{
    enum { PIECE = 4 << 20 }; /* elements between looks at the interrupt */
    int64_t next_look = PIECE;
    uf_plan plan;
    uf_cursor cursor;

    uf_make_plan(job, &plan);
    uf_seek(&cursor, &plan, 0);
    for (int64_t done = 0; done < plan.count;) {
        int64_t count = uf_min(uf_left_in_row(&cursor, &plan), PIECE);
        uf_row from = uf_row_of(job->arrays[0], uf_pointer(&cursor, &plan, 0), plan.stride[0][0]);
        uf_row to = uf_row_of(job->arrays[1], uf_pointer(&cursor, &plan, 1), plan.stride[0][1]);
        uf_convert(&to, &from, count);
        uf_advance(&cursor, &plan, count);
        done += count;
        if (done >= next_look) {
            UF_TRY(uf_check_interrupt(uf_current_interrupt(), err));
            next_look = done + PIECE;
        }
    }
    return UF_OK;
}
