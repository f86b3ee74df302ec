/* Where a team of whole thread blocks finds its elements of a gufunc. */
#ifndef UFUNC_SUPPORT_SPREAD_H
#define UFUNC_SUPPORT_SPREAD_H

#include "array_totals.h"
#include "staging.h"

/* The first element of this thread's team. Its shifts are of one element each. */
UF_INLINE uf_shift uf_join_team(const uf_core_grid *cores, const uf_spread_grid *spread)
{
    const uint32_t number = blockIdx.x >> uf_log2(uf_team_blocks(cores->team));
    uf_shift s = {cores, cores->global, cores->team, uf_team_rank(cores->team), 0, 0, false};

    if (cores->global)
        s.workspace += number * cores->workspace_bytes;
    if (spread->has_members && threadIdx.x == 0) {
        uf_membership *member = uf_member();
        member->post = spread->posts ? spread->posts + number : NULL;
        member->meetings = 0;
        member->near_bytes = spread->near_bytes;
        member->near_copy_bytes = spread->near_copy_bytes;
        member->far = spread->far ? spread->far + number * spread->far_bytes : NULL;
        member->far_bytes = spread->far_bytes;
    }
    if (spread->has_members)
        uf_block_barrier();
    uf_start_shift(&s, number);
    return s;
}

/* It reuses the scratch and the copies of the one before. */
UF_INLINE void uf_next_element(uf_shift *s, const uf_spread_grid *spread)
{
    uf_start_shift(s, s->first + (uint64_t)(gridDim.x >> uf_log2(uf_team_blocks(s->crew))));
    if (s->count > 0 && (s->cores->global || spread->has_members))
        uf_team_barrier(s->crew);
}

UF_INLINE char *uf_dense_block(const uf_shift *s, const uf_core_operand *operand)
{
    return uf_address(&s->cores->grid, &operand->start, s->first);
}

/* An input that is one number may be among the kernel's arguments. */
UF_INLINE char *uf_input_number(const uf_shift *s, const uf_core_operand *operand)
{
    return operand->start.access == UF_ACCESS_VALUE ? (char *)operand->start.value
                                                    : uf_dense_block(s, operand);
}

#endif
