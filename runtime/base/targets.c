#include "base/targets.h"

#include <stdio.h>
#include <string.h>

const uf_target_facts uf_targets[UF_TARGET_COUNT] = {
    [UF_CPU] = {.name = "cpu"},
    [UF_PARALLEL] = {.name = "parallel"},
    [UF_CUDA] = {"cuda", UF_CUDA_MEMORY, offsetof(uf_loop, cuda)},
    [UF_CUDASIM] = {"cudasim", UF_CUDASIM_MEMORY, offsetof(uf_loop, cudasim)},
    [UF_AUTO] = {.name = "auto"},
};

const char *uf_target_name(uf_target target)
{
    return (unsigned)target < UF_TARGET_COUNT ? uf_targets[target].name : NULL;
}

uf_target uf_target_of(uf_memory memory)
{
    for (int target = UF_CPU; target < UF_TARGET_COUNT; target++)
        if (uf_targets[target].memory == memory)
            return (uf_target)target;
    return UF_CPU;
}

uf_text uf_device_names(const char *quote)
{
    uf_text names = {""};

    for (uf_target target = UF_CPU; (int)target < UF_TARGET_COUNT; target++) {
        size_t used = strlen(names.text);
        if (uf_is_device(target))
            snprintf(names.text + used, sizeof names.text - used, "%s%s%s%s", used ? " or " : "",
                     quote, uf_targets[target].name, quote);
    }
    return names;
}
