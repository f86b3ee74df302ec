/* Timing two things against each other. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <ufunc/runtime.h>

typedef struct Contender {
    void (*run)(void *context);
    void *context;
    double seconds; /* for one run */
} Contender;

/* Runs batches of each in turn, and keeps the median batch. `finish` ends a batch; may be NULL. */
void race(Contender *a, Contender *b, void (*finish)(void));

extern uf_error err;

/* Exits with err.message unless `status` is UF_OK. */
void must(uf_status status);

/* A host float32 array of numbers in [-4, 4]. */
uf_array random_floats(int ndim, const int64_t shape[]);

#endif
