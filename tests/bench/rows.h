/* The workloads, each as a ufunc call and as a plain C loop over the same function. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "measure.h"

#include <stdbool.h>

/* The float32 operands of one workload. */
typedef struct Work {
    uf_array inputs[2], output;
    uf_options options;
} Work;

typedef struct Row {
    const char *name;
    int inputs;
    int ndim;
    int64_t block[2]; /* the inputs' last axes; 0 stands for as long as the first */
    void (*ours)(void *work);
    void (*plain)(void *work); /* on the host, into an output that exists */
    double tolerance;
    bool has_one_row; /* as its second input */
} Row;

/* Up to one whose name is NULL. */
extern const Row rows[];

/* Random inputs on the host, of about so many elements each. */
Work make_work(const Row *row, int64_t elements);

/* Exits unless `result`, on the host, is what the plain loop gives. Leaves that in work->output. */
void check_result(const Row *row, Work *work, const uf_array *result);

void free_work(Work *work);

#endif
