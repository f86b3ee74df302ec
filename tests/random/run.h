/* Compares the ufuncs of random functions with the same functions in plain C. */
#ifndef RANDOM_RUN_H
#define RANDOM_RUN_H

#include "random/cases.h"
#include "support/suite.h"

#include <math.h>

/* One function on one target. */
typedef struct Trial {
    const Case *test;
    const uf_ufunc *ufunc; /* its own on the CPU, and its group's on a device */
    uf_target target;
    int threads; /* if not 0, the call is on `parallel` in place of `cpu` */
    Random random;

    /* The runtime reads UF_ISA as it is loaded, so it is loaded late, and not linked. */
    __typeof__(uf_call) *call;
    __typeof__(uf_strided_view) *view;

    char failure[400]; /* empty so far */
} Trial;

/* These stop at the first difference. */
void compare_elements(Trial *trial);
void compare_blocks(Trial *trial);

/* `operands` has `which` at this position, and that is left out on the CPU. False on failure. */
bool call_ufunc(Trial *trial, uf_array operands[], int count, int which_at);

static inline bool is_same(double a, double b)
{
    return a == b ? !signbit(a) == !signbit(b) : isnan(a) && isnan(b);
}

#endif
