/* What stands between code and vector instructions. These take functions that are not recursive,
 * and follow their calls. */
#ifndef ANALYSIS_VECTORS_H
#define ANALYSIS_VECTORS_H

#include "tree/node.h"

/* Sets Symbol.suits_lanes of a function, and of all that it reaches. The rest rely on that. */
void judge_for_lanes(Symbol *function);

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

#endif
