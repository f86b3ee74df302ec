/* What may be done to each object, and through each pointer, anywhere in the program. This is the
 * analysis of aliasing: the others ask it whether a variable can change behind their back. */
#ifndef ANALYSIS_USES_H
#define ANALYSIS_USES_H

#include "tree/program.h"

/* Fills in Symbol.own and Symbol.pointee. */
void analyse_uses(Program *program);

/* Whether a global can change while ufuncs run, for all of their elements to see. */
bool is_mutable(const Symbol *global);

/* Whether a variable keeps the value that it starts with. */
static inline bool never_changes(const Symbol *variable)
{
    return !(variable->own.bits & (USE_WRITE | USE_ESCAPE));
}

/* Whether a node could make a number of an address, or an address of a number. */
bool disguises_address(const Node *node);

/* Whether a call could write through its kid `i`. */
bool writes_argument(const Node *call, int i);

#endif
