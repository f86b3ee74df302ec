/* Reading what lower_arithmetic has made. */
#ifndef PASSES_ARITHMETIC_H
#define PASSES_ARITHMETIC_H

#include "passes/passes.h"

/* Whether `node` calls one of these helpers of support/complex.h, which are given without their
 * prefix and suffix: "cadd csub". */
bool is_helper(const Node *node, const char *names);

/* By something other than a harmless constant. A remainder counts as one. */
bool is_integer_division(const Node *node);

/* The real part of a complex number for 0, and the imaginary one for 1. */
Node *complex_member(Node *number, int part);

#endif
