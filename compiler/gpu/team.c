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
#include "gpu/team.h"

#include "loops/parts.h"
#include "lower/lower.h"

typedef struct Builder {
    Specialiser *specialiser;
    Symbol *function, *team;
    Map homes;     /* a local that has moved -> the pointer to it */
    Nodes hoisted; /* the declarations of those pointers */
    bool shares, failed;
} Builder;

/* A function of support/team.h, on the team and perhaps on the bytes of a variable. */
static Node *team_call(const Builder *b, Helper helper, Symbol *variable)
{
    Node *call = make_helper(helper, &void_type, b->team->loc, refer_to(b->team));

    if (variable) {
        PUSH(call->kids, convert(make_address(refer_to(variable)), pointer_to(&void_type)));
        PUSH(call->kids, make_number(&size_type, variable->type->size, variable->loc));
    }
    return call;
}

/* One that gives a number. */
static Node *team_number(const Builder *b, Helper helper)
{
    return make_helper(helper, b->team->type, b->team->loc, refer_to(b->team));
}

static Node *if_rank(const Builder *b, Op op, Node *then)
{
    Node *test = make_binary(op, &int_type, team_number(b, HELP_TEAM_RANK),
                             make_number(b->team->type, 0, then->loc));
    return make_node(N_IF, NULL, then->loc, test, then, NULL);
}

/* Moving locals */

static Node *home_of(const Builder *b, const Symbol *local)
{
    Symbol *pointer = map_at(&b->homes, local);
    return pointer ? make_unary(OP_DEREFERENCE, local->type, refer_to(pointer)) : NULL;
}

static void give_home(Builder *b, const Symbol *local)
{
    Symbol *pointer = make_local(local->name, pointer_to(local->type), local->loc);

    pointer->align = local->align;
    map_set(&b->homes, local, pointer);
    PUSH(b->hoisted, make_declaration(pointer, make_node(N_STORAGE, pointer->type, local->loc,
                                                         make_number(&long_type, 1, local->loc))));
}

static bool can_share(const Builder *b, Node *loop, Partition *partition)
{
    return is_marked(loop) &&
           !partition_loop(b->function, loop, loop->marking, loop->marking->collapse, partition);
}

static void find_homes(Builder *b, Node *node, Symbols exposed)
{
    if (!node || node->type || can_share(b, node, &(Partition){0}))
        return;
    if (node->kind == N_DECLARE && has_symbol(exposed, node->symbol) &&
        (!INITIALISER(node) || node->symbol->own.bits == 0 || !never_changes(node->symbol)))
        give_home(b, node->symbol);
    EACH(kid, node->kids)
        find_homes(b, kid, exposed);
}

static void move_home(Node *node, void *builder)
{
    Node *home =
        node->kind == N_SYMBOL || node->kind == N_DECLARE ? home_of(builder, node->symbol) : NULL;

    if (home && node->kind == N_SYMBOL)
        *node = *home;
    else if (home)
        *node = *(INITIALISER(node) ? initialise_later(home, INITIALISER(node))
                                    : make_leaf(N_BLOCK, NULL, node->loc));
}

static void move_locals(Builder *b)
{
    Node *body = b->function->body;
    Symbols exposed = exposed_in(body);
    Nodes statements = {0};

    EACH(param, b->function->params) {
        if (has_symbol(exposed, param) && !never_changes(param)) {
            give_home(b, param);
            PUSH(statements, make_assignment(home_of(b, param), refer_to(param)));
        }
    }
    find_homes(b, body, exposed);
    walk(body, move_home, b);
    EACH(statement, body->kids)
        PUSH(statements, statement);
    body->kids = statements;
}

/* What only thread 0 may do */

static bool is_team_call(const Builder *b, const Node *node)
{
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    return callee && variant_of(b->specialiser, callee, VARIANT_TEAM)->variant == VARIANT_TEAM;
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

static bool has_teamwork(const Builder *b, Node *node)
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

/* Marked loops */

/* Each step swaps values between pairs of lanes, until the first of `count` has folded them all. */
static Node *fold_lanes(const Builder *b, Reduced reduced, Symbol *start, Helper count, Loc loc)
{
    Symbol *distance = make_local("distance", b->team->type, loc),
           *other = make_local("other", reduced.variable->type, loc);
    Node *swap = team_call(b, HELP_TEAM_SWAP, other);

    PUSH(swap->kids, refer_to(distance));
    return make_node(
        N_LOOP, NULL, loc, make_declaration(distance, make_number(distance->type, 1, loc)),
        make_binary(OP_LESS, &int_type, refer_to(distance), team_number(b, count)),
        make_update(OP_MULTIPLY, refer_to(distance), make_number(distance->type, 2, loc)),
        make_node(
            N_BLOCK, NULL, loc, make_declaration(other, refer_to(reduced.variable)), swap,
            fold_into(reduced, refer_to(reduced.variable), refer_to(other), refer_to(start))));
}

/* Each warp folds its lanes, and then the totals of all the warps. */
static void reduce(const Builder *b, Reduced reduced, Symbol *start, Node *block)
{
    PUSH(block->kids, fold_lanes(b, reduced, start, HELP_TEAM_LANES, block->loc));
    PUSH(block->kids, team_call(b, HELP_TEAM_REGROUP, reduced.variable));
    PUSH(block->kids, fold_lanes(b, reduced, start, HELP_TEAM_WARPS, block->loc));
    PUSH(block->kids, team_call(b, HELP_TEAM_AGREE, reduced.variable));
}

/* Each thread takes every `team`th turn, of all the collapsed loops at once. */
static Node *dealt_out(const Builder *b, const Partition *s, Symbols trips)
{
    Loc loc = s->body->loc;
    Symbol *turn = make_local("turn", &long_type, loc),
           *taken = make_local("taken", &long_type, loc);
    Node *dealt = make_binary(OP_MULTIPLY, &long_type, refer_to(taken),
                              convert(refer_to(b->team), &long_type));
    Node *mine =
        make_binary(OP_ADD, &long_type, dealt, convert(team_number(b, HELP_TEAM_RANK), &long_type));
    Node *body = make_node(N_BLOCK, NULL, loc, make_declaration(turn, mine)), *all = NULL;

    for (int i = s->counts.count - 1; i >= 0; i--) {
        Count count = s->counts.items[i];
        Node *own = all ? make_binary(OP_DIVIDE, &long_type, refer_to(turn), copy_tree(all))
                        : refer_to(turn);
        Node *value = counter_after(
            count,
            i > 0 ? make_binary(OP_REMAINDER, &long_type, own, refer_to(trips.items[i])) : own);
        PUSH(body->kids, count.is_declared ? make_declaration(count.counter, value)
                                           : make_assignment(refer_to(count.counter), value));
        all = all ? make_binary(OP_MULTIPLY, &long_type, refer_to(trips.items[i]), all)
                  : refer_to(trips.items[i]);
    }
    PUSH(body->kids, s->body);
    Node *share = make_helper(HELP_TEAM_SHARE, &long_type, loc, refer_to(b->team), all);
    return make_node(N_LOOP, NULL, loc, make_declaration(taken, make_number(&long_type, 0, loc)),
                     make_binary(OP_LESS, &int_type, refer_to(taken), share),
                     make_update(OP_ADD, refer_to(taken), make_number(&long_type, 1, loc)), body);
}

static Symbol *snapshot(const char *name, Node *value, Node *block)
{
    Symbol *variable = make_local(name, unqualified(value->type), block->loc);

    PUSH(block->kids, make_declaration(variable, value));
    return variable;
}

static Node *share(Builder *b, Partition *s, Loc loc)
{
    Node *block = make_leaf(N_BLOCK, NULL, loc);
    Symbols trips = {0}, starts = {0};

    for (Count *count = s->counts.items; count < s->counts.items + s->counts.count; count++) {
        settle_start(count, block);
        PUSH(trips, make_local("trips", &long_type, loc));
        declare_trips(*count, trips.items[trips.count - 1], block);
    }
    EACH(reduced, s->reductions) {
        bool compares =
            is_one_of(reduced.op, "min max") && reduced.variable->type->kind == TY_FLOAT;
        PUSH(starts,
             compares ? snapshot("start", refer_to(reduced.variable), block) : reduced.variable);
        if (neutral_value(reduced)->kind != N_SYMBOL)
            PUSH(block->kids,
                 if_rank(b, OP_NOT_EQUAL,
                         make_assignment(refer_to(reduced.variable), neutral_value(reduced))));
    }
    if (s->writes_memory)
        PUSH(block->kids, team_call(b, HELP_BARRIER, NULL));
    PUSH(block->kids, dealt_out(b, s, trips));
    if (s->writes_memory)
        PUSH(block->kids, team_call(b, HELP_BARRIER, NULL));
    EACH(reduced, s->reductions)
        reduce(b, reduced, starts.items[reduced_at], block);
    EACH(turns, trips) {
        Count count = s->counts.items[turns_at];
        if (turns_at == 0 && !count.is_declared)
            PUSH(block->kids,
                 make_assignment(refer_to(count.counter), counter_after(count, refer_to(turns))));
    }
    b->shares = true;
    return block;
}

static bool is_for_first(const Builder *b, Node *node)
{
    return node->kind != N_DECLARE && is_closed(node) && !has_teamwork(b, node) &&
           writes_memory(b, node, false);
}

static Node *statement(Builder *b, Node *node)
{
    Partition partition;
    Nodes kids = {0};

    if (can_share(b, node, &partition)) {
        note_marked(b->specialiser, node->loc, VARIANT_TEAM, NULL);
        return share(b, &partition, node->loc);
    }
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
                                            : statement(b, kid));
    }
    node->kids = kids;
    return node;
}

/* The reasons are found first, while each loop is as it was written. */
static void note_obstacle(Node *node, void *builder)
{
    const Builder *b = builder;
    const char *obstacle = is_marked(node)
                               ? partition_loop(b->function, node, node->marking,
                                                node->marking->collapse, &(Partition){0})
                               : NULL;

    if (obstacle)
        note_marked(b->specialiser, node->loc, VARIANT_TEAM, obstacle);
}

bool rewrite_for_team(Specialiser *s, Symbol *copy)
{
    Builder b = {.specialiser = s, .function = copy, .team = copy->params.items[0]};

    /* Moving a local can stop a loop from being shared, and then the loop's own must move too. */
    for (int moved = -1; moved < b.hoisted.count;) {
        moved = b.hoisted.count;
        move_locals(&b);
    }
    walk(copy->body, note_obstacle, &b);

    /* Whether a loop can be shared depends on the whole function, so that must not change
     * meanwhile. */
    Node *body = statement(&b, copy_tree(copy->body));
    EACH(node, body->kids)
        PUSH(b.hoisted, node);
    copy->body->kids = b.hoisted;
    return b.shares && !b.failed;
}
