/* The forms that a gufunc's function takes on each target. Each is a copy, of the function and of
 * those helpers that need it, with some parameters added in front. */
#ifndef PASSES_VARIANTS_H
#define PASSES_VARIANTS_H

#include "passes/sharing.h"

typedef struct Specialiser {
    Loop *loop;
    Map variants;
    bool uses_scratch; /* else local arrays stay on the stack */
} Specialiser;

/* The function itself, if it has nothing to change. */
Symbol *variant_of(Specialiser *s, Symbol *function, Variant kind);

/* Whether a function, or one that it calls by name, has a marked loop. */
bool has_marked_loop(Symbol *function);

/* Makes `call` one of a variant, to which `own` is handed first: the instruction set or the team.
 */
void call_variant(Specialiser *s, Node *call, Variant kind, Symbol *own);

/* Records, for --explain, that a marked loop is shared, or for an `obstacle` that it is not. */
void note_marked(Specialiser *s, const Node *loop, Variant kind, const char *obstacle);

/* Each rewrites the body of a fresh copy, whose first parameter is its own. They make calls of
 * variants as they see fit; variant_of sees to the rest. False if it cannot be done. */
bool rewrite_for_simd(Specialiser *s, Symbol *copy);
bool rewrite_for_team(Specialiser *s, Symbol *copy);

/* scratch.c */

/* Takes a copy's local arrays from `scratch`, and hands what is left to the variants it calls. */
void take_from_scratch(Symbol *copy, Symbol *scratch);

/* lengths.c */

/* The local arrays of a variant that is called with the loop's sizes. Returns NULL, or an array
 * whose length is no formula of those. */
const Node *measure_scratch(const Loop *loop, const Symbol *variant, Rooms *rooms);

#endif
