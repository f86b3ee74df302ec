/* Finishing a masked loop on short arrays, once few of its lanes are left. */
#ifndef UFUNC_SUPPORT_RELEASED_COMPACTION_H
#define UFUNC_SUPPORT_RELEASED_COMPACTION_H

#include "lanes.h"

enum { UF_FEW_LANES = 8, UF_TURNS_BETWEEN_COUNTS = 16 };

/* A short loop, which would not repay the moving, never counts. With AVX-512 all the lanes are only
 * a few vectors. */
UF_INLINE bool uf_few_are_left(uf_isa isa, const int mask[], uint32_t turns)
{
    int count = 0;

    if (isa == UF_ISA_AVX512 || __builtin_expect(turns % UF_TURNS_BETWEEN_COUNTS != 0, 1))
        return false;
    UF_EACH_LANE(l, UF_LANES)
        count += mask[l];
    return count <= UF_FEW_LANES;
}

UF_INLINE bool uf_any_of_few(const int mask[])
{
    int any = 0;
    UF_EACH_OF_FEW(l, UF_FEW_LANES)
    any |= mask[l];
    return any != 0;
}

/* The numbers of the lanes that are on, and then of the others. */
UF_OUTLINE void uf_find_stragglers(int from[], const int mask[])
{
    int first = 0, last = UF_LANES - 1;

    for (int l = 0; l < UF_LANES; l++) {
        from[first] = from[last] = l;
        first += mask[l];
        last -= !mask[l];
    }
}

UF_INLINE void uf_move_each(char *few, char *all, const int from[], size_t size, bool back)
{
    for (int l = 0; l < UF_FEW_LANES; l++)
        memcpy(back ? all + from[l] * size : few + l * size,
               back ? few + l * size : all + from[l] * size, size);
}

/* Inlined, these would take long to compile. */
UF_OUTLINE void uf_move_lanes(void *few, void *all, const int from[], size_t size, bool back)
{
    if (size == 4)
        uf_move_each(few, all, from, 4, back);
    else if (size == 8)
        uf_move_each(few, all, from, 8, back);
    else
        uf_move_each(few, all, from, size, back);
}

#define uf_move_out(few, all, from) uf_move_lanes(few, all, from, sizeof *(few), false)
#define uf_move_back(few, all, from) uf_move_lanes(few, all, from, sizeof *(few), true)

#endif
