/* What the files of the rewriting for lanes share. lanes.c describes it. */
#ifndef SIMD_LANES_H
#define SIMD_LANES_H

#include "simd/lane_writer.h"

/* lane_expressions.c */

/* What a local of the original has become; NULL if it has not been met. */
Node *stand_in(const Rewriter *r, const Symbol *local);
void bind_local(Rewriter *r, const Symbol *local, Node *node);

/* Whether all lanes have the same value for it, which touches no memory. */
bool is_uniform(const Rewriter *r, const Node *node);

/* Whether it is worth cutting into several loops over the lanes. */
bool gains(const Rewriter *r, const Node *node);

/* The code as it is, to be run for one lane. What it declares is its own. */
Node *per_lane(Rewriter *r, const Node *node);

/* Emits what in `node` serves all lanes, and returns what is left to do for each. */
Node *lane_value(Rewriter *r, const Node *node);

/* A copy of `node`, each of whose kids has been transformed. */
Node *with_kids(Rewriter *r, const Node *node, Node *(*transform)(Rewriter *, const Node *));

/* lane_statements.c */

void lane_statement(Rewriter *r, const Node *node);

/* lanes.c */

/* The form of `function` for lanes that may be `masked`. Each parameter with a bit in `by_pointee`
 * is handed the array of what it points to. `variants` has those that have been made. */
Symbol *lane_function(Symbol *function, bool masked, uint64_t by_pointee, Map *variants,
                      Invariants invariants);

typedef struct StandIn {
    const Symbol *variable;
    Node *node;
} StandIn;

typedef LIST(StandIn) StandIns;

/* The body of a loop, for an iteration in each lane: all, or those where `live` holds. A variable
 * from outside it is the same for every lane, unless it has a stand-in. */
Node *rewrite_iterations(const Node *body, Symbol *isa, StandIns stand_ins, Node *live);

#endif
