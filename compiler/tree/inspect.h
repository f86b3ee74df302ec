/* Looking at the tree between passes. */
#ifndef TREE_INSPECT_H
#define TREE_INSPECT_H

#include "base/diag.h"
#include "tree/program.h"

/* The user's definitions that the loops reach, with a line for each node. */
const char *dump_program(const Program *program);

/* Checks that each node has the parts and the types that its kind needs, and that each local is in
 * scope. Reports a breach as a fault of ufuncc's, in the pass that it names. */
bool verify_program(const Program *program, const char *pass, Diag *diag);

/* Where a tree breaks a rule. `node` is NULL if it breaks none. */
typedef struct Breach {
    const Node *node;
    const char *why;
} Breach;

/* verify_normal.c */
Breach check_normal_form(const Symbol *function);

/* dump.c, for messages: "if", "cast". */
const char *kind_name(NodeKind kind);

#endif
