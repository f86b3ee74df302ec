/* What keeps a function from having a normal form, and so from running in vectors. */
#include "normal/normaliser.h"
#include "tree/tuning.h"

static bool is_storage(const Node *node)
{
    return node->kind == N_STORAGE;
}

static bool is_aligned(const Node *node)
{
    return node->kind == N_DECLARE && node->symbol->align;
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

/* The places where lanes may part. The cases of a `switch` count double, since scalar code gets to
 * any of them in one jump. */
static int64_t count_branches(const Node *node)
{
    int64_t count = 0;

    for (; node && node->kind == N_CASE; node = BODY(node))
        count = 2;
    for (int i = 0; node && i < node->kids.count; i++)
        count += count_branches(KID(node, i));
    return count + (node && (node->kind == N_IF || is_loop(node)));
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
    if (count_branches(function->body) > MOST_BRANCHES)
        return "hundreds of branches";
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

const char *obstacle_among(const Symbol *function, Map *stacks)
{
    if (stack_of(function, stacks) > MOST_LANE_STACK)
        return "large objects on the stack";
    return own_obstacle(function);
}

const char *obstacle_to_normal_form(const Symbol *function)
{
    return obstacle_among(function, &(Map){0});
}
