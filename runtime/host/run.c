/* Runs a job's elements, over all its axes. */
#include "host/run.h"

#include "host/convert.h"
#include "host/cursor.h"
#include "host/share.h"

typedef struct planned {
    const uf_job *job;
    uf_plan plan;
} planned;

static uf_failure sweep(void *context, int64_t first, int64_t end)
{
    const planned *p = context;
    return uf_host_sweep(p->job, &p->plan, first, end);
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
    uf_work work = {sweep,           &p, p.plan.count, grain, uf_picoseconds_each(job, &p.plan),
                    job->loop->flags};
    int crossing = uf_crossing_axis(job, &p.plan);
    if (crossing)
        uf_host_run_crossed(job, &p.plan, crossing, work.picoseconds, threads);
    *failure = crossing ? (uf_failure){0} : uf_share(&work, threads);
    return UF_OK;
}

void uf_host_copy(const uf_job *job)
{
    uf_plan plan;
    uf_cursor cursor;

    uf_make_plan(job, &plan);
    uf_seek(&cursor, &plan, 0);
    for (int64_t done = 0; done < plan.count; done += plan.length[0]) {
        uf_row from = uf_row_of(job->arrays[0], uf_pointer(&cursor, &plan, 0), plan.stride[0][0]);
        uf_row to = uf_row_of(job->arrays[1], uf_pointer(&cursor, &plan, 1), plan.stride[0][1]);
        uf_convert(&to, &from, plan.length[0]);
        uf_advance(&cursor, &plan, plan.length[0]);
    }
}
