#include "analysis/cost.h"

#include "tree/tuning.h"

static int64_t capped(int64_t value)
{
    return value < ENDLESS_COST ? value : ENDLESS_COST;
}

static Estimate estimate(const Node *node, Map *known);

/* A function that is met again while it is being estimated is recursive, and counts as endless. */
static Estimate estimate_call(const Symbol *callee, Map *known)
{
    Estimate *result = map_at(known, callee);

    if (!callee || !callee->body)
        return (Estimate){1, UNKNOWN_CYCLES, false};
    if (!result) {
        map_set(known, callee, result = NEW(Estimate));
        *result = (Estimate){ENDLESS_COST, UNKNOWN_CYCLES, true};
        *result = estimate(callee->body, known);
    }
    return *result;
}

int64_t own_cycles(const Node *node)
{
    if (node->kind == N_BUILTIN)
        return node->library ? node->library->cost : HELPER_CYCLES;
    if (node->kind == N_BINARY || node->kind == N_ASSIGN)
        return node->op == OP_DIVIDE ? DIVISION_CYCLES : !is_assignment(node);
    return node->kind == N_INDEX || node->kind == N_IF || node->kind == N_CHOICE;
}

static Estimate estimate(const Node *node, Map *known)
{
    if (!node)
        return (Estimate){0};

    Estimate sum = node->kind == N_CALL ? estimate_call(callee_of(node), known)
                                        : (Estimate){1, own_cycles(node), false};
    EACH(kid, node->kids) {
        Estimate part = estimate(kid, known);
        sum = (Estimate){capped(sum.nodes + part.nodes), capped(sum.cycles + part.cycles),
                         sum.has_loop || part.has_loop};
    }
    if (is_loop(node) || node->kind == N_GOTO)
        sum = (Estimate){sum.nodes, capped(sum.cycles * ASSUMED_TRIPS), true};
    return sum;
}

Estimate estimate_function(const Symbol *function)
{
    return estimate_call(function, &(Map){0});
}
