/* Launching kernels, and how their threads talk: in CUDA, and as cudasim imitates it. */
#ifndef UFUNC_SUPPORT_THREADS_H
#define UFUNC_SUPPORT_THREADS_H

#include "base.h"

#define UF_KERNEL UF_KERNEL_OF(UF_KERNEL_THREADS)

#ifdef __CUDACC__

/* The bound keeps a kernel within the registers that so many threads can have, or so many such
 * thread blocks. */
#define UF_KERNEL_OF(...) static __global__ __launch_bounds__(__VA_ARGS__) void
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 700
#define UF_ARGUMENTS const
#else
#define UF_ARGUMENTS const __grid_constant__
#endif
#define UF_SHARED __shared__
#define UF_KERNEL_TABLE(name) \
    extern "C" __attribute__((visibility("hidden"))) const uf_kernels name##_cuda[]

/* The launch's shared_bytes. */
extern __shared__ UF_ALIGNED(16) char uf_shared[];

/* Of a power of two. A GPU has no instruction that divides. */
UF_INLINE uint32_t uf_log2(uint32_t power)
{
    return (uint32_t)__popc(power - 1);
}

/* A group is a power of two of consecutive threads: some or all of a warp, or the thread block. */
UF_INLINE uint32_t uf_lanes_of(uint32_t group)
{
    return ~0u >> (UF_WARP - group) << (threadIdx.x & (UF_WARP - group));
}

UF_INLINE void uf_barrier(uint32_t group)
{
    if (group <= UF_WARP)
        __syncwarp(uf_lanes_of(group));
    else
        __syncthreads();
}

UF_INLINE uint32_t uf_shuffle_word(uint32_t group, uint32_t word, uint32_t lane)
{
    return __shfl_sync(uf_lanes_of(group), word, (int)lane, (int)group);
}

/* Bytes for each thread of a kernel that may recurse. nvcc works out what any other needs. */
enum { UF_RECURSION_STACK = 8192 };

/* A program that needs still more can set the limit itself: it is never lowered. */
static inline cudaError_t uf_reserve_stack(size_t bytes)
{
    size_t limit = 0;
    cudaError_t result = bytes ? cudaDeviceGetLimit(&limit, cudaLimitStackSize) : cudaSuccess;
    return result || limit >= bytes ? result : cudaDeviceSetLimit(cudaLimitStackSize, bytes);
}

static inline int uf_launch(const void *kernel, size_t stack, const uf_geometry *geometry,
                            const void *arguments, void *stream)
{
    void *list[] = {(void *)arguments};
    cudaError_t result = uf_reserve_stack(stack);

    if (!result && geometry->shared_limit)
        result = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      (int)geometry->shared_limit);
    return result ? result
                  : cudaLaunchKernel(kernel, dim3(geometry->blocks), dim3(geometry->threads), list,
                                     geometry->shared_bytes, (cudaStream_t)stream);
}

#define UF_LAUNCHER(kernel, type, stack)                                                         \
    static int kernel##_launch(const uf_geometry *geometry, const void *arguments, void *stream) \
    {                                                                                            \
        return uf_launch((const void *)kernel, stack, geometry, arguments, stream);              \
    }

#else /* cudasim: the threads of a launch take turns on the calling thread. */

#include <stdlib.h>

static _Thread_local struct {
    uint32_t x;
} gridDim, blockDim, blockIdx, threadIdx;

static _Thread_local char *uf_shared;

#define __global__
#define __launch_bounds__(...)
#define UF_KERNEL_OF(...) static inline void
#define UF_ARGUMENTS const
#define UF_SHARED static _Thread_local
#define UF_KERNEL_TABLE(name) \
    __attribute__((visibility("hidden"))) const uf_kernels name##_cudasim[]

static inline void atomicMin(unsigned long long *least, unsigned long long value)
{
    if (value < *least)
        *least = value;
}

static inline uint32_t uf_log2(uint32_t power)
{
    return (uint32_t)__builtin_ctz(power);
}

static inline void uf_barrier(uint32_t group)
{
    uint32_t me = threadIdx.x;

    uf_simulate_barrier(group);
    threadIdx.x = me;
}

static inline uint32_t uf_shuffle_word(uint32_t group, uint32_t word, uint32_t lane)
{
    static _Thread_local uint32_t words[1024];

    words[threadIdx.x] = word;
    uf_barrier(group);
    word = words[(threadIdx.x & -group) + (lane & (group - 1))];
    uf_barrier(group);
    return word;
}

typedef struct uf_simulation {
    void (*kernel)(const void *arguments);
    const void *arguments;
    uint32_t first_thread;
} uf_simulation;

static inline void uf_simulate_thread(void *simulation, uint32_t rank)
{
    const uf_simulation *s = simulation;

    threadIdx.x = s->first_thread + rank;
    s->kernel(s->arguments);
}

/* Last block first, and with garbage in shared memory, so that a kernel that counts on either
 * shows it. */
static inline int uf_simulate(const uf_geometry *geometry, uf_simulation s)
{
    int failed = !(uf_shared = malloc(geometry->shared_bytes + !geometry->shared_bytes));

    gridDim.x = geometry->blocks;
    blockDim.x = geometry->threads;
    for (blockIdx.x = gridDim.x; !failed && blockIdx.x-- > 0;) {
        memset(uf_shared, 0xA5, geometry->shared_bytes);
        for (s.first_thread = 0; s.first_thread < blockDim.x; s.first_thread += geometry->crew) {
            if (geometry->crew == 1)
                uf_simulate_thread(&s, 0);
            else
                failed |= uf_simulate_crew(geometry->crew, uf_simulate_thread, &s);
        }
    }
    free(uf_shared);
    return failed;
}

#define UF_LAUNCHER(kernel, type, stack)                                                         \
    static void kernel##_thread(const void *arguments)                                           \
    {                                                                                            \
        kernel(*(const type *)arguments);                                                        \
    }                                                                                            \
    static int kernel##_launch(const uf_geometry *geometry, const void *arguments, void *stream) \
    {                                                                                            \
        (void)stream;                                                                            \
        return uf_simulate(geometry, (uf_simulation){kernel##_thread, arguments, 0});            \
    }

#endif

/* Replaces `size` bytes at `local` with those that another lane of the group has there. The group
 * is at most a warp, and all its threads must call this. */
UF_INLINE void uf_shuffle(uint32_t group, void *local, size_t size, uint32_t lane)
{
    for (size_t at = 0; at < size; at += 4) {
        size_t bytes = size - at < 4 ? size - at : 4;
        uint32_t word = 0;
        memcpy(&word, (char *)local + at, bytes);
        word = uf_shuffle_word(group, word, lane);
        memcpy((char *)local + at, &word, bytes);
    }
}

#endif
