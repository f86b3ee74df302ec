/* How long code takes, as a formula of the variables that say how often its loops turn. The runtime
 * works it out for each call, and chooses by it. See cost.h for an estimate that needs no call. */
#ifndef ANALYSIS_WORK_H
#define ANALYSIS_WORK_H

#include "tree/schedule.h"

typedef enum Measure {
    SCALAR_CYCLES,  /* with every loop in order */
    DENSE_CYCLES,   /* on dense blocks, where some loops run in vectors */
    SERIAL_CYCLES,  /* of those, the ones that threads cannot share */
    ACCESSES,       /* how many loads and stores there are */
    ABREAST_CYCLES, /* on dense blocks, where other elements fill the waits of its loops */

    /* For a team of GPU threads, where `marked` has the loops that it shares */
    UNSHARED_CYCLES, /* outside those */
    SHARED_LOOPS,    /* how often it comes to one that is in no other */
    SHARED_TURNS,    /* how many iterations it can deal out */
} Measure;

typedef struct Work {
    Node *formula;   /* a double */
    bool is_certain; /* no loop turns more often than it assumes */
    Locs waiting;    /* for ABREAST_CYCLES: the long loops whose turns wait for each other */
} Work;

/* What it takes to tell which loops run in vectors, and how fast. */
typedef struct Vectors {
    MarkedLoops marked;
    Symbol *gain; /* a double: how many times as fast they are */
} Vectors;

/* Of `code`, which is in `function` or is its body. The formula may use the `known` variables. */
Work work_of(const Symbol *function, Node *code, Symbols known, Measure measure, Vectors vectors);

#endif
