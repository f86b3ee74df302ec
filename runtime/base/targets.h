/* What the targets are. A new one takes a row of this table, and a uf_backend. */
#ifndef UF_BASE_TARGETS_H
#define UF_BASE_TARGETS_H

#include "base/error.h"

#include <stdbool.h>
#include <ufunc/abi.h>

/* One more than the last value of uf_target, and of uf_memory. */
enum { UF_TARGET_COUNT = UF_AUTO + 1, UF_MEMORY_COUNT = UF_CUDASIM_MEMORY + 1 };

typedef struct uf_target_facts {
    const char *name;
    uf_memory memory; /* its own kind, if it is a device */
    size_t kernels;   /* of a device: the offset in a uf_loop of the pointer to its kernels */
} uf_target_facts;

/* Indexed by uf_target. */
extern const uf_target_facts uf_targets[UF_TARGET_COUNT];

/* Whether `target` only asks for one of the others to be chosen. */
static inline bool uf_leaves_choice(uf_target target)
{
    return target == UF_FOLLOW_DATA || target == UF_AUTO;
}

static inline bool uf_is_device(uf_target target)
{
    return uf_targets[target].memory != UF_HOST_MEMORY;
}

/* The device that has this kind of memory, or else UF_CPU. */
uf_target uf_target_of(uf_memory memory);

/* "cuda or cudasim", with `quote` on both sides of each name. */
uf_text uf_device_names(const char *quote);

#endif
