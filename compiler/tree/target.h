/* The targets that code can be built for. The table of them is in target.c. */
#ifndef TREE_TARGET_H
#define TREE_TARGET_H

#include "base/text.h"

#include <ufunc/runtime.h>

typedef struct Target {
    /* As in --targets. For a device it is also the field of uf_loop that points at its kernels, and
     * the suffix that UF_KERNEL_TABLE gives to the table of them. */
    const char *name;

    const char *constant; /* `id`, as generated code spells it */
    uf_target id;

    /* It runs the kernels of the .uf.cu file, and so gets the checks and rewrites for a GPU. */
    bool is_device;

    /* Its back end, uf_NAME_backend, is in libufunc_NAME and not in libufunc. A ufunc points at it
     * from the field NAME_backend, so that the linker keeps it. */
    bool has_own_library;
} Target;

typedef LIST(const Target *) Targets;

/* A set of targets is an unsigned, with a bit for each. */
#define TARGET_BIT(target) (1u << (target))
#define ALL_TARGETS (~0u)
#define DEVICE_TARGETS (device_targets())
#define HOST_TARGETS (host_targets())

unsigned device_targets(void);
unsigned host_targets(void);

/* The rows of those in the set, in the table's order. */
Targets targets_in(unsigned set);

/* Their names. */
Strings target_names(unsigned set);

/* "cpu, parallel" */
const char *target_list(unsigned set);

/* 0 if there is no such target. */
uf_target target_named(const char *name);

#endif
