/* Complex numbers in lanes. Their parts are kept in separate arrays and their arithmetic is spelled
 * out, since a C compiler vectorises real numbers far better than structs. Such a number is an
 * N_COMPLEX of its parts. */
#ifndef PASSES_COMPLEX_LANES_H
#define PASSES_COMPLEX_LANES_H

#include "passes/arithmetic.h"
#include "passes/lane_writer.h"

/* Of two complex numbers; a quotient counts as one. */
bool is_complex_product(const Node *node);

/* Makes such a node one that has no branch, and is right unless both its parts are NaN. */
void use_plain_formula(Node *product);

/* cabs or carg. */
bool is_polar(const Node *node);

/* Whether a local of the code `scope` can be kept as two arrays. */
bool can_split(const Symbol *local, const Node *scope);
Node *declare_parts(Rewriter *r, const char *name, const Type *type, Loc loc);

/* A node whose kids have been rewritten, in terms of parts where that is possible. */
Node *in_parts(Node *node);

/* As emit_store, where idle lanes keep their value; or, with `is_first`, get a harmless one. */
void emit_complex_store(Rewriter *r, Node *target, Node *node, bool is_first);

/* These take a node whose kids have been rewritten. The first returns its value, and the second a
 * call of hypot or atan2 that has it. */
Node *emit_complex_product(Rewriter *r, Node *product);
Node *polar_in_parts(Rewriter *r, const Node *call);

#endif
