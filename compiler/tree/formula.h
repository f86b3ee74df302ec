/* Formulas: integer arithmetic on the sizes of a gufunc's core dimensions. They are trees with no
 * casts, and are worked out in checked 64-bit signed arithmetic. That of a local array,
 * which passes/scratch.c makes, may also have casts, unsigned operators and calls of helpers. */
#ifndef TREE_FORMULA_H
#define TREE_FORMULA_H

#include "tree/node.h"

/* `node` as a formula, or NULL if it is none. `meaning` gives the formula that a variable stands
 * for, or NULL. */
Node *as_formula(const Node *node, Node *(*meaning)(const Symbol *, void *), void *context);

/* "m+n-1" */
const char *formula_text(const Node *formula);

#endif
