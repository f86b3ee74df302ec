/* A machine with two GPUs, which cuda.c shows through CUDA's own functions. */
#ifndef MEMORY_MOCKED_MACHINE_H
#define MEMORY_MOCKED_MACHINE_H

#include <stdbool.h>

enum { GPUS = 2 };

typedef struct Gpu {
    /* A test sets these. */
    bool is_taken; /* by another process, so that no context can be made */
    bool is_full;  /* so that nothing can be allocated */
    bool lacks_pools;

    _Atomic bool has_context;
    _Atomic int refusals; /* of a context or of any memory */
    _Atomic int blocks;   /* of device memory, allocated and not freed */
    _Atomic int copies;
} Gpu;

extern Gpu gpus[GPUS];

/* While this is set, no host memory can be locked. */
extern bool lacks_pinned_memory;

/* What cudaGetDevice and cudaSetDevice do. */
int current_gpu(void);
int choose_gpu(int device);

#endif
