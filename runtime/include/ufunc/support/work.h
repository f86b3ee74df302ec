/* For the estimates of a gufunc's time, which count cycles as uf_core_work does; and for the marked
 * loops that take long enough to be shared among threads. */
#ifndef UFUNC_SUPPORT_WORK_H
#define UFUNC_SUPPORT_WORK_H

#include "../abi_cores.h"
#include "base.h"

UF_INLINE double uf_not_negative(double trips)
{
    return trips > 0 ? trips : 0;
}

/* Of a loop in vectors, whose iterations each take so many `cycles` in scalar code. Its own
 * `lane_share` is for what lanes along this loop must do one by one. */
UF_INLINE double uf_in_vectors(double trips, double cycles, double gain, double lane_share)
{
    enum { SETTING_UP = 40 };
    double idle = gain / 2; /* lanes of the last vector, on average */
    double in_vectors = SETTING_UP + (trips + idle) * cycles * (1 / gain + lane_share);

    return in_vectors < trips * cycles ? in_vectors : trips * cycles;
}

/* For sizes that have a copy of the function, whose loops the C compiler unrolls. */
UF_INLINE uf_core_work uf_unrolled(uf_core_work work)
{
    work.dense_cycles = work.serial_cycles = work.dense_cycles * 0.4;
    return work;
}

/* What is left for one thread, of a loop that threads share if it takes long enough. */
UF_INLINE double uf_unless_spread(double cycles)
{
    return cycles < UF_SPREAD_CYCLES ? cycles : 0;
}

UF_INLINE bool uf_try_spreading(void (*run)(void *const[], int64_t, int64_t, char *),
                                void (*fold)(void *const[], char *), void *const variables[],
                                int64_t trips, int64_t grain, int64_t partial_bytes, double cycles,
                                bool rounds)
{
    return uf_spread(
        &(uf_marked_loop){run, fold, variables, trips, grain, partial_bytes, cycles, rounds});
}

#endif
