/* Moves code into a function of its own. What the code uses from outside it becomes a parameter. */
#ifndef LOOPS_OUTLINE_H
#define LOOPS_OUTLINE_H

#include "tree/node.h"

typedef struct Outline {
    Symbol *function;
    Node *call; /* its CALLEE is the function, and it has an argument for each parameter so far */
} Outline;

Outline begin_outline(const char *name, Loc loc);

/* Adds a parameter, and returns a reference to it. */
Node *pass_in(Outline *outline, const char *name, Node *argument);

/* Gives the function its body, and changes that to use parameters. A number that `body` assigns to
 * must be declared in it. */
void finish_outline(Outline *outline, Node *body);

#endif
