/* Shares work among as many threads as pay. */
#include "host/share.h"

#include "base/clock.h"
#include "base/lock.h"
#include "host/oversubscription.h"
#include "host/thread_pool.h"
#include "plan/tuning.h"

enum {
    MAX_THREADS = 1024,
    BRIEF_TASK = 1000000000, /* picoseconds */
};

typedef struct shares {
    const uf_work *work;
    int64_t size; /* items in a task */
    uf_failure failure;
    _Atomic int64_t stretch; /* what the pace of earlier tasks has come to */
} shares;

static void run_share(void *context, int64_t task)
{
    shares *all = context;
    const uf_work *work = all->work;
    int64_t first = task * all->size;
    int64_t stretch = all->stretch;
    uf_pace pace = work->pace;

    if (uf_check_interrupt(pace.interrupt, NULL) != UF_OK)
        return;
    pace.stretch = pace.left = stretch;
    uf_failure failure =
        work->run(work->context, first, first + uf_min(work->count - first, all->size), &pace);
    if (pace.stretch / 2 > stretch || pace.stretch < stretch / 2)
        all->stretch = pace.stretch;
    if (failure.code != 0) {
        uf_lock();
        uf_keep_first(&all->failure, failure);
        uf_unlock();
    }
}

static bool run_on_threads(const uf_work *work, int threads, uf_failure *failure)
{
    double worth = work->picoseconds * (double)work->count / UF_PICOSECONDS_PER_THREAD;
    bool may_choose = threads == 0;

    if (may_choose && worth >= 2 && !uf_is_oversubscribed(worth))
        threads = worth < uf_available_threads() ? (int)worth : uf_available_threads();
    threads = (int)uf_min(uf_min(threads, MAX_THREADS), work->count);
    if (threads <= 1)
        return false;

    /* Items can differ in cost, and threads in speed. */
    double each = worth / threads / (work->flags & UF_LOOP_UNEVEN ? 1 : UF_EVEN_TASK_FACTOR);
    int64_t tasks = threads * (each < 1                          ? 1
                               : each < UF_MOST_TASKS_PER_THREAD ? (int64_t)each
                                                                 : UF_MOST_TASKS_PER_THREAD);
    shares all = {work, uf_divide_up(work->count, tasks), {0}, work->pace.stretch};
    all.size = (all.size + work->grain - 1) & -work->grain;
    bool are_brief = work->pace.is_predictable && work->picoseconds * (double)all.size < BRIEF_TASK;
    uf_tasks job = {run_share, &all, uf_divide_up(work->count, all.size), threads, are_brief, 0};
    double start = uf_seconds();
    if (!uf_run_tasks(&job))
        return false;
    if (may_choose)
        uf_note_lost_time(worth, uf_seconds() - start - job.busy);
    *failure = all.failure;
    return true;
}

uf_failure uf_share(const uf_work *work, int threads)
{
    bool alone = work->flags & UF_LOOP_EXCLUSIVE;
    uf_pace pace = work->pace;
    uf_failure failure;

    if (threads != 1 && !alone && run_on_threads(work, threads, &failure))
        return failure;
    if (!alone)
        return work->run(work->context, 0, work->count, &pace);
    while (!uf_try_lock(UF_TURN_LOCK))
        if (uf_check_interrupt(pace.interrupt, NULL) != UF_OK)
            return (uf_failure){0};
    uf_take_lock(UF_STATE_LOCK);
    failure = work->run(work->context, 0, work->count, &pace);
    uf_drop_lock(UF_STATE_LOCK);
    uf_drop_lock(UF_TURN_LOCK);
    return failure;
}
