/* Parses a gufunc's signature: NumPy's, in which a dimension may also be an expression. */
#ifndef FRONT_SIGNATURE_H
#define FRONT_SIGNATURE_H

#include "tree/program.h"

/* Returns NULL, or what is wrong with `text`. */
const char *parse_signature(const char *text, Loc loc, WrittenSignature *signature);

#endif
