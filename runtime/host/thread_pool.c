/* OpenMP keeps a pool of threads for each thread that opens a parallel region, and libgomp hangs
 * on a pool that was made before a fork. So just two threads ever open one: the first to ask, and
 * a deputy of our own. The deputy serves all other threads, and all of a process that was forked
 * or whose memory is capped. */
#include "host/thread_pool.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/lock.h"
#include "host/headcount.h"
#include "plan/tuning.h"

#include <fenv.h>
#include <omp.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MAX_RANGES = 128 }; /* more threads than this share them */

/* In seconds */
static const double SHORTAGE = 1; /* before threads that were not to be had are tried again */
static const double SPIN = 5e-6, NAP = 1e-3; /* a wait spins so long, yields so long, then sleeps */

/* At once: libgomp puts a record for each new thread on the stack, which may be small. */
enum { MOST_HIRED = 32 };

/* What we know of the pool of the leader, or of the deputy. */
typedef struct pool {
    atomic_int workers; /* that have been in a region of ours, and have not ended since */
    int size, smaller;  /* of the last region, and how many in a row needed less */
    int granted;        /* the size that it got: any more workers are about to end */
    double short_until;
} pool;

/* Tasks, and what the threads that run them need of their caller. */
typedef struct errand {
    uf_tasks *tasks;
    uf_interrupt *interrupt;
    fenv_t environment; /* of floating point: the rounding, and whether to flush to zero */
    atomic_int raised;  /* the floating-point exceptions so far */
} errand;

static atomic_bool has_leader, forked;
static pthread_key_t leadership; /* set in the leader, and given up as it exits */
static pthread_key_t membership; /* set in a worker, to its pool */
static bool has_keys;
static pool leaders_pool;

static struct {
    atomic_bool busy, started;
    sem_t asked, done;
    errand *errand;
    pool pool;
} deputy;

/* Consecutive tasks, which are first of all one thread's. */
typedef struct range {
    _Alignas(UF_CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} range;

static void drain(const uf_tasks *tasks, range *r)
{
    for (int64_t task; r->next < r->end && (task = r->next++) < r->end;)
        tasks->run(tasks->context, task);
}

static void enrol(pool *p)
{
    if (omp_get_thread_num() > 0 && !pthread_getspecific(membership) &&
        pthread_setspecific(membership, p) == 0)
        p->workers++;
}

static void retire(void *own_pool)
{
    ((pool *)own_pool)->workers--;
}

/* Grows the pool towards a region of this size, and gives the size that it can have. One thread
 * more is tried, whose memory is for OpenMP's own needs. In a shortage the program is left half. */
static int hire(pool *p, int size)
{
    int workers = (int)uf_min(p->workers, uf_max(p->granted - 1, 0)), wanted = size - 1 - workers;

    if (wanted <= 0)
        return size;
    if (uf_seconds() < p->short_until)
        return 1 + workers;
    uf_take_lock(UF_HIRE_LOCK);
    int more = uf_threads_to_be_had(wanted + 1);
    if (more <= wanted) {
        size = 1 + (int)uf_max(workers, (workers + more) / 2);
        p->short_until = uf_seconds() + SHORTAGE;
    }
    for (int reached = 1 + workers; reached < size;) {
        reached = (int)uf_min(reached + MOST_HIRED, size);
#pragma omp parallel num_threads(reached)
        enrol(p);
    }
    uf_drop_lock(UF_HIRE_LOCK);
    if (1 + p->workers < size) /* OpenMP has a limit of its own */
        p->short_until = uf_seconds() + SHORTAGE;
    return size;
}

/* libgomp ends the threads that a region leaves out, and starting them again takes longer than a
 * small job does. So a region is as large as the last until several in a row need less. */
static int threads_for_region(pool *p, int threads)
{
    if (threads >= p->size || p->size > omp_get_max_threads() ||
        ++p->smaller > UF_REGIONS_BEFORE_SHRINKING) {
        p->size = threads;
        p->smaller = 0;
    }
    p->granted = hire(p, p->size);
    return p->granted;
}

/* Waits for a semaphore. A caller keeps asking meanwhile whether its threads are to stop. */
static void await(sem_t *semaphore, uf_interrupt *interrupt)
{
    while (interrupt && !uf_should_stop(interrupt, uf_seconds())) {
        struct timespec until = uf_soon();
        if (sem_timedwait(semaphore, &until) == 0)
            return;
    }
    while (sem_wait(semaphore) != 0) /* a signal came */
        continue;
}

/* The same for a wait that is most often too short to sleep through. */
static void await_eagerly(sem_t *semaphore, uf_interrupt *interrupt)
{
    double start = uf_seconds();

    while (sem_trywait(semaphore) != 0) {
        double waited = uf_seconds() - start;
        if (waited > NAP) {
            await(semaphore, interrupt);
            return;
        }
        if (waited > SPIN)
            sched_yield();
    }
}

/* Each thread starts on a range of its own, where it meets the data that its cache held last time
 * and pages that no other is touching. Then it helps with the others, whose threads may be slow. */
static void take_tasks(const uf_tasks *tasks, range ranges[], int count)
{
    int own = omp_get_thread_num();
    /* With a task for each thread, looking for more would only take time. */
    bool helps = tasks->count > tasks->threads || omp_get_num_threads() < tasks->threads;

    for (int i = 0; own < tasks->threads && i < (helps ? count : 1); i++)
        drain(tasks, &ranges[(own + i) % count]);
}

/* A thread other than the caller takes on its floating-point environment for the while. It then
 * goes back to its own, since the program's own regions have these threads too. */
static void stand_in(errand *e, range ranges[], int count)
{
    fenv_t own;

    fegetenv(&own);
    fesetenv(&e->environment);
    take_tasks(e->tasks, ranges, count);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    if (raised & ~e->raised)
        e->raised |= raised;
    fesetenv(&own);
}

static void open_region(pool *p, errand *e)
{
    const bool is_caller = p == &leaders_pool;
    /* At OpenMP's barrier the caller could not see an interrupt, so it waits before that. */
    const bool watches = is_caller && e->interrupt && !e->tasks->are_brief;
    uf_tasks *tasks = e->tasks;
    const int count = (int)uf_min(uf_min(tasks->threads, tasks->count), MAX_RANGES);
    range ranges[MAX_RANGES];
    atomic_int finished = 0;
    sem_t all_finished;
    double busy = 0;

    for (int i = 0; i < count; i++) {
        atomic_init(&ranges[i].next, tasks->count * i / count);
        ranges[i].end = tasks->count * (i + 1) / count;
    }
    sem_init(&all_finished, 0, 0);
#pragma omp parallel num_threads(threads_for_region(p, tasks->threads)) reduction(+ : busy)
    {
        double start = uf_seconds();
        bool is_first = omp_get_thread_num() == 0;

        enrol(p);
        if (is_caller && is_first)
            take_tasks(tasks, ranges, count);
        else
            stand_in(e, ranges, count);
        busy += uf_seconds() - start;
        if (watches && ++finished == omp_get_num_threads())
            sem_post(&all_finished);
        if (watches && is_first)
            await_eagerly(&all_finished, e->interrupt);
    }
    sem_destroy(&all_finished);
    tasks->busy = busy;
}

static void *serve(void *unused)
{
    for (;;) {
        await(&deputy.asked, NULL);
        open_region(&deputy.pool, deputy.errand);
        sem_post(&deputy.done);
    }
    return unused;
}

static bool start_deputy(void)
{
    pthread_t thread;

    if (sem_init(&deputy.asked, 0, 0) != 0 || sem_init(&deputy.done, 0, 0) != 0)
        return false;
    uf_take_lock(UF_HIRE_LOCK);
    bool started = uf_start_thread(&thread, NULL, serve, NULL);
    uf_drop_lock(UF_HIRE_LOCK);
    if (started)
        pthread_detach(thread);
    return started;
}

static bool delegate(errand *e)
{
    if (atomic_exchange(&deputy.busy, true))
        return false;
    bool started = deputy.started || start_deputy();
    deputy.started = started;
    if (started) {
        deputy.errand = e;
        sem_post(&deputy.asked);
        await(&deputy.done, e->interrupt);
    }
    deputy.busy = false;
    return started;
}

static bool leads(void)
{
    if (forked)
        return false;
    if (pthread_getspecific(leadership))
        return true;
    return !atomic_exchange(&has_leader, true) && pthread_setspecific(leadership, &has_leader) == 0;
}

static bool is_capped(int resource)
{
    struct rlimit limit;

    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static bool has_room_for_deputy(void)
{
    enum { NEEDED = 3 }; /* itself, a worker, and as much again for the program */

    if (deputy.started)
        return true;
    uf_take_lock(UF_HIRE_LOCK);
    bool has_room = uf_threads_to_be_had(NEEDED) == NEEDED;
    uf_drop_lock(UF_HIRE_LOCK);
    return has_room;
}

/* The leader shares its pool with other libraries, whose smaller regions end all but one of its
 * workers unknown to us. Under a cap on memory there may be no room to start them again. So it
 * turns to the deputy, whose pool is ours alone, or else counts on that one worker. */
static bool lead(errand *e)
{
    if (is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA)) {
        if (has_room_for_deputy())
            return delegate(e);
        leaders_pool.size = e->tasks->threads = (int)uf_min(e->tasks->threads, 2);
    }
    open_region(&leaders_pool, e);
    return true;
}

static void resign(void *unused)
{
    (void)unused;
    has_leader = false;
}

/* The child is a copy of this thread alone. If that had a pool, the first region that any library
 * opened there would wait for threads that are gone. */
static void before_fork(void)
{
    if (!forked && pthread_getspecific(leadership))
        (void)omp_pause_resource_all(omp_pause_soft);
}

static void after_fork(void)
{
    forked = true;
    deputy.pool = (pool){0};
    deputy.started = false;
    deputy.busy = false;
}

/* The runtime may be loaded only after a fork, and other code may have made a pool before it. Linux
 * marks a process that has not run exec since it was forked, in the ninth field of this file. */
static bool is_forked_child(void)
{
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    FILE *file = fopen("/proc/self/stat", "re");
    char line[256] = "";

    if (!file)
        return false;
    (void)!fread(line, 1, sizeof line - 1, file);
    fclose(file);

    const char *gap = strrchr(line, ')'); /* it ends the second, which may have spaces */
    for (int field = 3; gap && field <= 9; field++)
        gap = strchr(gap + 1, ' ');
    return gap && strtoul(gap, NULL, 10) & FORKED_WITHOUT_EXEC;
}

__attribute__((constructor(101))) static void watch_threads(void)
{
    forked = is_forked_child();
    has_keys = pthread_key_create(&leadership, resign) == 0 &&
               pthread_key_create(&membership, retire) == 0 &&
               pthread_atfork(before_fork, NULL, after_fork) == 0;
}

int uf_available_threads(void)
{
    return omp_in_parallel() ? 1 : omp_get_max_threads();
}

bool uf_run_tasks(uf_tasks *tasks)
{
    errand e = {.tasks = tasks, .interrupt = uf_current_interrupt()};

    if (omp_in_parallel() || !has_keys)
        return false;
    fegetenv(&e.environment);
    int flagged = fetestexcept(FE_ALL_EXCEPT);
    atomic_init(&e.raised, flagged);
    if (!(leads() ? lead(&e) : delegate(&e)))
        return false;
    if (e.raised != flagged)
        feraiseexcept(e.raised & ~flagged);
    return true;
}
