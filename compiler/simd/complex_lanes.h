/* Complex numbers in lanes. Their parts are kept in separate arrays and their arithmetic is spelled
 * out, since a C compiler vectorises real numbers far better than structs. Such a number is an
 * N_COMPLEX of its parts. */
#ifndef SIMD_COMPLEX_LANES_H
#define SIMD_COMPLEX_LANES_H

#include "simd/lane_writer.h"

/* Makes a complex product or quotient one that has no branch, and is right unless both its parts
 * are NaN. */
void use_plain_formula(Node *product);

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
