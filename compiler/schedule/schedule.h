/* The passes that decide how each loop runs, and fill in its Schedule. pipeline.c has their order.
 */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "analysis/work.h"
#include "base/diag.h"
#include "tree/program.h"

/* elementwise.c, though the cost is for every loop */

void defer_effects(Loop *loop);
void estimate_cost(Loop *loop);
void schedule_plain_products(Loop *loop);
void schedule_divisors(Loop *loop);
void normalise_loop(Loop *loop);
void schedule_vectors(Loop *loop);

/* gufuncs.c */

void schedule_scratch(Loop *loop, Diag *diag);
void schedule_marked_lanes(Loop *loop);
void schedule_teams(Loop *loop);
void schedule_zeroing(Loop *loop);

/* layouts.c */

void schedule_layouts(Loop *loop);

/* Why the time of a gufunc is beyond estimating, or NULL. */
const char *obstacle_to_estimates(const Loop *loop);

/* A function of the sizes of a whole `element`, and of the gain from vectors, that gives a measure.
 */
Symbol *estimate(const Loop *loop, Symbol *element, Measure measure, MarkedLoops marked,
                 Work *work);

/* device_ways.c */

void schedule_device_ways(Loop *loop);

/* kernels.c */

/* Chooses each loop's inner loops and kernels, and lists the functions that they call. */
void choose_kernels(Program *program);

/* fusions.c */

void choose_fusions(Program *program, Diag *diag);

/* hints.c */

/* Tells the C compiler and nvcc what to inline and to unroll. */
void give_hints(Program *program);

/* units.c */
void cut_into_units(Program *program);

/* thrift.c */

/* Decides whether the program is large. */
void weigh_program(Program *program);
void economise_on_vectors(Loop *loop);

#endif
