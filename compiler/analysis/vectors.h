/* What has vector instructions, and what a C compiler can be left to find them for. */
#ifndef ANALYSIS_VECTORS_H
#define ANALYSIS_VECTORS_H

#include "tree/node.h"

/* A call of a math function that takes many instructions, and has a form for vectors. */
bool is_vector_math(const Node *node);

/* Whether a call of a library function or of a helper has a form for vectors, of any length. */
bool has_vector_builtin(const Node *call);

/* Whether code, with all that it calls, is arithmetic and short branches. A C compiler widens a
 * loop over such code by itself, and for narrow integers better than we could. */
bool is_plain_arithmetic(const Node *node);

#endif
