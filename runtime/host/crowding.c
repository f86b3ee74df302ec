#include "host/crowding.h"

#include "core/watch.h"

#include <stdatomic.h>

static const double STALL = 1e-3; /* seconds; waking a thread on a free processor takes less */
enum { REST = 32 };               /* times a loss, before threads are tried again */

static _Atomic double most_work, until;
static atomic_bool has_stalled; /* the last job; once may be chance */

bool uf_is_crowded(double work)
{
    return work <= most_work && uf_seconds() < until;
}

void uf_note_crowding(double work, double lost)
{
    if (atomic_exchange(&has_stalled, lost > STALL) && lost > STALL) {
        most_work = 2 * work;
        until = uf_seconds() + REST * lost;
    }
}
