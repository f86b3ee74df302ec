/* Several iterations of a marked loop at once, with their inner loops made one.
 *
 * An inner loop that sums must wait for each step before the next. The sums of other iterations
 * fill that wait, and what they all read is loaded once. Each keeps its own order.
 *
 *     for (i = 0; i < m; i++) {            for (i = 0; i + 4 <= m; i += 4) {
 *         s = 0;                               s0 = s1 = s2 = s3 = 0;
 *         for (j = 0; j < n; j++)     =>       for (j = 0; j < n; j++)
 *             s += a[i][j] * x[j];                 s0 += a[i][j] * x[j], s1 += ...;
 *         y[i] = s;                            y[i] = s0, y[i + 1] = s1, ...;
 *     }                                    }
 */
#ifndef SIMD_UNROLL_AND_JAM_H
#define SIMD_UNROLL_AND_JAM_H

#include "loops/parts.h"
#include "tree/tuning.h"

/* Whether the body is short, and has an inner loop that is the same whatever the first counter. */
bool is_worth_jamming(const Partition *s);

/* Whether it has marked loops, and they all reduce and would be made one with their copies. */
bool jams_marked_sums(const Partition *s);

/* The body, for JAMMED values of the first counter from turn `done` on. They are declared in
 * `block`. */
Node *jam(const Partition *s, Symbol *done, Node *block);

#endif
