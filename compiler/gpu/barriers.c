/* The barriers that a function can do without, and whether any are left.
 *
 *     barrier;
 *     for (i = rank; i < n; i += team)     =>     for (i = rank; i < n; i += team)
 *         y[i] = x[i];                                y[i] = x[i];
 *     barrier;
 */
#include "gpu/teamwork.h"

static bool leaves_memory_alone(const Node *node)
{
    Effects on_memory = EFFECT_READS | EFFECT_STORES | EFFECT_CALLS | EFFECT_LENDS | EFFECT_VISIBLE;

    return !(effects_of(node) & on_memory) && !has_label(node) && !has_goto(node);
}

/* Drops the barriers that come before any use of memory, going from the start or from the end.
 * False once it has met such a use. */
static bool drop_first(Node *node, bool is_backwards)
{
    if (!node)
        return true;
    if (node->helper == HELP_BARRIER) {
        *node = *make_leaf(N_BLOCK, NULL, node->loc);
        return true;
    }
    if (node->kind == N_IF && leaves_memory_alone(CONDITION(node))) {
        bool is_clear = drop_first(THEN(node), is_backwards);
        return drop_first(ELSE(node), is_backwards) && is_clear;
    }
    if (node->kind != N_BLOCK)
        return leaves_memory_alone(node);
    for (int i = 0; i < node->kids.count; i++)
        if (!drop_first(KID(node, is_backwards ? node->kids.count - 1 - i : i), is_backwards))
            return false;
    return true;
}

void drop_outer_barriers(Node *body)
{
    drop_first(body, false);
    drop_first(body, true);
}

static bool is_given(const Node *call, const Symbol *team)
{
    return call->kids.count > first_argument(call) && ARGUMENT(call, 0)->kind == N_SYMBOL &&
           ARGUMENT(call, 0)->symbol == team;
}

static bool waits_in(const Node *node, const Symbol *team)
{
    if (!node)
        return false;
    if (node->kind == N_BUILTIN && is_given(node, team) && helper_has_effects(node->helper))
        return true;
    if (node->kind == N_CALL && is_given(node, team) && waits_for_team(callee_of(node)))
        return true;
    EACH(kid, node->kids)
        if (waits_in(kid, team))
            return true;
    return false;
}

bool waits_for_team(const Symbol *variant)
{
    return waits_in(variant->body, variant->params.items[0]);
}
