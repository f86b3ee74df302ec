/* Functions that the user's objects and libraries define under a name of the C library's. */
#ifndef DRIVER_LINKED_H
#define DRIVER_LINKED_H

#include "driver/toolchain.h"
#include "front/read.h"

typedef struct Linked {
    Strings names;
    Map shared; /* name -> the path of the shared library that defines it, if one does */
} Linked;

/* Asks the linker about those names that the sources mention. */
Linked find_linked(const Toolchain *tools, const Options *options, Sources sources,
                   const char *scratch);

/* Refuses a call that the loader could bind to either a shared library or the C library. */
bool check_linked(const Linked *linked, const Program *program, Diag *diag);

#endif
