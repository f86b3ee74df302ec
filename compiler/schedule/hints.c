/* What the C compiler and nvcc are told about inlining and unrolling. */
#include "analysis/vectors.h"
#include "schedule/schedule.h"
#include "tree/tuning.h"

/* The nodes in some arithmetic on variables, and very many for any other code. */
static int weight_of(const Node *node)
{
    int weight = node != NULL;

    if (!node || node->kind == N_SYMBOL)
        return node && is_pointer(node->type) ? SHORT_LOOP_NODES : weight;
    if (node->kind == N_INDEX || node->kind == N_CALL || node->kind == N_LOOP ||
        node->kind == N_DO ||
        (node->kind == N_BUILTIN && node->library && !(node->library->flags & LIB_INLINE)))
        return SHORT_LOOP_NODES;
    for (int i = 0; i < node->kids.count && weight < SHORT_LOOP_NODES; i++)
        weight += weight_of(KID(node, i));
    return weight;
}

/* nvcc may leave a loop with two ways out rolled. If it is short, counting is much of its time. */
static bool wants_unrolling(const Node *loop)
{
    const Node *condition = CONDITION(loop), *body = BODY(loop);

    return condition && weight_of(condition) + weight_of(body) < SHORT_LOOP_NODES &&
           (is_binary(condition, OP_AND) || jumps_out(body, N_BREAK) || jumps_out(body, N_RETURN));
}

static void unroll(Node *node, void *unused)
{
    (void)unused;
    if (node->kind == N_LOOP && node->unrolling == 0 && wants_unrolling(node))
        node->unrolling = 4;
}

static void outline(Node *node, void *calls)
{
    if (node->kind == N_VECTOR_MATH)
        node->is_outlined = (*(int *)calls)++ >= INLINED_MATH_CALLS;
}

static void outline_outside_loops(Node *node)
{
    if (node->kind == N_VECTOR_MATH)
        node->is_outlined = true;
    if (node->kind == N_LOOP) {
        walk(node, outline, &(int){0});
        return;
    }
    EACH(kid, node->kids)
        if (kid)
            outline_outside_loops(kid);
}

/* The same for a GPU, where a long function of doubles is a hundred instructions at each call. */
static void call_math_outside_loops(Node *node)
{
    if (is_vector_math(node) && node->type->size == 8)
        node->is_outlined = true;
    EACH(kid, node->kids)
        if (kid && !is_loop(kid))
            call_math_outside_loops(kid);
}

/* With the helpers that are inlined in it, whose sizes are known. */
static int inlined_size(const Node *node, const Map *sizes)
{
    const int *callee = node->kind == N_SYMBOL ? map_at(sizes, node->symbol) : NULL;
    int size = callee ? *callee : 1;

    EACH(kid, node->kids)
        size += kid ? inlined_size(kid, sizes) : 0;
    return size;
}

/* The C compiler decides on the longer ones. */
static void inline_if_short(Symbol *helper, Map *sizes)
{
    int *size = NEW(int);

    *size = inlined_size(helper->body, sizes);
    helper->is_inlined = *size <= INLINED_VECTOR_NODES;
    if (helper->is_inlined)
        map_set(sizes, helper, size);
}

/* nvcc inlines all that it can, and so do the CPU's loops, which down a tree of calls doubles the
 * code at each step. */
typedef struct Outliner {
    Map calls; /* a function -> how many name it */
    Map sizes; /* a function that is inlined -> its nodes, with those inlined in it */
    int64_t size;
} Outliner;

static void count_call(Node *node, void *outliner)
{
    Outliner *o = outliner;
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (callee && !map_at(&o->calls, callee))
        map_set(&o->calls, callee, NEW(int));
    if (callee)
        ++*(int *)map_at(&o->calls, callee);
}

static void add_size(Node *node, void *outliner)
{
    Outliner *o = outliner;
    const int64_t *callee = node->kind == N_SYMBOL ? map_at(&o->sizes, node->symbol) : NULL;

    o->size += callee ? *callee : 1;
    if (node->kind == N_BUILTIN && node->library)
        o->size += (int64_t)node->library->cost * NODES_PER_MATH_CYCLE;
    if (node->kind == N_VECTOR_MATH && !node->is_outlined)
        o->size += VECTOR_MATH_NODES;
}

/* The C compiler widens plain arithmetic only once it is inlined. */
static bool may_outline(const Symbol *function, bool on_device)
{
    if (function->variant != VARIANT_SOLO || function->is_inlined)
        return false;
    return on_device || function->scalar || !is_plain_arithmetic(function->body);
}

static void outline_long_helpers(Symbols definitions, bool on_device, int64_t longest)
{
    Outliner o = {0};

    EACH(symbol, definitions)
        walk(symbol->body, count_call, &o);
    EACH(symbol, definitions) {
        const int *calls = map_at(&o.calls, symbol);
        if (!calls || !symbol->body)
            continue;
        int64_t *size = NEW(int64_t);
        o.size = 0;
        walk(symbol->body, add_size, &o);
        *size = o.size;
        bool is_costly = *calls > 1 && *size > longest && may_outline(symbol, on_device);
        symbol->is_outlined[on_device] =
            is_costly || (symbol->is_piece && symbol->variant == VARIANT_SOLO);
        map_set(&o.sizes, symbol, symbol->is_outlined[on_device] ? NULL : size);
    }
}

void give_hints(Program *program)
{
    Symbols on_host = reachable(program->host_roots), on_device = reachable(program->device_roots);
    Map sizes = {0};

    EACH(symbol, on_host) {
        if (program->is_large && symbol->scalar)
            outline_outside_loops(symbol->body);
        else
            walk(symbol->body, outline, &(int){0});
        if (symbol->scalar && !symbol->shape.bits)
            inline_if_short(symbol, &sizes);
    }
    EACH(symbol, on_device) {
        walk(symbol->body, unroll, NULL);
        if (program->is_large && symbol->kind == SYM_FUNCTION && symbol->body)
            call_math_outside_loops(symbol->body);
    }
    outline_long_helpers(on_host, false,
                         program->is_large ? THRIFTY_OUTLINED_NODES : OUTLINED_NODES);
    outline_long_helpers(on_device, true, OUTLINED_NODES);
}
