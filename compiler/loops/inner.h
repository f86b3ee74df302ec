/* People mark only the outer loop of a nest. A loop inside it gets a mark from us, if its
 * iterations are sure to be independent.
 *
 *     #pragma omp parallel for              #pragma omp parallel for
 *     for (i = 1; i < m; i++)               for (i = 1; i < m; i++)
 *         for (j = 0; j < n; j++)     =>        #pragma omp simd
 *             y[i][j] = x[i - 1][j];            for (j = 0; j < n; j++)
 *                                                   y[i][j] = x[i - 1][j];
 */
#ifndef LOOPS_INNER_H
#define LOOPS_INNER_H

#include "analysis/dependence.h"

/* A marked loop that can be shared. */
typedef struct OuterLoop {
    const Symbol *function;
    const Marking *marking;
    const Node *body;
    bool has_own_blocks; /* the function's pointers are a gufunc's blocks, which overlap nothing */
} OuterLoop;

/* The mark that `node` may be given, which is in the body of `outer`. NULL if it is no loop, has a
 * mark already, or may have iterations that depend on each other. */
Marking *implied_marking(const OuterLoop *outer, Node *node);

#endif
