/* Where ufuncc's own files and the user's compilers are, and the flags that reach them. */
#ifndef DRIVER_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_H

#include "driver/machine.h"

typedef struct Toolchain {
    /* Ours, found from the program's own path. `lib` has the runtime for `machine`. */
    const char *include, *lib, *binding, *makefile;
    Machine machine;
    Strings cc, ar, nvcc, python;
    const char *cuda_runtime; /* our archive for that target */
    const char *cuda_lib;     /* the directory of the CUDA runtime, unless the linker knows it */
} Toolchain;

/* Looks for nvcc, and asks $CC about its machine, only if the options need it. */
bool find_toolchain(Toolchain *tools, const Options *options, Diag *diag);

/* What --cflags prints. */
Strings compile_flags(const Toolchain *tools);

/* What --libs prints. */
Strings link_flags(const Toolchain *tools, const Options *options);

/* The flags that give a shared library its runtime. */
Strings library_flags(const Toolchain *tools, const Options *options);

/* The flags that put a private copy of the runtime in a Python module. */
Strings embedding_flags(const Toolchain *tools, unsigned targets);

#endif
