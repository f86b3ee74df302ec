/* The steps from a function to its normal form. */
#include "normal/normaliser.h"
#include "tree/tuning.h"

enum {
    MOST_LANE_STACK = 4 * MOST_LANE_MEMORY, /* in a chain of calls, with the copies */
    MOST_LABELS = 32, /* each may start a loop, which needs a way in for each of the others */
};

static bool is_storage(const Node *node)
{
    return node->kind == N_STORAGE;
}

static bool is_aligned(const Node *node)
{
    return node->kind == N_DECLARE && node->symbol->align;
}

static bool is_assembly(const Node *node)
{
    return node->kind == N_ASSEMBLY;
}

/* Of the arrays and structs that could not be tables. */
static int64_t bytes_in_locals(const Node *node)
{
    int64_t bytes = 0;

    if (node && node->kind == N_DECLARE && is_aggregate(node->symbol->type) &&
        !declares_table(node))
        bytes = node->symbol->type->size;
    for (int i = 0; node && bytes <= MOST_LANE_MEMORY && i < node->kids.count; i++)
        bytes += bytes_in_locals(KID(node, i));
    return bytes;
}

static void count_label(Node *node, void *count)
{
    *(int *)count += node->kind == N_LABEL;
}

static const char *own_obstacle(const Symbol *function)
{
    int labels = 0;

    if (!function->body || function->is_shared)
        return "a function that the program may replace";
    if (function->type->is_variadic)
        return "a variable number of arguments";
    if (find_node(function->body, is_storage))
        return "a local array of variable length";
    if (find_node(function->body, is_aligned))
        return "an aligned local";
    if (bytes_in_locals(function->body) > MOST_LANE_MEMORY)
        return "a large local array";
    walk(function->body, count_label, &labels);
    if (labels > MOST_LABELS)
        return "a great many labels";
    return find_node(function->body, is_assembly) ? "inline assembly" : NULL;
}

/* The stack that each lane needs, so far as it may be much. */
typedef struct Stack {
    int64_t own;     /* for the objects and copies in one function */
    int64_t callees; /* for the neediest of those that it calls */
    Map *known;      /* a function -> what it needs with its callees */
} Stack;

static int64_t bytes_in(const Type *type)
{
    return type && is_aggregate(type) ? type->size : 0;
}

static int64_t stack_of(const Symbol *function, Map *known);

static void note_stack(Node *node, void *stack)
{
    Stack *s = stack;
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    int64_t needed = callee ? stack_of(callee, s->known) : 0;

    if (needed > s->callees && needed <= MOST_LANE_STACK)
        s->callees = needed;
    if (node->kind == N_DECLARE && !declares_table(node))
        s->own += bytes_in(node->symbol->type);
    if (!is_place(node) && node->kind != N_SYMBOL && node->kind != N_INIT)
        s->own += bytes_in(node->type);
    for (int i = 0; node->kind == N_CALL && i < node->kids.count; i++)
        s->own += bytes_in(KID(node, i)->type);
}

/* A function that has no normal form runs for one lane at a time, and so does not count. */
static int64_t stack_of(const Symbol *function, Map *known)
{
    int64_t *needed = map_at(known, function);

    if (needed)
        return *needed;
    map_set(known, function, needed = NEW(int64_t));
    if (own_obstacle(function))
        return 0;
    Stack s = {.own = bytes_in(function->type->base), .known = known};
    EACH(param, function->params)
        s.own += bytes_in(param->type);
    walk(function->body, note_stack, &s);
    return *needed = s.own + s.callees;
}

const char *obstacle_to_normal_form(const Symbol *function)
{
    if (stack_of(function, &(Map){0}) > MOST_LANE_STACK)
        return "large objects on the stack";
    return own_obstacle(function);
}

/* The body works on a copy of each number, so that a parameter never changes. */
static Symbol *copy_parameter(Normaliser *n, const Symbol *param)
{
    Symbol *own = make_local(param->name, unqualified(param->type), param->loc);
    Symbol *local = new_local(n, param->name, param->type, param->loc);

    map_set(&n->copies, param, local);
    own->is_in_memory = !fits_a_variable(own->type);
    copy_object(n, refer_to(local), refer_to(own));
    return own;
}

static void note_mention(Node *node, void *mentioned)
{
    if (node->kind == N_SYMBOL)
        map_add(mentioned, node->symbol);
}

static void declare_locals(Normaliser *n)
{
    Nodes statements = {0};
    Map mentioned = {0};

    walk(n->block, note_mention, &mentioned);
    EACH(local, n->locals)
        if (map_at(&mentioned, local))
            PUSH(statements, make_declaration(local, NULL));
    EACH(statement, n->block->kids)
        PUSH(statements, statement);
    n->block->kids = statements;
}

static Symbol *normal_form_of(const Symbol *function)
{
    Symbol *normal = function_like(function, function->name);
    const Type *result = unqualified(function->type->base);
    Loc loc = function->body->loc;
    Normaliser n = {.block = make_leaf(N_BLOCK, NULL, loc)};

    n.on_return = new_label(&n, "end");
    n.result = result->kind == TY_VOID ? NULL : new_local(&n, "result", result, loc);
    EACH(param, function->params)
        PUSH(normal->params, copy_parameter(&n, param));
    add_statement(&n, function->body);
    add(&n, make_label(n.on_return, loc));
    if (n.result) {
        Node *value = refer_to(n.result);
        add(&n, make_node(N_RETURN, NULL, loc,
                          fits_a_variable(result) ? value : snapshot(&n, "whole", value)));
    }

    n.block = copy_tree(n.block); /* so that no node is in two places */
    structure_jumps(&n);
    split_objects(&n);
    split_lifetimes(&n, normal->params);
    declare_locals(&n);
    normal->body = n.block;
    return normal;
}

static void normalise_within(Symbol *function, Map *met);

/* A callee that has been met, but has no normal form yet, leads back to this call. */
static void normalise_callee(Node *node, void *met)
{
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (!callee)
        return;
    normalise_within(callee, met);
    node->normal_callee = callee->normal;
}

static void normalise_within(Symbol *function, Map *met)
{
    if (function->normal || !map_add(met, function) || obstacle_to_normal_form(function))
        return;
    Symbol *normal = normal_form_of(function);
    walk(normal->body, normalise_callee, met);
    function->normal = normal;
}

void normalise(Symbol *function)
{
    normalise_within(function, &(Map){0});
}
