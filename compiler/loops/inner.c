#include "loops/inner.h"

#include "analysis/independence.h"

static bool declares_name(const Node *node, const char *name)
{
    Symbols declared = declared_in(node);

    EACH(variable, declared)
        if (equal(variable->name, name))
            return true;
    return false;
}

Marking *implied_marking(const OuterLoop *outer, Node *node)
{
    if (node->kind != N_LOOP || node->marking)
        return NULL;
    Marking *marking = NEW(Marking);
    *marking = (Marking){.collapse = 1, .is_implied = true};

    /* A sum that only has the name of a reduction must keep its order. */
    EACH(reduction, outer->marking->reductions)
        if (!declares_name(outer->body, reduction.name))
            PUSH(marking->reductions, reduction);
    return is_sure_to_be_independent(outer->function, node, marking, outer->has_own_blocks)
               ? marking
               : NULL;
}
