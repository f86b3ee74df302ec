/* What only the linker can say about the user's objects and libraries. */
#ifndef DRIVER_LINKED_H
#define DRIVER_LINKED_H

#include "driver/toolchain.h"
#include "front/read.h"

/* The functions that they define under a name of the C library's. */
typedef struct Linked {
    Strings names;
    Map shared; /* name -> the path of the shared library that defines it, if one does */
} Linked;

/* Asks the linker about those names that the sources mention. */
Linked find_linked(const Toolchain *tools, const Options *options, Sources sources,
                   const char *scratch);

/* Refuses a call that the loader could bind to either a shared library or the C library. */
bool check_linked(const Linked *linked, const Program *program, Diag *diag);

/* Those that the command `link`, which lacks only its output, complains of. */
Strings undefined_names(Strings link, const char *scratch, bool verbose);

#endif
