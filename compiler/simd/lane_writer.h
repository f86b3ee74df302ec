/* Writing code for a block of lanes: arrays, loops over the lanes, and stores under a mask. */
#ifndef SIMD_LANE_WRITER_H
#define SIMD_LANE_WRITER_H

#include "analysis/invariant.h"

/* A region with a mask of its own: the lanes that are running it. */
typedef struct Region {
    Symbol *mask;  /* NULL if all lanes are */
    NodeKind exit; /* the jump that leaves it: N_RETURN, N_BREAK or N_CONTINUE; else N_IF */
    struct Region *outer;
} Region;

typedef struct Rewriter {
    Map *variants; /* the functions rewritten so far */
    Symbol *isa, *result, *memo;
    const Node *original; /* the code that is being rewritten */

    Invariants invariants;
    Nodes declarations;
    Node *block; /* where statements go */
    Node *lanes; /* the loop over the lanes at its end, while that is open */
    Region *region;
    Map locals; /* of the original -> the node that stands for it */
} Rewriter;

/* A statement that runs once, one for each lane, and one for each lane that is running. */
void emit(Rewriter *r, Node *node);
void emit_for_lanes(Rewriter *r, Node *node);
void emit_guarded(Rewriter *r, Node *node);

/* Directs statements into `block`, and returns where they went before. */
Node *emit_into(Rewriter *r, Node *block);

/* `node` on the lanes that are running, and `idle` on the rest. */
Node *blend(const Rewriter *r, Node *node, Node *idle);

/* Idle lanes get `idle`, or for NULL keep their value. */
void emit_store(Rewriter *r, Node *target, Node *node, Node *idle);

/* The same where nothing reads the idle lanes' values, which need only be harmless. */
void emit_start(Rewriter *r, Node *target, Node *node);

/* An expression that all lanes share is evaluated even when none is running. If it overflowed
 * there, the C compiler could conclude that a loop never gets so far, and drop the test that ends
 * it. These say whether that could happen, and give a form in which it cannot. */
bool needs_a_lane(const Rewriter *r, const Node *node);
Node *even_if_idle(const Rewriter *r, Node *node);

Symbol *new_lane_array(const char *name, const Type *type, Loc loc);
Symbol *declare_lanes(Rewriter *r, const char *name, const Type *type, Loc loc);

/* A new array that holds `node`. Idle lanes get `idle`, or for NULL zero. */
Symbol *new_temporary(Rewriter *r, const char *name, Node *node, Node *idle);

/* A mask of the running lanes that meet `condition`; of all of them for NULL. */
Symbol *new_mask(Rewriter *r, const char *name, Node *condition, Loc loc);

Node *lane_of(Symbol *array);
Node *any_lane(Symbol *mask);
Node *zero_of(const Type *type, Loc loc);

/* `node` as 0 or 1. */
Node *truth_of(Node *node);

#endif
