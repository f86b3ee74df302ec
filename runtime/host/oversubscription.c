#include "host/oversubscription.h"

#include "base/clock.h"
#include "plan/tuning.h"

#include <stdatomic.h>

static _Atomic double most_work, until;
static atomic_int stalls;

bool uf_is_oversubscribed(double work)
{
    return work <= most_work && uf_seconds() < until;
}

void uf_note_lost_time(double work, double lost)
{
    if (lost > UF_STALL_SECONDS && ++stalls < UF_STALLS_IN_A_ROW)
        return;
    stalls = 0;
    if (lost > UF_STALL_SECONDS) {
        most_work = 2 * work;
        until = uf_seconds() + UF_STALL_REST_FACTOR * lost;
    }
}
