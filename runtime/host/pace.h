/* Cuts one thread's work into stretches of a few milliseconds, between which it can be stopped.
 *
 * A loop cannot be left in the middle, so it is given only so many elements at a time. Where it is
 * cut has no effect on the results. */
#ifndef UF_HOST_PACE_H
#define UF_HOST_PACE_H

#include "base/interrupt.h"
#include "plan/plan.h"

typedef struct uf_pace {
    uf_interrupt *interrupt; /* if NULL, there is one endless stretch */
    int64_t stretch, left;   /* elements in this one, and of those not yet given out */
    bool is_predictable;     /* the estimate of the loop's cost can be trusted */
    bool has_set_up;         /* the loop may start each stretch with costly work on its scalars */
    double since;            /* when this stretch began; 0 for the first, which is not timed */
    double quickest;         /* the seconds of any so far */
} uf_pace;

/* For this thread's call. `picoseconds` is the estimate for an element. A copy of the result serves
 * another thread. */
uf_pace uf_pace_of(const uf_loop *loop, double picoseconds);

/* Starts the next stretch, unless the call is to stop. */
bool uf_next_stretch(uf_pace *pace);

/* How many of `wanted` elements to run now: all, or a multiple of `unit`, which is a power of two.
 * 0 if the call is to stop. */
static inline int64_t uf_allow(uf_pace *pace, int64_t wanted, int64_t unit)
{
    if (pace->left <= 0 && !uf_next_stretch(pace))
        return 0;
    if (wanted > pace->left)
        wanted = uf_min(wanted, (pace->left + unit - 1) & -unit);
    pace->left -= wanted;
    return wanted;
}

#endif
