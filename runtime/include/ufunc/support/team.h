/* How a team of GPU threads shares an element of a gufunc.
 *
 * Every thread of a team runs the function, with its own copy of each variable. They share
 * out the marked loops, and leave any other statement that writes to memory to thread 0. */
#ifndef UFUNC_SUPPORT_TEAM_H
#define UFUNC_SUPPORT_TEAM_H

#include "kernel.h"

UF_INLINE uint32_t uf_team_rank(uint32_t team)
{
    return threadIdx.x & (team - 1);
}

/* How many of a marked loop's iterations fall to this thread. Given a count, nvcc can unroll. */
UF_INLINE int64_t uf_team_share(uint32_t team, int64_t trips)
{
    return ((trips - 1 - uf_team_rank(team)) >> uf_log2(team)) + 1;
}

/* The team's threads in one warp. */
UF_INLINE uint32_t uf_team_lanes(uint32_t team)
{
    return team < UF_WARP ? team : UF_WARP;
}

UF_INLINE uint32_t uf_team_warps(uint32_t team)
{
    return team / UF_WARP;
}

/* Gives each thread the `size` bytes at `local` of a partner in its warp. */
UF_INLINE void uf_team_swap(uint32_t team, void *local, size_t size, uint32_t distance)
{
    uf_shuffle(uf_team_lanes(team), local, size, threadIdx.x ^ distance);
}

/* Gives each thread the bytes of the team's first in its warp. */
UF_INLINE void uf_team_agree(uint32_t team, void *local, size_t size)
{
    uf_shuffle(uf_team_lanes(team), local, size, 0);
}

/* Where a team has several warps, gives lane k of each the bytes of the first thread of warp k. */
UF_INLINE void uf_team_regroup(uint32_t team, void *local, size_t size)
{
    UF_SHARED uf_chunk16 of_warps[1024 / UF_WARP];

    for (size_t at = 0; team > UF_WARP && at < size; at += 16) {
        size_t bytes = size - at < 16 ? size - at : 16;
        if (threadIdx.x % UF_WARP == 0)
            memcpy(&of_warps[threadIdx.x / UF_WARP], (char *)local + at, bytes);
        uf_barrier(team);
        memcpy((char *)local + at, &of_warps[threadIdx.x & (uf_team_warps(team) - 1)], bytes);
        uf_barrier(team);
    }
}

/* Gives every thread the bytes of thread 0. */
UF_INLINE void uf_team_broadcast(uint32_t team, void *local, size_t size)
{
    uf_team_regroup(team, local, size);
    uf_team_agree(team, local, size);
}

#endif
