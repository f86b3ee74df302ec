/* Reading what lower_arithmetic has made. */
#ifndef PASSES_ARITHMETIC_H
#define PASSES_ARITHMETIC_H

#include "passes/passes.h"

/* The operator that a call of a complex helper stands for: OP_ADD for uf_cadd and uf_cadd_real.
 * OP_NONE for any other node. */
Op complex_op(const Node *node);

/* From one precision to the other. */
static inline bool is_complex_conversion(const Node *node)
{
    return node->helper == HELP_CWIDEN || node->helper == HELP_CNARROW;
}

/* Whether it was written `~z` or `conj(z)`. */
static inline bool is_conjugate(const Node *node)
{
    return node->helper == HELP_CONJ || calls_library(node, "conj");
}

/* By something other than a harmless constant. A remainder counts as one. */
bool is_integer_division(const Node *node);

/* The real part of a complex number for 0, and the imaginary one for 1. */
Node *complex_member(Node *number, int part);

#endif
