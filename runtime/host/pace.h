/* Cuts one thread's work into stretches of a few milliseconds, between which it can be stopped.
 *
 * A loop cannot be left in the middle, so it is given only so many elements at a time. Where it is
 * cut has no effect on the results. */
#ifndef UF_HOST_PACE_H
#define UF_HOST_PACE_H

#include "base/clock.h"
#include "base/interrupt.h"
#include "plan/plan.h"

/* Where elements differ in cost, cheap ones may be followed by costly ones. So a stretch is given
 * out in steps of so many, and ends early if the clock has ticked. */
enum { UF_UNEVEN_STEP = 64 };

typedef struct uf_pace {
    uf_interrupt *interrupt; /* if NULL, there is one endless stretch */
    int64_t stretch, left;   /* elements in this one, and of those not yet given out */
    bool is_predictable;     /* the estimate of the loop's cost can be trusted */
    bool has_set_up;         /* the loop may start each stretch with costly work on its scalars */
    double since;            /* when this stretch began; 0 for the first, which is not timed */
    double quickest;         /* the seconds of any so far */
    long tick;               /* of uf_tick, when this stretch began */
    int64_t unwatched;       /* elements given out since the last look at that */
} uf_pace;

/* For this thread's call. `picoseconds` is the estimate for an element. A copy of the result serves
 * another thread. */
uf_pace uf_pace_of(const uf_loop *loop, double picoseconds);

/* Starts the next stretch, unless the call is to stop. */
bool uf_next_stretch(uf_pace *pace);

static inline bool uf_goes_in_steps(const uf_pace *pace)
{
    return pace->interrupt && !pace->is_predictable && !pace->has_set_up;
}

static inline bool uf_has_ticked(uf_pace *pace)
{
    pace->unwatched = 0;
    return uf_tick() != pace->tick;
}

/* How many of `wanted` elements to run now: all, or a multiple of `unit`, which is a power of two.
 * 0 if the call is to stop. */
static inline int64_t uf_allow(uf_pace *pace, int64_t wanted, int64_t unit)
{
    bool goes_in_steps = uf_goes_in_steps(pace);
    /* Tiles of a fold can be of a few elements, which do not repay even that clock. */
    bool is_late = goes_in_steps && pace->unwatched >= UF_UNEVEN_STEP && uf_has_ticked(pace);

    if ((pace->left <= 0 || is_late) && !uf_next_stretch(pace))
        return 0;
    int64_t most = goes_in_steps ? uf_min(pace->left, UF_UNEVEN_STEP) : pace->left;
    if (wanted > most)
        wanted = uf_min(wanted, (most + unit - 1) & -unit);
    pace->unwatched += wanted;
    pace->left -= wanted;
    return wanted;
}

#endif
