/* Rewriting a function to work on a block of elements at once, an element to a lane.
 *
 * C compilers vectorise a straight run of arithmetic, but not across a library call or a loop. So
 * we make each variable an array with an element for each lane, and cut the function at those
 * points into short loops over the lanes. Branches and loops become masks of the lanes that take
 * them. */
#ifndef PASSES_LANES_H
#define PASSES_LANES_H

#include "passes/steady.h"

enum { LANES = 32 }; /* UF_LANES, in support/lanes.h */

/* These take functions that are not recursive, and follow their calls. */

/* Whether code has work that vectorises only by the rewriting: math calls, loops or complex
 * products. */
bool needs_lanes(const Node *node);

/* Whether that gains so much as to repay a block in which only a few lanes are in use. */
bool gains_from_lanes(const Node *node);

/* Why a function cannot be rewritten, or NULL. */
const char *obstacle_to_lanes(const Symbol *function);

/* The first thing in `node` that a C compiler is unlikely to vectorise, described; or NULL. With
 * `in_lanes`, what the rewriting deals with does not count. */
const char *obstacle_to_vectors(const Node *node, bool in_lanes);

/* A call that is made once for all the lanes. */
bool is_lane_call(const Node *node);

/* The rewritten function. It takes the instruction set, a uf_memo if there are steady parts, an
 * array for the results unless it is void, and an array for each parameter: of its values, or for a
 * pointer, of what it points to. */
Symbol *rewrite_for_lanes(Symbol *function, SteadyParts steady);

typedef struct StandIn {
    const Symbol *variable;
    Node *node;
} StandIn;

typedef LIST(StandIn) StandIns;

/* The body of a loop, for an iteration in each lane: all, or those where `live` holds. A variable
 * from outside it is the same for every lane, unless it has a stand-in. */
Node *rewrite_iterations(const Node *body, Symbol *isa, StandIns stand_ins, Node *live);

#endif
