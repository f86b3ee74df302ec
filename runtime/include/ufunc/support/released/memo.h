/* What a loop over blocks remembers from one to the next: the costly results that depend only on
 * operands that are the same for every element. */
#ifndef UFUNC_SUPPORT_RELEASED_MEMO_H
#define UFUNC_SUPPORT_RELEASED_MEMO_H

#include "lanes.h"

enum { UF_MEMO_SLOTS = 32 };

typedef struct uf_memo {
    uint64_t varying; /* a bit for each parameter that may differ between elements */
    uint32_t known;   /* and for each slot that has its value */
    uint64_t values[UF_MEMO_SLOTS];
} uf_memo;

UF_INLINE bool uf_recall_bytes(const uf_memo *memo, int slot, void *lanes, size_t size)
{
    if (!(memo->known >> slot & 1))
        return false;
    UF_EACH_LANE(l, UF_LANES)
        memcpy((char *)lanes + l * size, &memo->values[slot], size);
    return true;
}

UF_INLINE void uf_remember_bytes(uf_memo *memo, int slot, uint64_t params, const void *lanes,
                                 size_t size, const int mask[])
{
    for (int l = 0; !(memo->varying & params) && l < UF_LANES; l++) {
        if (mask && !mask[l])
            continue;
        memcpy(&memo->values[slot], (const char *)lanes + l * size, size);
        memo->known |= (uint32_t)1 << slot;
        return;
    }
}

/* Gives all the lanes the value in a slot, if it has one yet. */
#define uf_recall(memo, slot, lanes) uf_recall_bytes(memo, slot, lanes, sizeof *(lanes))

/* Keeps the value of a lane that is on in `mask` (or 0 for all), unless one of `params` varies. */
#define uf_remember(memo, slot, params, lanes, mask) \
    uf_remember_bytes(memo, slot, params, lanes, sizeof *(lanes), mask)

#endif
