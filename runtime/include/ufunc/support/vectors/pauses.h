/* What vector code keeps while it pauses, in a state that is made of slots of 8 bytes for each
 * lane. Each macro puts a local aside there, or `takes` it back. */
#ifndef UFUNC_SUPPORT_VECTORS_PAUSES_H
#define UFUNC_SUPPORT_VECTORS_PAUSES_H

#include "../base.h"

#define uf_state_slot(state, slot) uf_at(state, (slot)*8 * UF_WIDTH)

#define UF_KEEP(takes, kept, own) ((takes) ? (void)((own) = (kept)) : (void)((kept) = (own)))

/* Scalars lie together in the first slots, and `place` counts them. */
#define uf_keep_scalar(takes, state, place, x) \
    UF_KEEP(takes, *(__typeof__(x) *)uf_at(state, (place)*8), x)

#define uf_keep_parts(takes, state, slot, parts)                                       \
    do {                                                                               \
        UF_EACH_OF(uf_p, (int)(sizeof(parts) / sizeof *(parts)))                       \
            UF_KEEP(takes, ((__typeof__(*(parts)) *)uf_state_slot(state, slot))[uf_p], \
                    (parts)[uf_p]);                                                    \
    } while (0)

#define uf_keep_memory(takes, state, slot, array)                       \
    ((takes) ? memcpy(array, uf_state_slot(state, slot), sizeof(array)) \
             : memcpy(uf_state_slot(state, slot), array, sizeof(array)))

/* The loop around it, which gives each vector of elements some turns, and starts again from the
 * first until all have ended. */
typedef struct uf_rounds {
    int64_t turns;
    int64_t
        pitch; /* of the scratch, for each element; 0 if none pauses, so that all use the same */
    char *scratch;
    bool has_begun, goes_on;
} uf_rounds;

enum { UF_ENDED = -1 }; /* in place of the number of the stop, with which a state begins */

/* `given` is what comes after the spacings. */
UF_INLINE uf_rounds uf_begin_rounds(const int64_t given[], char *scratch)
{
    return (uf_rounds){given[0] > 0 ? given[0] : INT64_MAX, given[1], scratch, false, false};
}

UF_INLINE char *uf_state_at(const uf_rounds *rounds, int64_t first)
{
    return rounds->scratch + first * rounds->pitch;
}

UF_INLINE bool uf_has_ended(const char *state)
{
    return *(const int *)state == UF_ENDED;
}

UF_INLINE bool uf_note_pause(uf_rounds *rounds, char *state, bool is_paused)
{
    if (is_paused)
        rounds->goes_on = true;
    else
        *(int *)state = UF_ENDED;
    return is_paused;
}

UF_INLINE int64_t uf_next_lanes(uf_rounds *rounds, int64_t next, int64_t count)
{
    if (next < count || !rounds->goes_on)
        return next;
    rounds->has_begun = true;
    rounds->goes_on = false;
    return 0;
}

#endif
