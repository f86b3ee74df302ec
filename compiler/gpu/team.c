/* Marked loops on the GPU: a team of threads runs the function together.
 *
 * Every thread runs every statement, on its own copy of the variables, and so all take the same
 * branches. There are two exceptions. A marked loop's iterations are dealt out among them. And any
 * other statement that writes to memory is left to thread 0, which then tells the rest what it did
 * to the variables. A local that can be written through a pointer counts as memory, and moves to
 * the scratch, where all can see it.
 *
 *     #pragma omp simd                      barrier;
 *     for (i = 0; i < n; i++)               for (i = rank; i < n; i += team)
 *         y[i] = x[i];               =>         y[i] = x[i];
 *     y[0] = 0;                             barrier;
 *                                           if (rank == 0)
 *                                               y[0] = 0;
 *                                           barrier;
 */
#include "gpu/teamwork.h"

/* What only thread 0 may do */

/* A team has one scratch and one room for copies, which its subteams would all use at once. */
static bool needs_whole_team(const Node *node)
{
    return node->helper == HELP_TAKE || node->helper == HELP_TEAM_COPIES ||
           node->helper == HELP_OPEN_COUNTS;
}

static bool is_team_call(const Builder *b, const Node *node)
{
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    Symbol *variant = callee ? variant_of(b->specialiser, callee, VARIANT_TEAM) : NULL;

    if (!variant || variant->variant != VARIANT_TEAM)
        return false;
    return !b->is_subteam || !find_through_calls(variant->body, needs_whole_team);
}

/* With `by_team`, what the team calls of helpers write does not count. */
static bool writes_memory(const Builder *b, const Node *node, bool by_team)
{
    if (!node)
        return false;
    bool calls =
        node->kind == N_BUILTIN || (node->kind == N_CALL && !(by_team && is_team_call(b, node)));
    if ((!calls && own_effects(node) & (EFFECT_STORES | EFFECT_ALLOCATES)) ||
        (calls && node->kind == N_CALL && callee_of(node) && needs_scratch(callee_of(node))))
        return true;
    EACH(kid, node->kids)
        if (writes_memory(b, kid, by_team) || (calls && writes_argument(node, kid_at)))
            return true;
    return false;
}

bool has_teamwork(const Builder *b, Node *node)
{
    if (!node || is_team_call(b, node) || can_share(b, node, &(Partition){0}))
        return node != NULL;
    EACH(kid, node->kids)
        if (has_teamwork(b, kid))
            return true;
    return false;
}

/* Whether control enters a statement only at its start, and leaves only at its end. */
static bool is_closed(const Node *node)
{
    return !may_leave(node) && !has_entry(node);
}

static Node *left_to_first(const Builder *b, Node *statement)
{
    Symbols assigned = assigned_in(statement), declared = declared_in(statement);
    Node *block = make_node(N_BLOCK, NULL, statement->loc, team_call(b, HELP_BARRIER, NULL),
                            if_rank(b, OP_EQUAL, statement), team_call(b, HELP_BARRIER, NULL));

    EACH(variable, assigned)
        if (!has_symbol(declared, variable))
            PUSH(block->kids, team_call(b, HELP_TEAM_BROADCAST, variable));
    return block;
}

static void call_as_team(Node *node, void *builder)
{
    Builder *b = builder;

    if (node->kind == N_CALL && callee_of(node) && !callee_of(node)->original &&
        is_team_call(b, node)) {
        call_variant(b->specialiser, node, VARIANT_TEAM, b->team);
        b->shares = true;
    }
}

static Node *expression(Builder *b, Node *node, bool needs_value)
{
    b->failed |= !is_closed(node);
    if (node->kind == N_INIT || node->kind == N_STORAGE) {
        EACH(kid, node->kids)
            KID(node, kid_at) = kid ? expression(b, kid, true) : NULL;
        return node;
    }
    if (!writes_memory(b, node, true)) {
        walk(node, call_as_team, b);
        return node;
    }

    /* In y[i] = helper(...), the team can still make the call. */
    Node *block = make_leaf(N_BLOCK, NULL, node->loc);
    if (node->kind == N_ASSIGN && has_teamwork(b, VALUE(node)) &&
        !writes_memory(b, VALUE(node), true)) {
        Symbol *value = make_local("value", unqualified(VALUE(node)->type), node->loc);
        PUSH(block->kids, make_declaration(value, expression(b, VALUE(node), true)));
        VALUE(node) = refer_to(value);
    }
    if (!needs_value || node->type->kind == TY_VOID) {
        PUSH(block->kids, left_to_first(b, node));
        return make_node(N_BLOCK_VALUE, &void_type, node->loc, block);
    }
    Symbol *result = make_local("result", unqualified(node->type), node->loc);
    PUSH(block->kids, make_declaration(result, NULL));
    PUSH(block->kids, left_to_first(b, make_assignment(refer_to(result), node)));
    PUSH(block->kids, refer_to(result));
    return make_node(N_BLOCK_VALUE, result->type, node->loc, block);
}

static bool is_for_first(const Builder *b, Node *node)
{
    return node->kind != N_DECLARE && is_closed(node) && !has_teamwork(b, node) &&
           writes_memory(b, node, false);
}

Node *for_team(Builder *b, Node *node)
{
    Partition partition;
    Nodes kids = {0};

    if (can_share(b, node, &partition))
        return share(b, node, &partition);
    if (is_for_first(b, node))
        return left_to_first(b, node);
    if (node->type)
        return expression(b, node, false);
    for (int i = 0; i < node->kids.count; i++) {
        Node *kid = KID(node, i);
        bool is_header = node->kind == N_DECLARE || node->kind == N_RETURN ||
                         (is_loop(node) && i != body_position(node)) ||
                         ((node->kind == N_IF || node->kind == N_SWITCH) && i == 0);
        /* Neighbours share their barriers. */
        if (node->kind == N_BLOCK && is_for_first(b, kid))
            for (kid = make_node(N_BLOCK, NULL, kid->loc, kid);
                 i + 1 < node->kids.count && is_for_first(b, KID(node, i + 1)); i++)
                PUSH(kid->kids, KID(node, i + 1));
        PUSH(kids, !kid                     ? NULL
                   : is_header && kid->type ? expression(b, kid, true)
                                            : for_team(b, kid));
    }
    node->kids = kids;
    return node;
}

/* The reasons are found first, while each loop is as it was written. */
static void note_obstacle(Node *node, void *builder)
{
    const Builder *b = builder;
    const char *obstacle =
        is_marked(node) ? partition_for_team(b->function, node, &(Partition){0}) : NULL;

    if (obstacle)
        note_marked(b->specialiser, node->loc, VARIANT_TEAM, obstacle);
}

bool rewrite_for_team(Specialiser *s, Symbol *copy)
{
    Builder b = {.specialiser = s, .function = copy, .team = copy->params.items[0]};
    bool is_whole = copy->original == s->loop->function;

    move_locals(&b);
    walk(copy->body, note_obstacle, &b);
    mark_nests(&b, is_whole);

    /* Whether a loop can be shared depends on the whole function, so that must not change
     * meanwhile. */
    copy->body = for_team(&b, copy_tree(copy->body));
    if (is_whole)
        drop_outer_barriers(copy->body);
    return b.shares && !b.failed;
}
