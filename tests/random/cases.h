/* What a file of random functions tells the program that runs them. */
#ifndef RANDOM_CASES_H
#define RANDOM_CASES_H

#include <stdbool.h>
#include <stdint.h>
#include <ufunc/runtime.h>

/* The kernels of a ufunc take several times longer to compile than its function does. So on a
 * device all the functions of a kind form a group with one ufunc, whose last input says `which` to
 * call. The same function of the group, compiled as plain C, is the reference. */

typedef double ElementGroup(int64_t n, double x, int32_t which, double *side);

/* (m,n),(n),(),() and then (m,n),(m),(n), which are updated, and the result (). */
typedef void BlockGroup(int m, int n, const float *a, const int32_t *x, int32_t k, int32_t which,
                        double *z, int64_t *w, uint32_t *y, double *result);

typedef struct Case {
    const char *name, *group_name;
    int32_t which;
    ElementGroup *of_elements; /* one of these is NULL */
    BlockGroup *of_blocks;
    uf_dtype n_dtype, x_dtype; /* of an elementwise function's own inputs */
    bool y_is_output;          /* and so starts as zeros, where the group updates it */
    bool is_for_host;          /* it has effects, so its group has no ufunc */
} Case;

/* A file defines `random_cases`, which ends with one that has no name. */

#endif
