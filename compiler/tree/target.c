#include "tree/target.h"

/* Messages and generated code list the targets in this order. A device also has a row in
 * driver/devices.c, which says how its kernels are built. */
static const Target TARGETS[] = {
    {"cpu", "UF_CPU", UF_CPU, .is_device = false},
    {"parallel", "UF_PARALLEL", UF_PARALLEL, .is_device = false},
    {"cuda", "UF_CUDA", UF_CUDA, .is_device = true, .has_own_library = true},
    {"cudasim", "UF_CUDASIM", UF_CUDASIM, .is_device = true},
};

static unsigned targets_of_kind(bool is_device)
{
    unsigned set = 0;

    for (int i = 0; i < COUNT_OF(TARGETS); i++)
        if (TARGETS[i].is_device == is_device)
            set |= TARGET_BIT(TARGETS[i].id);
    return set;
}

unsigned device_targets(void)
{
    return targets_of_kind(true);
}

unsigned host_targets(void)
{
    return targets_of_kind(false);
}

Targets targets_in(unsigned set)
{
    Targets targets = {0};

    for (int i = 0; i < COUNT_OF(TARGETS); i++)
        if (set & TARGET_BIT(TARGETS[i].id))
            PUSH(targets, &TARGETS[i]);
    return targets;
}

Strings target_names(unsigned set)
{
    Targets targets = targets_in(set);
    Strings names = {0};

    EACH(target, targets)
        PUSH(names, target->name);
    return names;
}

const char *target_list(unsigned set)
{
    return join(target_names(set), ", ");
}

uf_target target_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(TARGETS); i++)
        if (equal(name, TARGETS[i].name))
            return TARGETS[i].id;
    return UF_FOLLOW_DATA;
}
