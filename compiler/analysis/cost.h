/* A rough idea of how large code is, and of how long it takes, with every call inlined. */
#ifndef ANALYSIS_COST_H
#define ANALYSIS_COST_H

#include "tree/node.h"

enum { ENDLESS_COST = 1 << 28 }; /* the most that either can be; recursion has it */

typedef struct Estimate {
    int64_t nodes, cycles;
    bool has_loop;
} Estimate;

Estimate estimate_function(const Symbol *function);

/* Of one node, without what is in it or what it calls. */
int64_t own_cycles(const Node *node);

#endif
