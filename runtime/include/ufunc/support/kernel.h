/* How a GPU thread finds, loads and stores its elements. */
#ifndef UFUNC_SUPPORT_KERNEL_H
#define UFUNC_SUPPORT_KERNEL_H

#include "cast.h"

#ifdef __CUDACC__

#define UF_KERNEL static __global__ __launch_bounds__(UF_KERNEL_THREADS) void
#define UF_ARGUMENTS const __grid_constant__
#define UF_KERNEL_TABLE(name) \
    extern "C" __attribute__((visibility("hidden"))) const uf_kernels name##_cuda[]

/* Bytes for each thread of a kernel that may recurse. nvcc works out what any other needs. */
enum { UF_RECURSION_STACK = 8192 };

/* A program that needs still more can set the limit itself: it is never lowered. */
static inline cudaError_t uf_reserve_stack(size_t bytes)
{
    size_t limit = 0;
    cudaError_t result = bytes ? cudaDeviceGetLimit(&limit, cudaLimitStackSize) : cudaSuccess;
    return result || limit >= bytes ? result : cudaDeviceSetLimit(cudaLimitStackSize, bytes);
}

#define UF_LAUNCHER(kernel, type, stack)                                                          \
    static int kernel##_launch(uint32_t blocks, const void *arguments, void *stream)              \
    {                                                                                             \
        void *list[] = {(void *)arguments};                                                       \
        cudaError_t result = uf_reserve_stack(stack);                                             \
        return result ? result                                                                    \
                      : cudaLaunchKernel((const void *)kernel, dim3(blocks),                      \
                                         dim3(UF_KERNEL_THREADS), list, 0, (cudaStream_t)stream); \
    }

#else /* cudasim: the threads of a launch take turns on the calling thread. */

static _Thread_local struct {
    uint32_t x;
} blockIdx, threadIdx;

static inline void atomicMin(unsigned long long *least, unsigned long long value)
{
    if (value < *least)
        *least = value;
}

#define UF_KERNEL static inline void
#define UF_ARGUMENTS const
#define UF_KERNEL_TABLE(name) \
    __attribute__((visibility("hidden"))) const uf_kernels name##_cudasim[]

/* Last block first, so that a kernel that counts on an order shows it. */
#define UF_LAUNCHER(kernel, type, stack)                                             \
    static int kernel##_launch(uint32_t blocks, const void *arguments, void *stream) \
    {                                                                                \
        type by_value;                                                               \
        memcpy(&by_value, arguments, sizeof by_value);                               \
        (void)stream;                                                                \
        for (blockIdx.x = blocks; blockIdx.x-- > 0;)                                 \
            for (threadIdx.x = 0; threadIdx.x < UF_KERNEL_THREADS; threadIdx.x++)    \
                kernel(by_value);                                                    \
        return 0;                                                                    \
    }

#endif

/* This thread's number in the launch. */
UF_INLINE uint32_t uf_thread(void)
{
    return blockIdx.x * UF_KERNEL_THREADS + threadIdx.x;
}

/* The address of element `i`. Dividing by each axis length in turn peels off one coordinate. */
UF_INLINE char *uf_address(const uf_grid *grid, const uf_kernel_operand *operand, uint32_t i)
{
    int32_t offset = 0;
    int axis = 0;

#ifdef __CUDACC__
#pragma unroll 1
#endif
    for (; axis < grid->ndim - 1; axis++) {
        uf_extent extent = grid->extent[axis];
        uint32_t outer = ((uint32_t)((uint64_t)i * extent.magic >> 32) + i) >> extent.shift;
        offset += (int32_t)(i - outer * extent.length) * operand->stride[axis];
        i = outer;
    }
    return operand->data + (offset + (int32_t)i * operand->stride[axis]);
}

/* Whether `where` lets element `i` be computed. */
UF_INLINE bool uf_selected(const uf_grid *grid, uint32_t i)
{
    return grid->where.access == UF_ACCESS_ABSENT || *uf_address(grid, &grid->where, i) != 0;
}

/* Records a failed status. The lowest element wins, whichever thread comes first. */
UF_INLINE void uf_report(const uf_grid *grid, uint32_t i, int32_t code)
{
    unsigned long long failure = (unsigned long long)i << 32 | (uint32_t)code;
    if (code != 0 && failure < *grid->failure)
        atomicMin(grid->failure, failure);
}

/* Up to 16 bytes that move as one. */
#define UF_CHUNK(bytes, word)                                                     \
    typedef struct UF_ALIGNED(bytes) __attribute__((may_alias)) uf_chunk##bytes { \
        word words[(bytes) / sizeof(word)];                                       \
    } uf_chunk##bytes
UF_CHUNK(1, uint8_t);
UF_CHUNK(2, uint16_t);
UF_CHUNK(4, uint32_t);
UF_CHUNK(8, uint32_t);
UF_CHUNK(16, uint32_t);

#define UF_EACH_CHUNK(X) X(1) X(2) X(4) X(8) X(16)
#define UF_READ_CHUNK(bytes)                                      \
    if (size == (bytes)) {                                        \
        uf_chunk##bytes chunk = *(const uf_chunk##bytes *)memory; \
        memcpy(local, &chunk, size);                              \
    }
#define UF_WRITE_CHUNK(bytes)               \
    if (size == (bytes)) {                  \
        uf_chunk##bytes chunk;              \
        memcpy(&chunk, local, size);        \
        *(uf_chunk##bytes *)memory = chunk; \
    }

/* One load instruction. `size` is a constant, and `memory` is aligned to it. */
UF_INLINE void uf_read_chunk(void *local, const char *memory,
                             size_t size){UF_EACH_CHUNK(UF_READ_CHUNK)}

/* One store instruction. */
UF_INLINE
    void uf_write_chunk(char *memory, const void *local, size_t size){UF_EACH_CHUNK(UF_WRITE_CHUNK)}

/* One copy of the reading and writing of every dtype serves all the kernels of a file. */
UF_OUTLINE uf_number uf_read_any(const char *memory, int dtype)
{
    return uf_read_number(memory, dtype);
}

UF_OUTLINE void uf_write_any(char *memory, int dtype, uf_number number)
{
    uf_write_number(memory, dtype, number);
}

/* Loads element `i` into `local`, which has `dtype` and `size` bytes. */
UF_INLINE void uf_load(void *local, int dtype, size_t size, const uf_grid *grid,
                       const uf_kernel_operand *operand, uint32_t i)
{
    if (operand->access == UF_ACCESS_VALUE)
        uf_read_chunk(local, (const char *)operand->value, size);
    else if (operand->access == UF_ACCESS_CONVERTED)
        uf_write_number(local, dtype, uf_read_any(uf_address(grid, operand, i), operand->dtype));
    else
        uf_read_chunk(local, uf_address(grid, operand, i), size);
}

UF_INLINE void uf_store(const void *local, int dtype, size_t size, const uf_grid *grid,
                        const uf_kernel_operand *operand, uint32_t i)
{
    if (operand->access == UF_ACCESS_CONVERTED)
        uf_write_any(uf_address(grid, operand, i), operand->dtype, uf_read_number(local, dtype));
    else
        uf_write_chunk(uf_address(grid, operand, i), local, size);
}

/* Loads the `pack` elements from number `first` on, each of `size` bytes, into `local`. Every
 * thread takes the same branch. */
UF_INLINE void uf_load_pack(void *local, size_t size, uint32_t pack, const uf_grid *grid,
                            const uf_kernel_operand *operand, uint32_t first)
{
    char *elements = (char *)local;

    if (operand->access == UF_ACCESS_DENSE) {
        uf_read_chunk(local, operand->data + first * size, pack * size);
    } else if (operand->access == UF_ACCESS_ROWS) {
        uf_read_chunk(local, uf_address(grid, operand, first), pack * size);
    } else if (operand->access == UF_ACCESS_STRIDED) {
        UF_UNROLL
        for (uint32_t k = 0; k < pack; k++)
            uf_read_chunk(elements + k * size, uf_address(grid, operand, first + k), size);
    } else {
        if (operand->access == UF_ACCESS_VALUE)
            uf_read_chunk(local, (const char *)operand->value, size);
        else
            uf_read_chunk(local, uf_address(grid, operand, first), size);
        UF_UNROLL
        for (uint32_t k = 1; k < pack; k++)
            memcpy(elements + k * size, local, size);
    }
}

/* Outputs of a packed kernel are UF_ACCESS_DENSE or UF_ACCESS_ROWS. */
UF_INLINE void uf_store_pack(const void *local, size_t size, uint32_t pack, const uf_grid *grid,
                             const uf_kernel_operand *operand, uint32_t first)
{
    bool dense = operand->access == UF_ACCESS_DENSE;
    uf_write_chunk(dense ? operand->data + first * size : uf_address(grid, operand, first), local,
                   pack * size);
}

#endif
