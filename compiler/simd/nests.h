/* Which loop of a nest gets the lanes, where only the outer one is marked. Lanes that each took a
 * row would gather every number, so they go along the rows if they may.
 *
 *     #pragma omp parallel for
 *     for (i = 1; i < m; i++)               for (i = 1; i < m; i++)
 *         for (j = 0; j < n; j++)     =>        in vectors: y[i][j + lane] = x[i - 1][j + lane];
 *             y[i][j] = x[i - 1][j];
 */
#ifndef SIMD_NESTS_H
#define SIMD_NESTS_H

#include "loops/inner.h"

/* Marks the innermost loops in `outer` that are independent and go along rows, if those suit the
 * lanes better than it does. False if it has marked none. */
bool hand_lanes_inward(const OuterLoop *outer, const Partition *partition);

/* Whether lanes would lose more by gathering from their rows than they gain. The C compiler then
 * does better with the loops as they were written. */
bool is_bound_by_gathers(const Partition *partition);

#endif
