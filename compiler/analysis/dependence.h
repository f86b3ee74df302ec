/* Whether the iterations of a marked loop can be shared among SIMD lanes or GPU threads.
 *
 * The mark is the user's promise that they are independent. Where we can see that they are not, or
 * cannot see where they write, the loop runs in order. */
#ifndef ANALYSIS_DEPENDENCE_H
#define ANALYSIS_DEPENDENCE_H

#include "analysis/access.h"

typedef struct Reduced {
    const char *op;
    Symbol *variable;
} Reduced;

/* As in `reduction(+ : counts[:256])`. */
typedef struct ReducedArray {
    Symbol *array; /* or a pointer */
    Node *bytes;
    Reduced each; /* with a new variable, which stands for one of its numbers */
} ReducedArray;

/* How the iterations and the variables of a loop are divided among lanes or threads. */
typedef struct Partition {
    LIST(Count) counts; /* of the collapsed loops, outermost first */
    Node *body;
    LIST(Reduced) reductions;
    LIST(ReducedArray) arrays; /* only threads can share a loop that has some */
    Symbols privates;          /* declared outside, but no iteration needs another's value */
    Accesses accesses;
    Scope scope;
    bool writes_memory;
} Partition;

/* Fills in `partition` for up to `depth` nested loops. Returns NULL, or why they cannot be shared.
 */
const char *partition_loop(const Symbol *function, Node *loop, const Marking *marking,
                           int64_t depth, Partition *partition);

/* The same for threads, which can reduce arrays too. Those of a CPU share one marked loop, and a
 * team of a GPU's shares all that it collapses. */
const char *partition_with_arrays(const Symbol *function, Node *loop, const Marking *marking,
                                  int64_t depth, Partition *partition);
const char *partition_for_threads(const Symbol *function, Node *loop, Partition *partition);
const char *partition_for_team(const Symbol *function, Node *loop, Partition *partition);

/* Whether it is an object, a local array of variable length, or a parameter that still points where
 * the caller said. */
bool is_fixed_base(const Symbol *function, const Symbol *base);

/* Whether a function, or one that it calls by name, has a marked loop; and has a local array of
 * variable length. */
bool has_marked_loop(const Symbol *function);
bool needs_scratch(const Symbol *function);

/* The marked loop in `loop`'s nest that is `depth` deep, or as deep as the nest goes. */
Node *nested_loop(Node *loop, int64_t depth);

#endif
