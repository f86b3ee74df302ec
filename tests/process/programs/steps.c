/* Takes the steps that its arguments name, and prints what they show. */
#include "probes.uf.h"

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 18, TEAM = 4, NOBODY = 65534 };

static void need(int condition, const char *what)
{
    if (condition)
        return;
    perror(what);
    _Exit(1);
}

int team_size(void)
{
    return omp_get_num_threads();
}

/* Prints how many threads ran a call that asked for so many. */
static void show_team(int threads)
{
    static int sizes[COUNT];
    uf_array all = uf_view(sizes, UF_INT32, 1, (int64_t[]){COUNT});
    uf_options options = {.target = UF_PARALLEL, .threads = threads};

    memset(sizes, 0, sizeof sizes);
    need(team_ufunc(&all, &all, &options, NULL) == UF_OK, "team");
    for (int i = 0; i < COUNT; i++)
        need(sizes[i] == sizes[0], "an element was left out");
    printf("%d ", sizes[0]);
}

/* Quotients of `value`, and then their running totals in rows, which go by another path. */
static uf_array compute(double value, uf_target target)
{
    uf_array x =
        uf_strided_view(&value, UF_FLOAT64, 2, (int64_t[]){COUNT / 64, 64}, (int64_t[]){0, 0});
    uf_array three = uf_float(3), thirds = {0}, totals = {0};

    need(uf_empty(&thirds, UF_FLOAT64, 2, x.shape, NULL, NULL) == UF_OK &&
             uf_copy(&thirds, &x, NULL, NULL) == UF_OK &&
             quotient_ufunc(&thirds, &three, &thirds,
                            &(uf_options){.target = target, .threads = TEAM}, NULL) == UF_OK &&
             uf_accumulate(
                 &sum_ufunc_info, &thirds, 1, &totals,
                 &(uf_options){.target = target == UF_CPU ? UF_CPU : UF_PARALLEL, .threads = TEAM},
                 NULL) == UF_OK,
         "compute");
    uf_free(&thirds);
    return totals;
}

/* Prints whether threads give the bits that this one does alone. */
static void compare(uf_target target)
{
    const double values[] = {1e-310, 1};
    int differences = 0;

    for (int i = 0; i < 2; i++) {
        uf_array alone = compute(values[i], UF_CPU), shared = compute(values[i], target);
        differences += memcmp(alone.data, shared.data, COUNT * sizeof(double)) != 0;
        uf_free(&alone);
        uf_free(&shared);
    }
    printf(differences ? "different " : "same ");
}

static void flush_to_zero(void)
{
#if defined __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined __aarch64__
    unsigned long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#else
#error "say how this processor flushes to zero"
#endif
}

/* A region of the program's own. Prints how many of its threads round to nearest. */
static void own_region(int threads)
{
    int count = 0;

#pragma omp parallel num_threads(threads) reduction(+ : count)
    count += fegetround() == FE_TONEAREST;
    printf("%d ", count);
}

/* Only the last thread meets the zero. */
static void divide_by_zero(void)
{
    double divisors[TEAM] = {1, 1, 1, 0};
    uf_array one = uf_float(1), all = uf_view(divisors, UF_FLOAT64, 1, (int64_t[]){TEAM});

    feclearexcept(FE_ALL_EXCEPT);
    quotient_ufunc(&one, &all, &all, &(uf_options){.target = UF_PARALLEL, .threads = TEAM}, NULL);
    printf(fetestexcept(FE_DIVBYZERO) ? "flagged " : "unflagged ");
}

static void limit_memory(int more_megabytes)
{
    FILE *file = fopen("/proc/self/statm", "re");
    char line[100];

    need(file && fgets(line, sizeof line, file), "statm");
    fclose(file);
    rlim_t bytes = strtoul(line, NULL, 10) * (rlim_t)getpagesize() + ((rlim_t)more_megabytes << 20);
    need(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, RLIM_INFINITY}) == 0, "setrlimit");
}

/* The limit is on all of a user's threads, and does not bind root. */
static void limit_threads(int most)
{
    need(geteuid() != 0 || setuid(NOBODY) == 0, "setuid");
    need(setrlimit(RLIMIT_NPROC, &(struct rlimit){(rlim_t)most, (rlim_t)most}) == 0, "setrlimit");
}

static void allocate(int megabytes)
{
    void *volatile memory = malloc((size_t)megabytes << 20);

    printf(memory ? "allocated " : "refused ");
    free(memory);
}

static void *take_steps(void *steps);

/* The child takes the steps up to "join", and gives up if they hang. */
static char **in_child(char **steps)
{
    int status;

    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        take_steps(steps);
        fflush(stdout);
        _Exit(0);
    }
    need(waitpid(child, &status, 0) == child && status == 0, "the child");
    while (strcmp(*steps, "join") != 0)
        steps++;
    return steps;
}

static char **in_thread(char **steps)
{
    pthread_t thread;
    void *rest = NULL;

    need(pthread_create(&thread, NULL, take_steps, steps) == 0 && pthread_join(thread, &rest) == 0,
         "thread");
    return rest;
}

/* Whether the step is "name" or "name=NUMBER". */
static int is(const char *step, const char *name)
{
    return strncmp(step, name, strlen(name)) == 0 && strcspn(step, "=") == strlen(name);
}

static void take_step(const char *step)
{
    int number = strchr(step, '=') ? (int)strtol(strchr(step, '=') + 1, NULL, 10) : 0;

    if (is(step, "team"))
        show_team(number);
    else if (is(step, "parallel") || is(step, "cudasim"))
        compare(is(step, "parallel") ? UF_PARALLEL : UF_CUDASIM);
    else if (is(step, "flush"))
        flush_to_zero();
    else if (is(step, "upward"))
        fesetround(FE_UPWARD);
    else if (is(step, "usual"))
        fesetenv(FE_DFL_ENV);
    else if (is(step, "region"))
        own_region(number);
    else if (is(step, "zero"))
        divide_by_zero();
    else if (is(step, "memory"))
        limit_memory(number);
    else if (is(step, "threads"))
        limit_threads(number);
    else if (is(step, "allocate"))
        allocate(number);
    else if (is(step, "sleep"))
        usleep(1000 * (unsigned)number);
    else
        need(0, step);
}

/* Up to "join" or the end, which it gives. */
static void *take_steps(void *steps)
{
    char **step = steps;

    for (; *step && !is(*step, "join"); step++) {
        if (is(*step, "fork"))
            step = in_child(step + 1);
        else if (is(*step, "thread"))
            step = in_thread(step + 1);
        else
            take_step(*step);
    }
    return step;
}

int main(int argc, char **argv)
{
    take_steps(argv + (argc > 0));
    return 0;
}
