/* cudasim as a cuda back end that fails on request, and an allocator that does. */
#ifndef MEMORY_MOCK_H
#define MEMORY_MOCK_H

#include "common.h"

#include <ufunc/abi.h>

/* From now on, UF_CUDA is the mock. */
void install_mock(void);

/* A copy of `ufunc` that claims to be built for cuda, valid until the next. */
const uf_ufunc *mocked(const uf_ufunc *ufunc);

/* Makes the nth host allocation or device call from now fail. Memory that has run out stays so. */
void fail_at(int64_t nth);

/* Ends that, and says whether it happened. */
bool stop_failing(void);

typedef struct Counts {
    int64_t blocks;    /* of host memory, which has cudasim's memory and streams too */
    int64_t unawaited; /* streams with a transfer that nothing has waited for */
    int64_t pinned;    /* allocations made */
    int64_t up, down;  /* bytes */
} Counts;

Counts counts_now(void);

/* From now on, a launch answers as if the library had no code for the device. */
void lose_kernels(void);

#endif
