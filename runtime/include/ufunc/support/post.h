/* How the thread blocks of one team meet and talk, through a uf_post in global memory. They can do
 * so only in a launch whose blocks all run at once. */
#ifndef UFUNC_SUPPORT_POST_H
#define UFUNC_SUPPORT_POST_H

#include "../abi_ways.h"
#include "kernel.h"

/* What a thread block of the spread kernel knows of its team. */
typedef struct uf_membership {
    uf_post *post;
    uint32_t meetings;        /* so far */
    uint32_t near_bytes;      /* of the block's room for counts, which is uf_shared */
    uint32_t near_copy_bytes; /* of its room for copies, which comes next */
    char *far;                /* the team's room for copies */
    int64_t far_bytes;
} uf_membership;

UF_INLINE uf_membership *uf_member(void)
{
    UF_IN_EACH_BLOCK(uf_membership, member, 1);
    return member;
}

/* Waits until all of the team's threads have come, and makes what they wrote visible. */
UF_INLINE void uf_meet(uint32_t blocks)
{
    uf_membership *member = uf_member();

    uf_block_barrier();
#ifdef __CUDACC__
    if (threadIdx.x == 0) {
        const uint32_t all = ++member->meetings * blocks;
        __threadfence();
        atomicAdd(member->post->arrivals, 1);
        while ((int32_t)(*(volatile uint32_t *)member->post->arrivals - all) < 0)
            continue;
        __threadfence();
    }
    uf_block_barrier();
#else
    member->meetings += threadIdx.x == 0;
    uf_barrier(blocks * blockDim.x);
#endif
}

/* Gives each thread the `size` bytes at `local` of the first thread in one of the team's blocks. A
 * block may still be reading one message as another writes the next, so there are two places. */
UF_INLINE void uf_post_bytes(uint32_t blocks, void *local, size_t size, uint32_t block)
{
    for (size_t at = 0; at < size; at += 16) {
        const uf_membership *member = uf_member();
        uf_chunk16 *messages = (uf_chunk16 *)member->post->messages[member->meetings % 2];
        size_t bytes = size - at < 16 ? size - at : 16;
        uf_chunk16 message = {{0}};

        memcpy(&message, (char *)local + at, bytes);
        if (threadIdx.x == 0)
            messages[blockIdx.x & (blocks - 1)] = message;
        uf_meet(blocks);
        message = messages[block & (blocks - 1)];
        memcpy((char *)local + at, &message, bytes);
    }
}

#endif
