/* A helper that is called with a constant gets a copy without the branches that this rules out, if
 * that is much shorter. Its callers then build, and are vectorised, without the other modes.
 *
 *     double model(int which, double t)          double model_2(int which, double t)
 *     {                                          {
 *         if (which == 0) return f(t);               return g(t);
 *         if (which == 1) return g(t);     =>    }
 *         return h(t);
 *     }
 *     ... model(1, t) ...                        ... model_2(1, t) ...
 */
#include "lower/lower.h"
#include "tree/tuning.h"

#include <inttypes.h>

/* Values. `known` maps a parameter to its constant. */

static Node *value_of(const Map *known, const Node *node);

static bool compares(Op op, const Node *left, const Node *right)
{
    bool is_less = left->type->is_unsigned ? (uint64_t)left->integer < (uint64_t)right->integer
                                           : left->integer < right->integer;

    if (left->integer == right->integer)
        return op & (OP_EQUAL | OP_AT_MOST | OP_AT_LEAST);
    return op & (OP_NOT_EQUAL | (is_less ? OPS_BELOW : OP_GREATER | OP_AT_LEAST));
}

static Node *value_of_operation(const Map *known, const Node *node)
{
    const Node *left = value_of(known, LEFT(node));

    if (left && node->op & OPS_LOGICAL && (left->integer != 0) == (node->op == OP_OR))
        return make_number(node->type, node->op == OP_OR, node->loc);
    const Node *right = left ? value_of(known, RIGHT(node)) : NULL;
    if (!right)
        return NULL;
    if (node->op & OPS_LOGICAL)
        return make_number(node->type, right->integer != 0, node->loc);
    if (!same_type(left->type, right->type))
        return NULL;
    if (node->op == OP_BIT_AND)
        return make_number(node->type, left->integer & right->integer, node->loc);
    return node->op & (OPS_EQUALITY | OPS_ORDER)
               ? make_number(node->type, compares(node->op, left, right), node->loc)
               : NULL;
}

/* An N_INT, or NULL. */
static Node *value_of(const Map *known, const Node *node)
{
    if (!is_integer(node->type) || node->type->size > 8 || node->type->is_volatile)
        return NULL;
    if (node->kind == N_INT || node->kind == N_SYMBOL)
        return copy_tree(node->kind == N_INT ? node : map_at(known, node->symbol));
    if (node->kind == N_BINARY)
        return value_of_operation(known, node);
    bool negates = is_unary(node, OP_NOT);
    const Node *operand = node->kind == N_CAST || negates ? value_of(known, OPERAND(node)) : NULL;
    if (!operand)
        return NULL;
    return make_number(unqualified(node->type), negates ? !operand->integer : operand->integer,
                       node->loc);
}

/* Pruning */

static bool can_drop(const Node *statement)
{
    return !statement || !(has_entry(statement) || has_label(statement));
}

static bool never_ends(const Node *statement)
{
    if (statement->kind == N_BLOCK)
        return statement->kids.count > 0 && never_ends(KID(statement, statement->kids.count - 1));
    return statement->kind == N_RETURN || statement->kind == N_BREAK;
}

static void drop_unreached(Node *block)
{
    int kept = block->kids.count;

    for (int i = block->kids.count - 1; i > 0 && can_drop(KID(block, i)); i--)
        if (never_ends(KID(block, i - 1)))
            kept = i;
    block->kids.count = kept;
}

/* The statement of a `switch` that has this case, or for NULL the default; -1 if there is none, and
 * -2 if we cannot tell. */
static int find_case(const Node *body, const Node *value)
{
    int found = -1;

    EACH(statement, body->kids) {
        const Node *node = statement;
        for (; node->kind == N_CASE; node = BODY(node)) {
            const Node *own = VALUE(node);
            if (LAST_VALUE(node) ||
                (own && (own->kind != N_INT || (value && !same_type(own->type, value->type)))))
                return -2;
            if (value ? own && own->integer == value->integer : !own)
                found = statement_at;
        }
        if (!can_drop(node) || node->kind == N_DECLARE || node->is_scopeless)
            return -2;
    }
    return found;
}

/* What is left stays in a `switch`, for the sake of its `break`s. */
static void choose_case(Node *choice, const Node *value)
{
    Node *body = BODY(choice), *rest = make_leaf(N_BLOCK, NULL, body->loc);
    int first = body->kind == N_BLOCK ? find_case(body, value) : -2;

    first = first == -1 ? find_case(body, NULL) : first;
    if (first == -2)
        return;
    for (int i = first; i >= 0 && i < body->kids.count; i++) {
        Node *statement = KID(body, i);
        while (statement->kind == N_CASE)
            statement = BODY(statement);
        PUSH(rest->kids, statement);
    }
    drop_unreached(rest);
    BODY(choice) =
        make_node(N_BLOCK, NULL, body->loc, make_node(N_CASE, NULL, body->loc, NULL, NULL, rest));
}

static bool is_branch(const Node *node)
{
    return node->kind == N_IF || node->kind == N_CHOICE || node->kind == N_SWITCH;
}

static Node *pruned(const Map *known, Node *node, bool has_value)
{
    if (!node)
        return NULL;
    EACH(kid, node->kids)
        KID(node, kid_at) = pruned(known, kid, node->kind == N_BLOCK_VALUE);

    const Node *value = is_branch(node) ? value_of(known, KID(node, 0)) : NULL;
    if (value && node->kind == N_SWITCH) {
        choose_case(node, value);
    } else if (value && can_drop(value->integer ? ELSE(node) : THEN(node))) {
        Node *taken = value->integer ? THEN(node) : ELSE(node);
        if (node->kind == N_CHOICE)
            return same_type(taken->type, node->type) ? taken : node;
        return taken ? make_node(N_BLOCK, NULL, node->loc, taken)
                     : make_leaf(N_BLOCK, NULL, node->loc);
    }
    if (node->kind == N_BLOCK && !has_value)
        drop_unreached(node);
    for (int i = 1; node->kind == N_CALL && i < node->kids.count; i++) {
        Node *argument = value_of(known, KID(node, i)); /* so that its callee can have a copy too */
        KID(node, i) = argument ? argument : KID(node, i);
    }
    return node;
}

/* Copies */

typedef struct Copier {
    Map copies;    /* by their function and constants */
    Map spent;     /* a function -> the nodes in its copies */
    bool is_eager; /* for tests: any shrinking will do */
} Copier;

static void call_copy(Node *call, void *copier);

static bool can_copy(const Symbol *function)
{
    return function && function->body && function->is_defined && !function->is_shared &&
           !function->type->is_variadic && function->attributes.count == 0 &&
           function->hooks.count == 0 && !find_node(function->body, is_marked) &&
           !find_node(function->body, is_assembly);
}

static bool pays(Copier *c, const Symbol *function, const Symbol *copy)
{
    int before = count_nodes(function->body), after = count_nodes(copy->body);
    int *spent = map_at(&c->spent, function);

    if (!spent)
        map_set(&c->spent, function, spent = NEW(int));
    bool is_short =
        c->is_eager ? after < before : 2 * after <= before && before - after >= PRUNED_NODES;
    if (!is_short || *spent + after > 2 * before)
        return false;
    *spent += after;
    return true;
}

/* The function itself, if a copy would not pay. */
static Symbol *copy_for(Copier *c, const Node *call, const char *key)
{
    Symbol *function = callee_of(call), *copy = copy_definition(function);
    Map known = {0};

    EACH(param, copy->params) {
        Node *argument = ARGUMENT(call, param_at);
        if (argument->kind == N_INT && same_type(argument->type, param->type) &&
            !changes(copy->body, param))
            map_set(&known, param, argument);
    }
    copy->body = pruned(&known, copy->body, false);
    copy->link_name = NULL;
    copy->is_original = false;
    if (!pays(c, function, copy))
        copy = function;
    map_put(&c->copies, key, copy);
    if (copy != function)
        walk(copy->body, call_copy, c);
    return copy;
}

static void call_copy(Node *call, void *copier)
{
    Copier *c = copier;
    Symbol *function = call->kind == N_CALL ? callee_of(call) : NULL;
    Text key = {0};

    for (int i = 0; function && i < function->params.count && i + 1 < call->kids.count; i++)
        if (ARGUMENT(call, i)->kind == N_INT)
            putf(&key, "%d=%" PRId64 " ", i, ARGUMENT(call, i)->integer);
    if (key.length == 0 || call->kids.count != function->params.count + 1 || !can_copy(function) ||
        !find_node(function->body, is_branch))
        return;
    putf(&key, "%p", (void *)function);
    Symbol *copy = map_get(&c->copies, string_of(&key));
    CALLEE(call) = make_reference(copy ? copy : copy_for(c, call, string_of(&key)), call->loc);
}

void specialise_modes(Program *program)
{
    Symbols definitions = reachable(roots_of(program));
    Copier c = {.is_eager = program->is_tested};

    EACH(definition, definitions)
        if (definition->kind == SYM_FUNCTION && !definition->is_shared)
            walk(definition->body, call_copy, &c);
}
