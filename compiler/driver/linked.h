/* What only the linker can say about the user's objects and libraries. */
#ifndef DRIVER_LINKED_H
#define DRIVER_LINKED_H

#include "driver/toolchain.h"
#include "front/read.h"

typedef struct Linked {
    Strings overriding; /* what they define in place of a weak definition in the sources */
    Strings names;      /* of the C library's functions that they define */
    Map shared;         /* name -> the path of the shared library that defines it, if one does */
} Linked;

/* Asks the linker about those names that the sources mention. */
Linked find_linked(const Toolchain *tools, const Options *options, Sources sources,
                   const char *scratch);

/* Refuses a call that the loader could bind to either a shared library or the C library. */
bool check_linked(const Linked *linked, const Program *program, Diag *diag);

/* Refuses a table that the linker is to gather from the sources, of which it sees nothing. A
 * program that links an archive can bring that table itself. */
bool check_sections(const Options *options, Sources sources, const Program *program, Diag *diag);

/* Those that the command `link`, which lacks only its output, complains of. */
Strings undefined_names(Strings link, const char *scratch, bool verbose);

#endif
