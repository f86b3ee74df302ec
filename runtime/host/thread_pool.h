/* Runs tasks on OpenMP threads, from any thread of any process. */
#ifndef UF_HOST_THREAD_POOL_H
#define UF_HOST_THREAD_POOL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct uf_tasks {
    void (*run)(void *context, int64_t task);
    void *context;
    int64_t count;
    int threads;
    bool are_brief; /* no task is long enough to keep an interrupt waiting */
    double busy;    /* a result: the seconds that the threads worked, in all */
} uf_tasks;

/* What OMP_NUM_THREADS and the processor allow; 1 inside the program's own parallel region. */
int uf_available_threads(void);

/* Runs every task, on as many of the threads as can be had, and with this one's floating-point
 * mode. Returns false, having run none, if no pool is free. */
bool uf_run_tasks(uf_tasks *tasks);

#endif
