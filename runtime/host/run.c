/* Shares a job's elements, over all its axes, among threads. */
#include "host/run.h"

#include "host/convert.h"
#include "host/cursor.h"
#include "host/team.h"

#include <pthread.h>

enum {
    MAX_THREADS = 1024,
    PICOSECONDS_PER_THREAD = 8000000, /* less work than this does not repay waking a thread */
    PICOSECONDS_PER_BYTE = 12,
    TASKS_PER_THREAD = 32, /* at most, where elements differ in cost */
};

typedef struct shares {
    const uf_job *job;
    const uf_plan *plan;
    int64_t size; /* elements in a task */
    pthread_mutex_t lock;
    uf_failure failure;
} shares;

static void run_share(void *context, int64_t task)
{
    shares *all = context;
    int64_t first = task * all->size, left = all->plan->count - first;
    uf_failure failure =
        uf_host_sweep(all->job, all->plan, first, first + (left < all->size ? left : all->size));

    if (failure.code != 0) {
        pthread_mutex_lock(&all->lock);
        uf_keep_first(&all->failure, failure);
        pthread_mutex_unlock(&all->lock);
    }
}

/* How many threads' worth of work there is. */
static double work_in(const uf_job *job, const uf_plan *plan)
{
    double cost = job->loop->cost;

    for (int k = 0; k < job->operands; k++)
        cost += PICOSECONDS_PER_BYTE * uf_dtypes[job->arrays[k]->dtype].size;
    return cost * (double)plan->count / PICOSECONDS_PER_THREAD;
}

static bool run_on_team(const uf_job *job, const uf_plan *plan, int threads, uf_failure *failure)
{
    double work = work_in(job, plan);

    if (threads == 0 && work >= 2)
        threads = work < uf_team_size() ? (int)work : uf_team_size();
    if (threads <= 1)
        return false;
    if (threads > MAX_THREADS)
        threads = MAX_THREADS;

    int64_t tasks = threads, most = (int64_t)threads * TASKS_PER_THREAD;
    if (job->loop->flags & UF_LOOP_UNEVEN && work > threads)
        tasks = work < (double)most ? (int64_t)work : most;
    shares all = {job, plan, (plan->count - 1) / tasks + 1, PTHREAD_MUTEX_INITIALIZER, {0}};
    if (all.size > job->loop->lanes)
        all.size = (all.size + job->loop->lanes - 1) & -(int64_t)job->loop->lanes;
    if (!uf_team_run(&(uf_tasks){run_share, &all, (plan->count - 1) / all.size + 1, threads}))
        return false;
    *failure = all.failure;
    return true;
}

/* Held around loops that touch mutable state. Such a function may itself call a ufunc. */
static pthread_mutex_t exclusive = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int exclusive_depth;

static void lock_exclusive(void)
{
    if (exclusive_depth++ == 0)
        pthread_mutex_lock(&exclusive);
}

static void unlock_exclusive(void)
{
    if (--exclusive_depth == 0)
        pthread_mutex_unlock(&exclusive);
}

__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(lock_exclusive, unlock_exclusive, unlock_exclusive);
}

void uf_host_run(const uf_job *job, int threads, uf_failure *failure)
{
    bool alone = job->loop->flags & UF_LOOP_EXCLUSIVE;
    uf_plan plan;

    uf_make_plan(job, &plan);
    if (threads != 1 && !alone && run_on_team(job, &plan, threads, failure))
        return;
    if (alone)
        lock_exclusive();
    *failure = uf_host_sweep(job, &plan, 0, plan.count);
    if (alone)
        unlock_exclusive();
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
