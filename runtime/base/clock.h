/* A clock that never goes back. */
#ifndef UF_BASE_CLOCK_H
#define UF_BASE_CLOCK_H

/* Since some fixed time. */
double uf_seconds(void);

#endif
