/* The runtime's side of uf_spread, which shares one marked loop among threads. */
#ifndef UF_HOST_SPREAD_H
#define UF_HOST_SPREAD_H

/* Sets the threads that it may use from this one, or 0 for as many as pay. Returns the last
 * setting, which is 1 at first. */
int uf_spread_over(int threads);

#endif
