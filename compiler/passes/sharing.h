/* Whether the iterations of a marked loop can be shared among SIMD lanes or GPU threads.
 *
 * The mark is the user's promise that they are independent. Where we can see that they are not, or
 * cannot see where they write, the loop runs in order. */
#ifndef PASSES_SHARING_H
#define PASSES_SHARING_H

#include "passes/access.h"

typedef struct Reduced {
    const char *op;
    Symbol *variable;
} Reduced;

typedef struct Sharing {
    LIST(Count) counts; /* of the collapsed loops, outermost first */
    Node *body;
    LIST(Reduced) reductions;
    Symbols privates; /* declared outside, but no iteration needs another's value */
    Accesses accesses;
    Scope scope;
    bool writes_memory;
} Sharing;

static inline bool is_marked(const Node *node)
{
    return node->kind == N_LOOP && node->marking;
}

/* Fills in `sharing` for up to `depth` nested loops. Returns NULL, or why they cannot be shared. */
const char *plan_sharing(const Symbol *function, Node *loop, const Marking *marking, int64_t depth,
                         Sharing *sharing);

/* Whether no two of the loop's accesses can meet, even within one iteration, unless they are
 * plainly the same. It relies on Node.is_in_step. */
bool has_no_overlap(const Symbol *function, const Sharing *sharing);

/* The marked loop in `loop`'s nest that is `depth` deep, or as deep as the nest goes. */
Node *nested_loop(Node *loop, int64_t depth);

/* What lanes and teams build their loops from */

/* Keeps the start in a variable, declared in `block`, since the loop may change what it is made of.
 */
void settle_start(Count *count, Node *block);

/* Declares `trips`, an int64, in `block`: how many times the loop turns. */
void declare_trips(Count count, Symbol *trips, Node *block);

/* The counter's value after `turns` turns. */
Node *counter_after(Count count, Node *turns);

/* What a lane or a thread other than the first starts its part of a reduction from. */
Node *neutral_value(Reduced reduced);

/* A statement that folds `other` into `total`. `start` is the variable as it was before the loop.
 */
Node *fold_into(Reduced reduced, Node *total, Node *other, Node *start);

#endif
