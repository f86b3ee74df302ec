/* The rewrites for the vector instructions of a CPU. */
#ifndef SIMD_SIMD_H
#define SIMD_SIMD_H

#include "loops/variants.h"

/* What the vectoriser has made so far, for all the ufuncs. */
typedef struct VectorForms {
    Map made;           /* by the function and how it is called */
    Map nodes;          /* a function -> the size of its forms together */
    Map aliases;        /* see analysis/aliases.h */
    Map surveys, mixed; /* what widths.c has found of each vectorised function, and made of it */
    Map without_effects, impatient; /* the copies of deferring.c, by their functions */
    bool is_forced;                 /* for tests: vectorise even where that does not pay */
    bool wraps;                     /* signed arithmetic does, as under -fwrapv */
} VectorForms;

/* A guess at the cycles that a function takes. */
typedef struct Tally {
    double scalar;    /* for an element, as it was written */
    double spared;    /* the share of those that its invariants can save */
    double vector;    /* for a vector of elements, */
    double each_lane; /* and for each of them besides */
} Tally;

typedef struct Vectorised {
    VectorLoop loop;
    Tally tally;
    Locs uneven_loops; /* that the lanes leave at different turns */
} Vectorised;

/* elements.c: `function`, which is the loop's own or a copy with an `extra`, on many elements. It
 * takes a memo if it has slots, a count, and the data and the step of each operand and of any
 * status. Then come any divisors; or the data and step of its flags for what it defers, and its
 * patience. */
Vectorised vectorise_elements(const Loop *loop, Symbol *function, Extra extra);

/* across.c: a gufunc's function with lanes, as normal/spacing.h gives it. For `math_varies`, see
 * analysis/uniformity.h. */
Vectorised vectorise_across(VectorForms *forms, Symbol *spaced, bool math_varies);

/* The next two each give a faster copy of a loop's function that is right only for some blocks; or
 * NULL if they have none to offer. The function is not recursive. */

/* products.c: for where no result is a NaN. */
Symbol *with_plain_products(const Loop *loop);

/* divisors.c: for where the integer divisors are scalars. It takes those last. */
Symbol *with_prepared_divisors(const Loop *loop, Divisors *divisors);

/* marked.c: lets lanes share the marked loops of a gufunc. */
Rewrite rewrite_for_simd;

#endif
