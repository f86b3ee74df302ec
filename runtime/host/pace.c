#include "host/pace.h"

#include "core/watch.h"

#include <math.h>

/* In seconds */
static const double AIM = 2e-3;
static const double FIRST_AIM = 2e-4; /* by an estimate, which may be far too low */

enum {
    MOST_GROWTH = 64,      /* from one stretch to the next */
    LONGEST_UNEVEN = 1024, /* elements, since cheap ones may be followed by costly ones */
    SET_UP_SHARE = 16,     /* a stretch takes so many times as long as what starts it */
};

uf_pace uf_pace_of(const uf_loop *loop, double picoseconds)
{
    uf_pace pace = {.interrupt = uf_current_interrupt(), .stretch = INT64_MAX, .left = INT64_MAX};

    if (!pace.interrupt)
        return pace;
    /* A function with effects may call code that the compiler could not weigh. */
    bool is_predictable = !(loop->flags & (UF_LOOP_UNEVEN | UF_LOOP_IN_ORDER));
    pace.stretch = is_predictable ? (int64_t)(FIRST_AIM * 1e12 / (picoseconds + 1)) + 1 : 1;
    pace.left = pace.stretch;
    pace.longest = is_predictable ? INT32_MAX : LONGEST_UNEVEN;
    pace.quickest = INFINITY;
    return pace;
}

static int64_t next_length(uf_pace *pace, double seconds)
{
    double done = (double)(pace->stretch - pace->left), aim = AIM;
    double longest = (double)pace->longest;

    pace->quickest = fmin(pace->quickest, seconds);
    if (pace->has_set_up) {
        aim = fmax(aim, SET_UP_SHARE * pace->quickest);
        longest = INT32_MAX;
    }
    double growth = seconds * MOST_GROWTH > aim ? aim / seconds : MOST_GROWTH;
    return done * growth < longest ? (int64_t)(done * growth) + 1 : (int64_t)longest;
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
    return true;
}
