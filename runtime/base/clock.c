#include "base/clock.h"

double uf_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

long uf_tick(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_nsec;
}

struct timespec uf_soon(void)
{
    enum { SECOND = 1000000000, WAIT = SECOND / 100 }; /* in nanoseconds */
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + WAIT) / SECOND;
    time.tv_nsec = (time.tv_nsec + WAIT) % SECOND;
    return time;
}
