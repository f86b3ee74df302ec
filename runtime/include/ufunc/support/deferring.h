/* Elements that drop out of their vector, to be done again from their start: those that come to an
 * effect, and the last few in a long loop. */
#ifndef UFUNC_SUPPORT_DEFERRING_H
#define UFUNC_SUPPORT_DEFERRING_H

#include "vectors.h"

/* The turns before a loop first counts its lanes. The tests make this 1. */
#ifndef UF_PATIENCE
#define UF_PATIENCE 8
#endif

enum { UF_DEFERRING_RUN = 2048 }; /* elements whose deferred ones are done together */

#define uf_vrunning(on) __builtin_popcount(UF_SHAPED(uf_vall_bits)(on, UF_PARTS))

/* `before` lanes were running half as many turns ago; it is 0 at the first count. Giving up pays if
 * the lanes that are left are few, or have stopped finishing, since then they have far to go. */
#define uf_gives_up(now, before) \
    ((before) > 0 &&             \
     (8 * (now) <= UF_WIDTH || (2 * (now) <= UF_WIDTH && 4 * (now) >= 3 * (before))))

/* Puts in `where` the positions of the next UF_LANES deferred elements from *next on, and returns
 * how many it found. It fills the rest of `where` with the last of those. */
UF_INLINE int uf_find_deferred(int where[], const int32_t deferred[], int *next, int count)
{
    int found = 0, i = *next;

    while (i < count && found < UF_LANES) {
        if (i % UF_LANES == 0 && !uf_any_nonzero(deferred + i, UF_LANES)) {
            i += UF_LANES;
            continue;
        }
        do {
            where[found] = i;
            found += deferred[i++];
        } while (i % UF_LANES != 0 && found < UF_LANES);
    }
    *next = i;
    for (int l = found; found > 0 && l < UF_LANES; l++)
        where[l] = where[found - 1];
    return found;
}

/* Fills a block with `count` elements of `size` bytes, and then with the last of them. */
UF_INLINE void uf_fill_block(void *block, const void *elements, int64_t step, int count,
                             size_t size)
{
    if (step != 0 && count == UF_LANES) {
        memcpy(block, elements, UF_LANES * size);
        return;
    }
    for (int l = 0; l < UF_LANES; l++)
        memcpy((char *)block + l * size,
               (const char *)elements + (l < count ? l : count - 1) * step, size);
}

#endif
