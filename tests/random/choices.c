/* Random choices, and fresh names. */
#include "random/generate.h"

int below(Generator *g, int limit)
{
    return random_below(&g->random, limit);
}

bool chance(Generator *g, int percent)
{
    return below(g, 100) < percent;
}

bool has(const Generator *g, Feature feature)
{
    return (g->features & feature) != 0;
}

const char *one_of(Generator *g, const char *words)
{
    Strings choices = split(words, " ");
    return choices.items[below(g, choices.count)];
}

int weighted(Generator *g, const int weights[], int count)
{
    int total = 0, chosen = 0;

    for (int i = 0; i < count; i++)
        total += weights[i];
    for (int left = below(g, total); left >= weights[chosen]; chosen++)
        left -= weights[chosen];
    return chosen;
}

const char *local_name(Generator *g, const char *stem)
{
    return format("%s%d", stem, g->names++);
}

const char *global_name(Generator *g, const char *stem)
{
    return format("%s_%s", local_name(g, stem), g->prefix);
}
