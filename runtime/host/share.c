/* Shares work among as many threads as pay. */
#include "host/share.h"

#include "host/team.h"

#include <pthread.h>

enum {
    MAX_THREADS = 1024,
    PICOSECONDS_PER_THREAD = 8000000, /* less work than this does not repay waking a thread */
    TASKS_PER_THREAD = 32,            /* at most, where items differ in cost */
};

typedef struct shares {
    const uf_work *work;
    int64_t size; /* items in a task */
    pthread_mutex_t lock;
    uf_failure failure;
} shares;

static void run_share(void *context, int64_t task)
{
    shares *all = context;
    const uf_work *work = all->work;
    int64_t first = task * all->size;
    uf_failure failure =
        work->run(work->context, first, first + uf_min(work->count - first, all->size));

    if (failure.code != 0) {
        pthread_mutex_lock(&all->lock);
        uf_keep_first(&all->failure, failure);
        pthread_mutex_unlock(&all->lock);
    }
}

static bool run_on_team(const uf_work *work, int threads, uf_failure *failure)
{
    double worth = work->picoseconds * (double)work->count / PICOSECONDS_PER_THREAD;

    if (threads == 0 && worth >= 2)
        threads = worth < uf_team_size() ? (int)worth : uf_team_size();
    threads = (int)uf_min(uf_min(threads, MAX_THREADS), work->count);
    if (threads <= 1)
        return false;

    int64_t tasks = threads, most = (int64_t)threads * TASKS_PER_THREAD;
    if (work->flags & UF_LOOP_UNEVEN && worth > threads)
        tasks = worth < (double)most ? (int64_t)worth : most;
    shares all = {work, uf_divide_up(work->count, tasks), PTHREAD_MUTEX_INITIALIZER, {0}};
    if (all.size > work->grain)
        all.size = (all.size + work->grain - 1) & -work->grain;
    if (!uf_team_run(&(uf_tasks){run_share, &all, uf_divide_up(work->count, all.size), threads}))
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

uf_failure uf_share(const uf_work *work, int threads)
{
    bool alone = work->flags & UF_LOOP_EXCLUSIVE;
    uf_failure failure;

    if (threads != 1 && !alone && run_on_team(work, threads, &failure))
        return failure;
    if (alone)
        lock_exclusive();
    failure = work->run(work->context, 0, work->count);
    if (alone)
        unlock_exclusive();
    return failure;
}
