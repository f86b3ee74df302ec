/* Which pointers of a function in normal form may point into which of its locals. That decides how
 * the lanes' copies of a local lie in memory.
 *
 *     plain:        x[0] x[1] x[2] of lane 0, then those of lane 1, ...
 *     interleaved:  x[0] of every lane, then x[1] of every lane, ...
 *
 * Interleaved, an element that all the lanes want is one vector. But only code that we rewrite can
 * find its way there, and only if it never takes the bytes of a number for one of another size. So
 * pointers and locals that can meet form a family, all of which is plain if any of it must be. */
#ifndef ANALYSIS_ALIASES_H
#define ANALYSIS_ALIASES_H

#include "tree/node.h"

typedef struct Family Family;

typedef struct Aliases {
    Map families;   /* of each pointer variable, and each local in memory */
    Family *plain;  /* with tables, operands, and all that we have lost sight of */
    Family *result; /* of a pointer or an object that the function returns */
} Aliases;

/* `known` has the answers so far, by their functions. */
const Aliases *find_aliases(const Symbol *function, Map *known);

/* Of what a pointer points to, and of an object. The first is NULL for a null pointer, and for
 * one to fresh memory. */
const Family *family_of_pointer(const Aliases *aliases, const Node *pointer);
const Family *family_of_place(const Aliases *aliases, const Node *place);

/* Of an argument or a result, which may be either. NULL for a number. */
const Family *family_of_passed(const Aliases *aliases, const Node *node);
const Family *family_of_result(const Aliases *aliases);

#endif
