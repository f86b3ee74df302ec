#include "host/oversubscription.h"

#include "base/clock.h"

#include <stdatomic.h>

static const double STALL = 1e-3; /* seconds */

enum {
    IN_A_ROW = 3, /* stalls: the first may only be waking the threads, as after any rest */
    REST = 48,    /* times a loss, before threads are tried again */
};

static _Atomic double most_work, until;
static atomic_int stalls;

bool uf_is_oversubscribed(double work)
{
    return work <= most_work && uf_seconds() < until;
}

void uf_note_lost_time(double work, double lost)
{
    if (lost > STALL && ++stalls < IN_A_ROW)
        return;
    stalls = 0;
    if (lost > STALL) {
        most_work = 2 * work;
        until = uf_seconds() + REST * lost;
    }
}
