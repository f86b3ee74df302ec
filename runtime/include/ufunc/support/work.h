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

/* Of a loop whose iterations each take so many `cycles` in scalar code, and which runs them in
 * vectors `least` at a time. */
UF_INLINE double uf_in_vectors(double trips, double cycles, double least)
{
    enum { SETTING_UP = 40, LONG = 1 << 20 };
    double left = trips < LONG ? (double)((int64_t)trips % (int64_t)least) : 0;

    return trips < least ? trips * cycles
                         : SETTING_UP + ((trips - left) / UF_VECTOR_GAIN + left) * cycles;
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
