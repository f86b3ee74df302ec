/* OpenMP keeps a pool of threads for each thread that opens a parallel region, and libgomp hangs
 * on a pool that was made before a fork. So just two threads ever open one: the first to ask, and
 * a deputy of our own. The deputy serves all other threads, and all of a forked child's. */
#include "host/team.h"

#include "core/array.h"
#include "core/watch.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_RANGES = 128, /* more threads than this share them */
    PATIENCE = 8,     /* regions */
};

static atomic_bool has_leader, forked;
static pthread_key_t leadership; /* set in the leader, and given up as it exits */
static bool has_key;

static struct {
    atomic_bool busy;
    bool started;
    sem_t asked, done;
    uf_tasks *tasks;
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

/* libgomp ends the threads that a region leaves out, and starting them again takes longer than a
 * small job does. So a team stays as large as it was until several regions in a row need less. */
static int team_for(int threads)
{
    static _Thread_local int size, smaller;

    if (threads >= size || size > omp_get_max_threads() || ++smaller > PATIENCE) {
        size = threads;
        smaller = 0;
    }
    return size;
}

/* Each thread starts on a range of its own, where it meets the data that its cache held last time
 * and pages that no other is touching. Then it helps with the others, whose threads may be slow. */
static void open_region(uf_tasks *tasks)
{
    const int count = (int)uf_min(uf_min(tasks->threads, tasks->count), MAX_RANGES);
    range ranges[MAX_RANGES];
    double busy = 0;

    for (int i = 0; i < count; i++) {
        atomic_init(&ranges[i].next, tasks->count * i / count);
        ranges[i].end = tasks->count * (i + 1) / count;
    }
#pragma omp parallel num_threads(team_for(tasks->threads)) reduction(+ : busy)
    {
        double start = uf_seconds();
        int own = omp_get_thread_num();
        /* With a task for each thread, looking for more would only take time. */
        bool helps = tasks->count > tasks->threads || omp_get_num_threads() < tasks->threads;
        for (int i = 0; own < tasks->threads && i < (helps ? count : 1); i++)
            drain(tasks, &ranges[(own + i) % count]);
        busy += uf_seconds() - start;
    }
    tasks->busy = busy;
}

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* interrupted by a signal */
        continue;
}

static void *serve(void *unused)
{
    for (;;) {
        await(&deputy.asked);
        open_region(deputy.tasks);
        sem_post(&deputy.done);
    }
    return unused;
}

static bool start_deputy(void)
{
    sigset_t blocked, before;
    pthread_t thread;

    if (sem_init(&deputy.asked, 0, 0) != 0 || sem_init(&deputy.done, 0, 0) != 0)
        return false;
    /* The program's signals are for its own threads, but a fault is for the thread that made it. */
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&thread, NULL, serve, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static bool delegate(uf_tasks *tasks)
{
    if (atomic_exchange(&deputy.busy, true))
        return false;
    bool started = deputy.started = deputy.started || start_deputy();
    if (started) {
        deputy.tasks = tasks;
        sem_post(&deputy.asked);
        await(&deputy.done);
    }
    deputy.busy = false;
    return started;
}

static bool leads(void)
{
    if (forked || !has_key)
        return false;
    if (pthread_getspecific(leadership))
        return true;
    return !atomic_exchange(&has_leader, true) && pthread_setspecific(leadership, &has_leader) == 0;
}

static void resign(void *unused)
{
    (void)unused;
    has_leader = false;
}

static void after_fork(void)
{
    forked = true;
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
    has_key =
        pthread_key_create(&leadership, resign) == 0 && pthread_atfork(NULL, NULL, after_fork) == 0;
}

int uf_team_size(void)
{
    return omp_in_parallel() ? 1 : omp_get_max_threads();
}

bool uf_team_run(uf_tasks *tasks)
{
    if (omp_in_parallel())
        return false;
    if (!leads())
        return delegate(tasks);
    open_region(tasks);
    return true;
}
