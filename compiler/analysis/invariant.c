#include "analysis/invariant.h"

#include "analysis/uses.h"
#include "analysis/vectors.h"
#include "tree/tuning.h"

static const uint64_t EVERYTHING = ~(uint64_t)0;

typedef struct Finder {
    Map locals; /* that never change -> the parameters that they depend on */
    int inputs;
    Invariants parts;
} Finder;

static void note_local(Finder *f, const Symbol *local, uint64_t params)
{
    if (!never_changes(local))
        return;
    uint64_t *kept = NEW(uint64_t);
    *kept = params;
    map_set(&f->locals, local, kept);
}

/* A function that is given only numbers can have no effect, or the loop would not be in lanes. */
static bool only_computes(const Node *node)
{
    if (node->kind == N_BUILTIN)
        return !node->library || !(node->library->flags & (LIB_WRITES | LIB_VISIBLE));
    if (node->kind == N_CALL)
        return callee_of(node) != NULL;
    return is_constant(node) || node->kind == N_BINARY || node->kind == N_CAST ||
           node->kind == N_CHOICE || (node->kind == N_UNARY && !is_update(node));
}

static uint64_t depends_on(const Finder *f, const Node *node)
{
    uint64_t params = 0;

    if (!node || !node->type || !is_real(node->type) || node->type->is_volatile)
        return EVERYTHING;
    if (node->kind == N_SYMBOL && node->symbol->kind != SYM_LOCAL)
        return is_mutable(node->symbol) ? EVERYTHING : 0;
    if (node->kind == N_SYMBOL) {
        const uint64_t *known = map_at(&f->locals, node->symbol);
        return known ? *known : EVERYTHING;
    }
    if (!only_computes(node))
        return EVERYTHING;
    for (int i = node->kind == N_CALL; i < node->kids.count; i++)
        params |= depends_on(f, KID(node, i));
    return params;
}

static bool is_costly(const Node *node)
{
    if (!node->type || node->type->size > 8)
        return false;
    if (is_binary(node, OP_DIVIDE))
        return !is_constant(RIGHT(node));
    if (calls_library(node, "sqrt"))
        return true;
    return (node->kind == N_BUILTIN || node->kind == N_CALL) &&
           (is_lane_call(node) || obstacle_to_vectors(node, false));
}

/* These are not cut into loops over the lanes, but run for one lane after another. */
static bool stays_whole(const Node *node)
{
    return node->kind == N_SWITCH || node->kind == N_BLOCK_VALUE ||
           (is_loop(node) && !needs_lanes(node));
}

/* Within a part that depends on `enclosing`, only one that depends on less can save more. */
static void search(Finder *f, const Node *node, uint64_t enclosing)
{
    if (!node || stays_whole(node))
        return;
    uint64_t params = is_costly(node) ? depends_on(f, node) : EVERYTHING;
    if (params != 0 && params != enclosing && __builtin_popcountll(params) < f->inputs &&
        f->parts.count < UF_MEMO_SLOTS) {
        PUSH(f->parts, {node, params, enclosing != EVERYTHING});
        enclosing = params;
    }
    EACH(kid, node->kids)
        search(f, kid, enclosing);
    if (node->kind == N_DECLARE)
        note_local(f, node->symbol, depends_on(f, INITIALISER(node)));
}

Invariants find_invariants(const Loop *loop)
{
    Finder f = {.inputs = loop->nin};

    EACH(param, loop->function->params)
        note_local(&f, param, (uint64_t)1 << param_at);
    search(&f, loop->function->body, EVERYTHING);
    return f.parts;
}

int invariant_number(Invariants parts, const Node *node)
{
    EACH(part, parts)
        if (part.node == node)
            return part_at;
    return -1;
}

bool holds_invariant(Invariants parts, const Node *node)
{
    if (!node || parts.count == 0)
        return false;
    EACH(kid, node->kids)
        if (holds_invariant(parts, kid))
            return true;
    return invariant_number(parts, node) >= 0;
}
