/* The auto target against each fixed one, on host arrays of every size. */
#include "travel_workloads.uf.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ufunc/abi.h>

enum { LARGEST = 100000000, TARGETS = 4, WARM_UPS = 10, ROUNDS = 7 };

static const uf_target targets[TARGETS] = {UF_CPU, UF_PARALLEL, UF_CUDA, UF_AUTO};

static const double BATCH_SECONDS = 0.01;
static const double HOPELESS = 5; /* a fixed target that is this far behind is timed only once */

typedef struct Job {
    const uf_ufunc *ufunc;
    uf_array x, y, out;
} Job;

static uf_error err;

static void must(uf_status status)
{
    if (status == UF_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

/* Numbers in [-4, 4]. */
static uf_array random_floats(int ndim, const int64_t shape[])
{
    static uint64_t state;
    uf_array array;

    must(uf_empty(&array, UF_FLOAT32, ndim, shape, NULL, &err));
    int64_t size = uf_size(&array);
    for (int64_t i = 0; i < size; i++) {
        state = state * 6364136223846793005 + 1442695040888963407; /* Knuth's MMIX generator */
        ((float *)array.data)[i] = (float)(int32_t)(state >> 32) * 0x1p-29f;
    }
    return array;
}

static double clock_seconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The mean over a batch. Reading the clock is a good part of a small call, so it is done rarely. */
static double time_target(Job *job, uf_target target, double least_seconds)
{
    uf_array *operands[] = {&job->x, &job->y, &job->out};
    const uf_options options = {.target = target};
    double start = clock_seconds(), seconds;
    int64_t calls = 0;

    do {
        for (int64_t end = 2 * calls + 1; calls < end; calls++)
            must(uf_call(job->ufunc, operands, 3, &options, &err));
        seconds = clock_seconds() - start;
    } while (seconds < least_seconds);
    return seconds / (double)calls;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The last element is compared with what the first target made of it. */
static void warm_up(Job *job, double first[])
{
    float *last = (float *)job->out.data + job->out.shape[0] - 1, expected = 0;

    for (int t = 0; t < TARGETS; t++) {
        *last = NAN;
        first[t] = time_target(job, targets[t], 0);
        for (int i = 1; i < WARM_UPS && (targets[t] == UF_AUTO || first[t] * i < 0.05); i++)
            first[t] = fmin(first[t], time_target(job, targets[t], 0));
        expected = t == 0 ? *last : expected;
        if (!(fabsf(*last - expected) < 1e-4f)) {
            fprintf(stderr, "%s gives %g, not %g\n", uf_target_name(targets[t]), *last, expected);
            exit(1);
        }
    }
}

static double report(Job *job)
{
    double first[TARGETS], times[TARGETS][ROUNDS], best = INFINITY;

    warm_up(job, first);
    double bar = HOPELESS * fmin(first[0], fmin(first[1], first[2]));
    for (int round = 0; round < ROUNDS; round++)
        for (int t = 0; t < TARGETS; t++)
            times[t][round] = targets[t] != UF_AUTO && first[t] > bar
                                  ? first[t]
                                  : time_target(job, targets[t], BATCH_SECONDS);
    printf("%-8s %10lld", job->ufunc->name, (long long)job->out.shape[0]);
    for (int t = 0; t < TARGETS; t++) {
        qsort(times[t], ROUNDS, sizeof times[t][0], ascending);
        printf(" %12.2f", times[t][ROUNDS / 2] * 1e6);
        best = targets[t] == UF_AUTO ? best : fmin(best, times[t][ROUNDS / 2]);
    }
    printf(" %8.2f\n", times[TARGETS - 1][ROUNDS / 2] / best);
    fflush(stdout);
    return times[TARGETS - 1][ROUNDS / 2] / best;
}

int main(void)
{
    const uf_ufunc *ufuncs[] = {&cheap_ufunc_info, &costly_ufunc_info};
    uf_array x = random_floats(1, (int64_t[]){LARGEST}), y = random_floats(1, x.shape), out = {0};
    double worst = 0;

    must(cheap_ufunc(&x, &y, &out, &(uf_options){.target = UF_CUDA}, &err));
    printf("%-8s %10s %12s %12s %12s %12s %8s\n", "function", "elements", "cpu us", "parallel us",
           "cuda us", "auto us", "of best");
    for (int i = 0; i < 2; i++) {
        for (int64_t size = 10; size <= LARGEST; size *= 10) {
            Job job = {ufuncs[i], uf_slice(x, 0, 0, size, 1), uf_slice(y, 0, 0, size, 1),
                       uf_slice(out, 0, 0, size, 1)};
            worst = fmax(worst, report(&job));
        }
    }
    printf("At worst, auto takes %.2f times as long as the best fixed target.\n", worst);
    uf_free(&x);
    uf_free(&y);
    uf_free(&out);
    return 0;
}
