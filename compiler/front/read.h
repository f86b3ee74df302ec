/* The front end: from preprocessed sources to loops and their trees. */
#ifndef FRONT_READ_H
#define FRONT_READ_H

#include "base/diag.h"
#include "tree/program.h"

typedef LIST(Source *) Sources;

typedef struct ReadOptions {
    Strings flags;        /* the user's, of which those that bear on parsing are used */
    Strings compiler;     /* the user's C compiler, which judges code that no ufunc reaches */
    Strings model;        /* the flags that give libclang that compiler's types */
    Strings linked_names; /* of the C library's functions that the user's link inputs define too */
    const char *scratch;  /* a directory */
    bool verbose;
} ReadOptions;

/* Fills in program->loops and program->symbols. What we cannot represent becomes an N_UNSUPPORTED
 * node or a TY_UNSUPPORTED type, and is an error only once a ufunc is found to reach it. */
bool read_program(Program *program, Sources sources, const ReadOptions *options, Diag *diag);

#endif
