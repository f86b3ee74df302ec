/* A GPU has no variable arguments, but a handler that ignores them need not take them.
 *
 *     void quiet(const char *format, ...) {}          void quiet(const char *format) {}
 *     quiet("%d of %g", count++, x);            =>    count++, quiet("%d of %g");
 */
#include "adapt/adapt.h"
#include "analysis/variables.h"

static bool reads_arguments(const Node *node)
{
    return calls_library(node, "__builtin_va_start") || is_unsupported(node) ||
           (node->kind == N_BUILTIN && node->library == &other_builtin);
}

/* A pointer to one must keep its type. */
static void keep_if_pointed_to(Node *node, void *ignoring)
{
    EACH(kid, node->kids)
        if (kid && kid->kind == N_SYMBOL && !(node->kind == N_CALL && kid_at == 0) &&
            map_at(ignoring, kid->symbol))
            map_set(ignoring, kid->symbol, NULL);
}

static void drop_arguments(Node *node, void *ignoring)
{
    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (!callee || !map_at(ignoring, callee) || CALLEE(node)->type == callee->type)
        return;
    Nodes arguments = {0};
    for (int i = 0; i < callee->params.count; i++)
        PUSH(arguments, ARGUMENT(node, i));
    Node *value = make_call(callee, arguments, node->loc);
    for (int i = node->kids.count - 2; i >= arguments.count; i--)
        if (has_effects(ARGUMENT(node, i)))
            value = make_binary(OP_COMMA, value->type, ARGUMENT(node, i), value);
    *node = *value;
}

/* A replacement for fprintf has no use for `stderr`, which a GPU lacks. */
static void drop_unused_streams(Node *node, void *unused)
{
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    (void)unused;
    for (int i = 0; callee && i < callee->params.count; i++) {
        const Node *argument = ARGUMENT(node, i);
        if (argument->kind == N_SYMBOL && argument->symbol->kind == SYM_GLOBAL &&
            !argument->symbol->is_defined && is_pointer(argument->type) &&
            !find_node(callee->body, is_unsupported) &&
            mentions(callee->body, callee->params.items[i]) == 0)
            ARGUMENT(node, i) = make_zero(unqualified(argument->type));
    }
}

void drop_ignored_arguments(Program *program)
{
    Symbols candidates = {0};
    Map ignoring = {0};

    EACH(symbol, program->symbols)
        if (symbol->is_altered)
            walk(symbol->body, drop_unused_streams, NULL);
    EACH(symbol, program->symbols)
        if (symbol->body && symbol->type->is_variadic && !find_node(symbol->body, reads_arguments))
            PUSH(candidates, symbol);
    if (candidates.count == 0)
        return;
    EACH(function, candidates)
        map_add(&ignoring, function);
    EACH(loop, program->loops)
        map_set(&ignoring, loop->function, NULL);
    EACH(symbol, program->symbols)
        walk(symbol->body, keep_if_pointed_to, &ignoring);
    EACH(function, candidates) {
        if (!map_at(&ignoring, function))
            continue;
        Type *fixed = NEW(Type);
        *fixed = *function->type;
        fixed->is_variadic = false;
        function->type = fixed;
    }
    EACH(symbol, program->symbols)
        walk(symbol->body, drop_arguments, &ignoring);
}
