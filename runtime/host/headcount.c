#include "host/headcount.h"

#include <ctype.h>
#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In bytes. A task has buffers, and the locals of a vectorised function may take 512 KiB. */
enum { LEAST_STACK = 1 << 20 };

typedef struct trial {
    pthread_t thread;
    pthread_mutex_t *gate; /* it stays until this opens */
    long id;
} trial;

bool uf_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *run(void *),
                     void *argument)
{
    sigset_t blocked, before;

    /* A fault is still for the thread that made it. */
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

#ifdef KMP_VERSION_MAJOR /* LLVM's OpenMP */

static size_t stack_bytes(void)
{
    return kmp_get_stacksize_s();
}

/* Its threads allocate as they start, and glibc then maps so much for each to find it a heap. */
enum { HEAP_BYTES = 128 << 20 };

#else /* libgomp, which cannot be asked */

static const char *after_spaces(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* A setting like "512", in KB, or "16 M". 0 if there is none, or it is malformed. */
static size_t bytes_in(const char *setting)
{
    static const char units[] = "BKMG";
    char *end;

    if (!setting)
        return 0;
    size_t number = strtoul(setting, &end, 10);
    const char *letter = after_spaces(end);
    const char *unit = strchr(units, *letter ? toupper((unsigned char)*letter) : 'K');
    if (!unit || (*letter && *after_spaces(letter + 1)))
        return 0;
    size_t shift = 10 * (size_t)(unit - units);
    return number << shift >> shift == number ? number << shift : 0;
}

/* 0 for the system's default. */
static size_t stack_bytes(void)
{
    size_t bytes = bytes_in(getenv("OMP_STACKSIZE"));
    return bytes ? bytes : bytes_in(getenv("GOMP_STACKSIZE"));
}

enum { HEAP_BYTES = 0 };

#endif

static void *wait_at_gate(void *argument)
{
    trial *self = argument;

    self->id = syscall(SYS_gettid);
    pthread_mutex_lock(self->gate);
    pthread_mutex_unlock(self->gate);
    return NULL;
}

/* A thread that has been joined counts against the limits until the kernel has let go of it. */
static void await_end(trial *one)
{
    pthread_join(one->thread, NULL);
    while (syscall(SYS_tgkill, getpid(), one->id, 0) == 0)
        sched_yield();
}

static int try_threads(trial trials[], int count, const pthread_attr_t *attributes)
{
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    int started = 0;

    pthread_mutex_lock(&gate);
    for (; started < count; started++) {
        trials[started].gate = &gate;
        if (!uf_start_thread(&trials[started].thread, attributes, wait_at_gate, &trials[started]))
            break;
    }
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++)
        await_end(&trials[i]);
    return started;
}

int uf_threads_to_be_had(int wanted)
{
    trial *trials = calloc((size_t)wanted, sizeof *trials);
    pthread_attr_t attributes;
    int count = 0;

    if (trials && pthread_attr_init(&attributes) == 0) {
        size_t bytes = stack_bytes();
        if (bytes > 0)
            (void)pthread_attr_setstacksize(&attributes, bytes); /* libgomp too goes on if not */
        if (HEAP_BYTES > 0) /* a guard takes addresses, and no memory */
            (void)pthread_attr_setguardsize(&attributes, HEAP_BYTES);
        if (pthread_attr_getstacksize(&attributes, &bytes) == 0 && bytes >= LEAST_STACK)
            count = try_threads(trials, wanted, &attributes);
        pthread_attr_destroy(&attributes);
    }
    free(trials);
    return count;
}
