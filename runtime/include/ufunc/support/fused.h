/* How a GPU thread finds and loads its portion of a fused map_reduce. See uf_fused_grid. */
#ifndef UFUNC_SUPPORT_FUSED_H
#define UFUNC_SUPPORT_FUSED_H

#include "kernel.h"

#include "../abi_fold.h"

/* A thread has every `lanes`-th element of its task, from number `lane` on. */
typedef struct uf_portion {
    uint32_t task, lane;
    uint32_t apart; /* from the thread of the next lane */
} uf_portion;

/* The threads of a warp are neighbours along whichever axis is nearest in memory. */
UF_INLINE uf_portion uf_my_portion(const uf_fused_grid *grid)
{
    const uint32_t shift = uf_log2(grid->lanes), tasks = UF_KERNEL_THREADS >> shift;
    const uf_portion inner = {blockIdx.x * tasks + (threadIdx.x >> shift),
                              threadIdx.x & (grid->lanes - 1), 1};
    const uf_portion outer = {blockIdx.x * tasks + (threadIdx.x & (tasks - 1)),
                              threadIdx.x >> uf_log2(tasks), tasks};

    return grid->is_inner ? inner : outer;
}

/* How many elements the thread has. */
UF_INLINE int64_t uf_portion_length(const uf_fused_grid *grid, uf_portion portion, uint32_t segment)
{
    const int64_t rest = grid->length - segment * grid->span;
    const int64_t length = rest < grid->span ? rest : grid->span;

    return portion.task < grid->tasks
               ? (length - portion.lane + grid->lanes - 1) >> uf_log2(grid->lanes)
               : 0;
}

/* Loads the first `count` of a batch of `most`, from *offset on, and moves that past the batch. */
UF_INLINE void uf_load_batch(void *local, size_t size, int32_t count, int32_t most,
                             const uf_fused_grid *grid, const uf_fused_operand *operand,
                             int64_t *offset)
{
    const int64_t hop = operand->step * grid->lanes;

    if (!operand->data) {
        UF_UNROLL
        for (int32_t k = 0; k < most; k++)
            uf_read_chunk((char *)local + k * size, (const char *)operand->value, size);
        return;
    }
    const char *first = operand->data + *offset;
    UF_UNROLL
    for (int32_t k = 0; k < most; k++)
        if (k < count)
            uf_read_chunk((char *)local + k * size, first + k * hop, size);
    *offset += most * hop;
}

#endif
