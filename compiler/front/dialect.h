/* Makes libclang read the C that the user's compiler reads, whichever of the two is the newer. */
#ifndef FRONT_DIALECT_H
#define FRONT_DIALECT_H

#include "front/read.h"

/* The flags for libclang to parse a preprocessed text with. */
Strings dialect_flags(const Dialect *dialect, const char *text);

/* Respells, in place, what those flags alone cannot make libclang read. */
void respell_for_libclang(const Dialect *dialect, char *text);

/* What to add to an error of libclang's in a text that the compiler accepts. It may be empty. */
const char *dialect_advice(const Dialect *dialect, const char *text);

#endif
