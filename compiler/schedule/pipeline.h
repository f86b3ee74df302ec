/* All that happens to a program between reading it and emitting it. */
#ifndef SCHEDULE_PIPELINE_H
#define SCHEDULE_PIPELINE_H

#include "base/diag.h"
#include "tree/program.h"

typedef struct PipelineOptions {
    const char *dump;    /* the name of a pass after which to print the tree; or NULL */
    bool verifies;       /* whether to check the tree after each pass */
    bool forces_vectors; /* whether to vectorise what the C compiler could, or where it does not pay
                          */
    const char *last;    /* the name of a pass after which to stop; or NULL */
} PipelineOptions;

/* The names of the passes, in their order. */
Strings pass_names(void);

/* False if the program has a fault. */
bool run_passes(Program *program, PipelineOptions options, Diag *diag);

#endif
