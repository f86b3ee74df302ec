/* Lets an element drop out of its vector, to be done again later from its start. Up to then it has
 * only computed, so nothing is lost. There are two reasons for that.
 *
 * It comes to an effect, such as an error handler. Scalar code then does it, in its turn.
 *
 *     if (x < 0)                        if (x < 0)
 *         report("domain");      =>         { *deferred = 1; return; }
 *
 * It is among the last few in a long loop, and keeps the other lanes idle. It then shares a vector
 * with others like it, and this time is waited for.
 *
 *     while (c) {                       while (c) {
 *         a;                     =>         if (it is time to look && few are left)
 *     }                                         { *deferred = 1; return; }
 *                                           a;
 *                                       }
 *
 * Either way a function gets a copy with two more parameters, and so do the helpers in between. */
#include "simd/deferring.h"

#include "normal/normal.h"

typedef struct Deferrer {
    Map *copies; /* a function -> its copy; or itself, while that is being made or if it has none */
    Locs loops;  /* those to give up; with none, it is effects that are deferred */

    /* Of the copy in hand */
    Symbol *deferred, *patience;
    bool has_changed;
} Deferrer;

static Node *flag_of(const Deferrer *d)
{
    return make_unary(OP_DEREFERENCE, &int_type, refer_to(d->deferred));
}

static Node *drop_out(Deferrer *d, Loc loc)
{
    d->has_changed = true;
    return make_node(N_BLOCK, NULL, loc,
                     make_assignment(flag_of(d), make_number(&int_type, 1, loc)),
                     make_node(N_RETURN, NULL, loc, NULL));
}

/* An expression of `type` that does `first`, and then `second`. Its value is that of `first`. */
static Node *in_order(Node *first, const Type *type, Node *second)
{
    Loc loc = second->loc;
    Node *block = make_leaf(N_BLOCK, NULL, loc);
    Symbol *value = type->kind == TY_VOID ? NULL : make_local("value", unqualified(type), loc);

    if (value || first)
        PUSH(block->kids, value ? make_declaration(value, first) : first);
    PUSH(block->kids, second);
    if (value)
        PUSH(block->kids, refer_to(value));
    return make_node(N_BLOCK_VALUE, unqualified(type), loc, block);
}

/* Effects */

static bool is_outside(const Symbol *symbol)
{
    return !symbol->is_defined || symbol->is_shared || is_mutable(symbol);
}

/* A constant table may lead to something that is not constant. */
static bool is_effect(const Node *node)
{
    if (node->kind == N_BUILTIN)
        return node->library && node->library->flags & LIB_VISIBLE;
    if (node->kind == N_CALL)
        return !callee_of(node);
    if (node->kind != N_SYMBOL || node->symbol->kind == SYM_LOCAL)
        return node->kind == N_ASSEMBLY;
    if (node->symbol->kind == SYM_FUNCTION || !holds(node->symbol->type, is_pointer))
        return is_outside(node->symbol);

    Symbols reached = reachable_from(node->symbol);
    EACH(symbol, reached)
        if (is_outside(symbol))
            return true;
    return false;
}

static Symbol *copy_of(const Deferrer *outer, Symbol *function);

/* Whether kid `i` of an expression is evaluated whenever that is. The items of an initialiser are,
 * but it is simpler to replace each by itself. */
static bool is_sure(const Node *node, int i)
{
    if (node->kind == N_CHOICE || is_binary(node, OPS_LOGICAL))
        return i == 0;
    return node->kind != N_BLOCK_VALUE && node->kind != N_INIT;
}

/* Whether an expression is sure to have an effect that no copy of a helper can defer for it. */
static bool has_own_effect(const Deferrer *d, const Node *node)
{
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (is_effect(node))
        return true;
    EACH(kid, node->kids)
        if (kid && is_sure(node, kid_at) && has_own_effect(d, kid))
            return true;
    return callee && copy_of(d, callee) == callee && find_through_calls(callee->body, is_effect);
}

/* Long loops */

/* The loop looks at its lanes after `patience` turns, and again each time that has doubled. */
static Node *impatient(Deferrer *d, Node *loop)
{
    Loc loc = loop->loc;
    Symbol *wait = make_local("wait", &size_type, loc),
           *turns = make_local("turns", &size_type, loc);
    Symbol *before = make_local("running_before", &int_type, loc);
    Symbol *now = make_local("running", &int_type, loc);
    Node *running = with_helper(make_leaf(N_BUILTIN, &int_type, loc), HELP_RUNNING);
    Node *gives_up = make_helper(HELP_GIVES_UP, &int_type, loc, refer_to(now), refer_to(before));
    Node *look =
        make_node(N_BLOCK, NULL, loc, make_declaration(now, running),
                  make_node(N_IF, NULL, loc, make_helper(HELP_UNLIKELY, &int_type, loc, gives_up),
                            drop_out(d, loc), NULL),
                  make_assignment(refer_to(before), refer_to(now)),
                  make_assignment(refer_to(wait), refer_to(turns)),
                  make_update(OP_ADD, refer_to(turns), refer_to(turns)));
    Node *is_time =
        make_unary(OP_NOT, &int_type, make_unary(OP_DECREMENT, &size_type, refer_to(wait)));

    BODY(loop) = make_node(
        N_BLOCK, NULL, loc,
        make_node(N_IF, NULL, loc, make_helper(HELP_UNLIKELY, &int_type, loc, is_time), look, NULL),
        BODY(loop));
    return make_node(N_BLOCK, NULL, loc, make_declaration(wait, refer_to(d->patience)),
                     make_declaration(turns, refer_to(d->patience)),
                     make_declaration(before, make_number(&int_type, 0, loc)), loop);
}

/* Functions */

static Node *rewrite(Deferrer *d, Node *node)
{
    if (!node)
        return NULL;
    if (d->loops.count == 0 && node->type && has_own_effect(d, node))
        return in_order(NULL, node->type, drop_out(d, node->loc));
    EACH(kid, node->kids)
        KID(node, kid_at) = rewrite(d, kid);
    if (is_loop(node) && is_listed(d->loops, node->loc) && !has_entry(node))
        return impatient(d, node);

    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    if (!callee || copy_of(d, callee) == callee)
        return node;
    Loc loc = node->loc;
    CALLEE(node) = refer_to(copy_of(d, callee));
    PUSH(node->kids, refer_to(d->deferred));
    PUSH(node->kids, refer_to(d->patience));
    d->has_changed = true;
    return in_order(node, node->type,
                    make_node(N_IF, NULL, loc,
                              make_helper(HELP_UNLIKELY, &int_type, loc, flag_of(d)),
                              make_node(N_RETURN, NULL, loc, NULL), NULL));
}

/* The function itself, if it has nothing to defer or cannot be vectorised. */
static Symbol *copy_of(const Deferrer *outer, Symbol *function)
{
    if (map_at(outer->copies, function))
        return map_at(outer->copies, function);
    map_set(outer->copies, function, function);
    if (obstacle_to_normal_form(function))
        return function;

    Deferrer d = {.copies = outer->copies,
                  .loops = outer->loops,
                  .deferred = make_local("deferred", pointer_to(&int_type), function->loc),
                  .patience = make_local("patience", &size_type, function->loc)};
    Symbol *copy = clone_function(function, function->name, (Symbols){0});
    PUSH(copy->params, d.deferred);
    PUSH(copy->params, d.patience);
    copy->wraps = function->wraps;
    copy->body = rewrite(&d, copy->body);
    if (d.has_changed && !obstacle_to_normal_form(copy))
        map_set(outer->copies, function, copy);
    return map_at(outer->copies, function);
}

/* Whether every element that gets here seems to come to an effect. */
static bool is_usually_reached(const Node *node, Map *met)
{
    const Symbol *callee = node && node->kind == N_CALL ? callee_of(node) : NULL;

    if (!node || is_effect(node))
        return node != NULL;
    if (node->kind == N_IF || node->kind == N_CHOICE)
        return is_usually_reached(CONDITION(node), met) ||
               (is_usually_reached(THEN(node), met) && is_usually_reached(ELSE(node), met));
    if (node->kind == N_SWITCH || is_binary(node, OPS_LOGICAL))
        return is_usually_reached(KID(node, 0), met);
    EACH(kid, node->kids) {
        if (is_usually_reached(kid, met))
            return true;
        if (kid && kid->kind == N_RETURN) /* what follows is reached only by jumps */
            return false;
    }
    return callee && map_add(met, callee) && is_usually_reached(callee->body, met);
}

Symbol *with_effects_deferred(VectorForms *forms, Symbol *function)
{
    if (function->is_shared || is_usually_reached(function->body, &(Map){0}))
        return NULL;
    Symbol *copy = copy_of(&(Deferrer){.copies = &forms->without_effects}, function);
    return copy == function ? NULL : copy;
}

Symbol *with_long_loops_deferred(VectorForms *forms, Symbol *function, Locs loops)
{
    Symbol *copy = copy_of(&(Deferrer){.copies = &forms->impatient, .loops = loops}, function);

    return copy == function ? NULL : copy;
}
