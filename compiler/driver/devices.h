/* How the kernels of each device target are built. The table of them is in devices.c. */
#ifndef DRIVER_DEVICES_H
#define DRIVER_DEVICES_H

#include "base/process.h"
#include "driver/build.h"

typedef struct DeviceRecipe {
    /* Fills in what `device` needs beyond $CC and libufunc, or reports what is missing. Without
     * `compiles`, only the flags for linking are wanted. NULL if it needs nothing. */
    bool (*find)(Device *device, const Options *options, bool compiles, Diag *diag);

    /* The command that compiles the .uf.cu file `source`. Its last word is `object`. */
    Command (*compiling)(const Build *build, const Device *device, const char *source,
                         const char *object);

    /* That command takes longer than the CPU's loops do, and so is started before them. */
    bool is_slow;

    /* For a product that holds the runtime: may point `device->archive` at a copy that suits the
     * options better. NULL if the installed one always does. */
    bool (*fit_runtime)(const Build *build, Device *device);
} DeviceRecipe;

/* Adds each device of --targets to `tools->devices`. */
bool find_devices(Toolchain *tools, const Options *options, bool compiles, Diag *diag);

#endif
