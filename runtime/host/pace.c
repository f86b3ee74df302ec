#include "host/pace.h"

#include "base/clock.h"

#include <math.h>

/* In seconds */
static const double AIM = 2e-3;
static const double FIRST_AIM = 2e-4; /* by an estimate, which may be far too low */
static const double NOTICED = 0.04;

enum { MOST_GROWTH = 64 }; /* from one stretch to the next */

uf_pace uf_pace_of(const uf_loop *loop, double picoseconds)
{
    uf_pace pace = {.interrupt = uf_current_interrupt(), .stretch = INT64_MAX, .left = INT64_MAX};

    if (!pace.interrupt)
        return pace;
    /* A function with effects may call code that the compiler could not weigh. */
    pace.is_predictable = !(loop->flags & (UF_LOOP_UNEVEN | UF_LOOP_IN_ORDER));
    pace.stretch = pace.is_predictable ? (int64_t)(FIRST_AIM * 1e12 / (picoseconds + 1)) + 1 : 1;
    pace.left = pace.stretch;
    pace.quickest = INFINITY;
    return pace;
}

/* How long a stretch should be, given that starting it takes at most so long. The seconds may as
 * well be those of its elements, so they are not multiplied far beyond what a person notices. */
static double time_to_repay(double set_up)
{
    return fmax(fmin(16 * set_up, NOTICED), 2 * set_up);
}

/* From the time that the last stretch took. */
static int64_t next_length(uf_pace *pace, double seconds)
{
    double done = (double)(pace->stretch - pace->left);
    double rate = done / (seconds + 1e-9), length = rate * AIM; /* in elements */

    if (pace->has_set_up) {
        pace->quickest = fmin(pace->quickest, seconds);
        length = fmax(length, rate * time_to_repay(pace->quickest));
    }
    return length < done * MOST_GROWTH ? (int64_t)length + (length < 1)
                                       : (int64_t)done * MOST_GROWTH;
}

bool uf_next_stretch(uf_pace *pace)
{
    double now = uf_seconds();

    if (uf_should_stop(pace->interrupt, now))
        return false;
    if (pace->since > 0)
        pace->stretch = next_length(pace, now - pace->since);
    pace->left = pace->stretch;
    pace->since = now;
    pace->tick = uf_tick();
    return true;
}
