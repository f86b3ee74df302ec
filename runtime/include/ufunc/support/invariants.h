/* What vectorised code remembers from one block to the next: costly results that depend only on
 * operands that are the same for every element. A memo is an array of slots, one for each. */
#ifndef UFUNC_SUPPORT_INVARIANTS_H
#define UFUNC_SUPPORT_INVARIANTS_H

#include "vectors.h"

typedef struct uf_memo_slot {
    uint64_t entries[1 + UF_MEMO_KEYS]; /* the result, and then the values that it came from */
    int misses;
} uf_memo_slot;

/* After so many, the values plainly differ from block to block, and the slot is left alone. */
enum { UF_MOST_MISSES = 4 };

UF_INLINE void uf_start_memo(uf_memo_slot memo[], int slots, bool has_scalar_operand)
{
    for (int i = 0; i < slots; i++)
        memo[i].misses = has_scalar_operand ? 0 : UF_MOST_MISSES;
}

UF_INLINE uf_memo_slot *uf_slot(void *memo, int i)
{
    return (uf_memo_slot *)memo + i;
}

UF_INLINE bool uf_has_value(const uf_memo_slot *slot)
{
    return slot->misses > 0 && slot->misses < UF_MOST_MISSES;
}

/* After a miss: whether the slot is to be filled. */
UF_INLINE bool uf_wants_value(uf_memo_slot *slot)
{
    return uf_unlikely(slot->misses < UF_MOST_MISSES) && ++slot->misses < UF_MOST_MISSES;
}

/* Entry `i` in every lane. */
#define uf_vrecall(type, slot, i) uf_vsplat(type, *(const UF_C(type) *)&(slot)->entries[i])

/* Keeps the value of the first lane that is on. */
#define uf_vremember(type, slot, i, parts, on) \
    (*(UF_C(type) *)&(slot)->entries[i] =      \
         uf_lane(type, parts, __builtin_ctz(UF_SHAPED(uf_vall_bits)(on, UF_PARTS))))

#endif
