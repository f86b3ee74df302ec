#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCHES = 15 };

static const double BATCH_SECONDS = 0.02;

uf_error err;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double time_batch(const Contender *contender, int runs, void (*finish)(void))
{
    double start = now();

    for (int i = 0; i < runs; i++)
        contender->run(contender->context);
    if (finish)
        finish();
    return (now() - start) / runs;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void race(Contender *a, Contender *b, void (*finish)(void))
{
    Contender *both[] = {a, b};
    double times[2][BATCHES];
    int runs[2];

    for (int k = 0; k < 2; k++) {
        time_batch(both[k], 1, finish);
        runs[k] = (int)(BATCH_SECONDS / time_batch(both[k], 1, finish)) + 1;
    }
    for (int batch = 0; batch < BATCHES; batch++)
        for (int k = 0; k < 2; k++)
            times[k][batch] = time_batch(both[k], runs[k], finish);
    for (int k = 0; k < 2; k++) {
        qsort(times[k], BATCHES, sizeof times[k][0], by_value);
        both[k]->seconds = times[k][BATCHES / 2];
    }
}

void must(uf_status status)
{
    if (status == UF_OK)
        return;
    fprintf(stderr, "%s\n", err.message);
    exit(1);
}

uf_array random_floats(int ndim, const int64_t shape[])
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
