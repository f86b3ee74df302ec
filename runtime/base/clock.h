/* A clock that never goes back. */
#ifndef UF_BASE_CLOCK_H
#define UF_BASE_CLOCK_H

#include <time.h>

/* Since some fixed time. */
double uf_seconds(void);

/* A number that changes every few milliseconds, and is several times cheaper to read. */
long uf_tick(void);

/* The time of day in 10 ms, for a wait that must look up now and then. */
struct timespec uf_soon(void);

#endif
