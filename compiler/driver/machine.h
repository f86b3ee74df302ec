/* The machine that $CC compiles for, which need not be this one. */
#ifndef DRIVER_MACHINE_H
#define DRIVER_MACHINE_H

#include "driver/options.h"

typedef struct Machine {
    const char *name; /* with no vendor, like "aarch64-linux-gnu"; NULL if $CC does not say */
    bool is_foreign;  /* its processor is not of this machine's kind */
    Strings model;    /* the flags that give libclang its types */
} Machine;

/* Asks the compiler. False if the machine's types are not ones that we can represent. */
bool find_machine(Machine *machine, Strings cc, const Options *options, Diag *diag);

#endif
