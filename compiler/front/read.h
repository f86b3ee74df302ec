/* The front end: from preprocessed sources to loops and their trees. */
#ifndef FRONT_READ_H
#define FRONT_READ_H

#include "base/diag.h"
#include "tree/program.h"

typedef LIST(Source *) Sources;

/* The C that the user's compiler reads. */
typedef struct Dialect {
    int year;           /* of the standard: 1989, 1999, 2011, 2017 or 2023 */
    bool is_strict;     /* it is -std=c17, say, and not gnu17 */
    bool zeroes_locals; /* as under -ftrivial-auto-var-init=zero */
    Strings flags;      /* those that give libclang the same types and extensions */
} Dialect;

typedef struct ReadOptions {
    Strings flags;    /* the user's, of which those that choose warnings are used */
    Strings compiler; /* the user's, with its flags, which judges code that no ufunc reaches */
    Dialect dialect;
    Strings linked_names; /* of the C library's functions that the user's link inputs define too */
    Strings overriding_names; /* that are weak in the sources, and not in the user's objects */
    const char *stand_ins;    /* the path of <ufunc/shim/stand_ins.h> */
    const char *scratch;      /* a directory */
    bool verbose;
} ReadOptions;

/* Fills in program->loops and program->symbols. What we cannot represent becomes an N_UNSUPPORTED
 * node or a TY_UNSUPPORTED type, and is an error only once a ufunc is found to reach it. */
bool read_program(Program *program, Sources sources, const ReadOptions *options, Diag *diag);

/* Without parsing: names among which are all that the user's code makes weak. */
Strings possibly_weak_names(const Source *source);

/* Without parsing: whether a source puts anything in this section. */
bool fills_section(const Source *source, const char *name);

/* A function that a header declares. */
typedef struct Prototype {
    const char *result, *name, *parameters; /* as they are spelt, one after the other */
    const char *file;
} Prototype;

typedef LIST(Prototype) Prototypes;

/* Those of a source, but for its system headers' and for those whose names start with uf_. */
Prototypes list_prototypes(const Source *source, const ReadOptions *options, Diag *diag);

#endif
