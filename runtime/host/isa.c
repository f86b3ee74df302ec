/* Chooses the instruction set of the CPU loops, once, as the runtime is loaded. */
#include "host/run.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
static const char *const names[] = {"sse2", "avx2", "avx512"};
#else
static const char *const names[] = {"portable"};
#endif

static uf_isa chosen;

static uf_isa best_isa(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return UF_ISA_BASE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return UF_ISA_AVX512;
    return UF_ISA_AVX2;
#else
    return UF_ISA_BASE;
#endif
}

/* The priority puts this before a program's own constructors, which may make calls. */
__attribute__((constructor(101))) static void choose_isa(void)
{
    const char *limit = getenv("UF_ISA");
    uf_isa best = best_isa();

    while (chosen < best && !(limit && strcmp(limit, names[chosen]) == 0))
        chosen++;
}

uf_isa uf_host_isa(void)
{
    return chosen;
}

const char *uf_cpu_isa(void)
{
    return names[chosen];
}
