/* What the rewriting for lanes needs to know of the shortcut that prepare_divisors makes. */
#ifndef PASSES_DIVISORS_H
#define PASSES_DIVISORS_H

#include "passes/lane_writer.h"

/* Of its parameter for the prepared divisors, which all lanes share. */
extern const Type divisors_type;

bool is_prepared_division(const Node *node);

/* Takes such a node with its kids rewritten, and returns its value. */
Node *emit_prepared_division(Rewriter *r, Node *division);

#endif
