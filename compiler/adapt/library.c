/* The parts of the C library that have state, for elements that may have no effects.
 *
 *     errno = EDOM;     =>    *&own_errno = EDOM;
 *     p = malloc(n);    =>    p = ({ void *v = uf_heap_take(&heap, n); if (!v) fail; v; });
 *     free(p);          =>    if (!uf_heap_owns(heap, p)) fail; uf_heap_give(&heap, p);
 */
#include "adapt/adapter.h"

static const struct Allocator {
    const char *name, *ours;
    const char *params; /* p for the pointer to an old block, and n for a number */
} ALLOCATORS[] = {
    {"malloc", "heap_take", "n"},     {"calloc", "heap_take_zeroed", "nn"},
    {"realloc", "heap_retake", "pn"}, {"reallocarray", "heap_retake_array", "pnn"},
    {"free", "heap_give", "p"},
};

static bool is_from_library(const Symbol *symbol)
{
    return symbol->kind == SYM_FUNCTION && !symbol->is_defined && symbol->link_name &&
           equal(symbol->link_name, symbol->name);
}

static const struct Allocator *allocator_for(const Symbol *symbol)
{
    Text params = {0};

    if (!is_from_library(symbol))
        return NULL;
    EACH(type, symbol->type->params)
        put(&params, is_pointer(type) ? "p" : is_integer(type) ? "n" : "?");
    for (int i = 0; i < COUNT_OF(ALLOCATORS); i++)
        if (equal(symbol->name, ALLOCATORS[i].name) &&
            equal(string_of(&params), ALLOCATORS[i].params))
            return &ALLOCATORS[i];
    return NULL;
}

static bool locates_errno(const Symbol *symbol)
{
    return is_from_library(symbol) && equal(symbol->name, "__errno_location");
}

Symbol *stand_in_for(const Program *program, const Symbol *undefined)
{
    EACH(stand_in, program->stand_ins)
        if (is_from_library(undefined) && equal(stand_in->name + strlen("uf_"), undefined->name) &&
            same_type(stand_in->type, undefined->type))
            return stand_in;
    return NULL;
}

bool can_adapt(const Program *program, const Symbol *undefined)
{
    return allocator_for(undefined) || locates_errno(undefined) || stand_in_for(program, undefined);
}

Node *make_heap_call(const char *name, const Type *type, Nodes arguments)
{
    return make_builtin(name, &heap_function, type, arguments.items[arguments.count - 1]->loc,
                        arguments);
}

/* Without a way to fail, as in UF_INIT, it gives a null pointer as C does. */
static Node *allocation(Adapter *a, const struct Allocator *allocator, const Node *call)
{
    Loc loc = call->loc;
    Node *block = make_leaf(N_BLOCK, NULL, loc);
    Nodes arguments = {0};

    PUSH(arguments, make_address(make_reference(a->heap, loc)));
    for (int i = 0; allocator->params[i]; i++)
        PUSH(arguments, ARGUMENT(call, i));
    if (!a->fault)
        return make_heap_call(allocator->ours, call->type, arguments);
    if (allocator->params[0] == 'p') {
        Symbol *old = make_local("old", ARGUMENT(call, 0)->type, loc);
        Node *pair[] = {make_reference(a->heap, loc), refer_to(old)};
        Node *is_own = make_heap_call("heap_owns", &int_type, (Nodes){pair, 2, 2});
        PUSH(block->kids, make_declaration(old, arguments.items[1]));
        PUSH(block->kids,
             make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, copy_tree(is_own)),
                       make_failure(a, UF_FAULT_FOREIGN, loc, allocator->name), NULL));
        arguments.items[1] = refer_to(old);
    }
    Node *result = make_heap_call(allocator->ours, call->type, arguments);
    if (call->type->kind != TY_VOID) {
        Symbol *value = make_local("value", call->type, loc);
        PUSH(block->kids, make_declaration(value, result));
        PUSH(block->kids, make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, refer_to(value)),
                                    make_failure(a, UF_FAULT_HEAP, loc, allocator->name), NULL));
        result = refer_to(value);
    }
    PUSH(block->kids, result);
    return make_node(N_BLOCK_VALUE, call->type, loc, block);
}

/* These may resize the block that their first argument points to, which must then be their own. */
static bool reads_a_line(const Symbol *symbol)
{
    return is_from_library(symbol) && is_one_of(symbol->name, "getline getdelim") &&
           symbol->type->params.count > 0 && is_pointer(symbol->type->params.items[0]);
}

static Node *with_own_buffer(const Adapter *a, Node *call)
{
    Nodes arguments = {0};

    PUSH(arguments, make_address(make_reference(a->heap, call->loc)));
    PUSH(arguments, ARGUMENT(call, 0));
    ARGUMENT(call, 0) = make_heap_call("heap_disown", ARGUMENT(call, 0)->type, arguments);
    return call;
}

static Node *adapted(Adapter *a, Node *node);

/* For a pointer to malloc: a function that calls it. */
static Symbol *caller_of(Adapter *a, Symbol *allocator, Loc loc)
{
    Symbol *caller = map_at(&a->copies, allocator), *outer = a->function;
    Nodes arguments = {0};

    if (caller)
        return caller;
    a->function = caller = function_like(allocator, allocator->name);
    map_set(&a->copies, allocator, caller);
    map_set(&a->originals, caller, allocator);
    EACH(type, allocator->type->params)
        PUSH(arguments, refer_to(new_parameter(caller, "x", type)));
    Node *call = adapted(a, make_call(allocator, arguments, loc));
    caller->body =
        make_node(N_BLOCK, NULL, loc,
                  call->type->kind == TY_VOID ? call : make_node(N_RETURN, NULL, loc, call));
    a->function = outer;
    return caller;
}

static Node *adapted(Adapter *a, Node *node)
{
    Symbol *callee = node && node->kind == N_CALL ? callee_of(node) : NULL;

    for (int i = callee != NULL; node && i < node->kids.count; i++)
        KID(node, i) = adapted(a, KID(node, i));
    if (callee && allocator_for(callee))
        node = allocation(a, allocator_for(callee), node);
    else if (callee && !a->fault && reads_a_line(callee))
        node = with_own_buffer(a, node);
    else if (callee && a->error && locates_errno(callee))
        node = make_address(make_reference(a->error, node->loc));
    else if (node && node->kind == N_SYMBOL && allocator_for(node->symbol))
        node->symbol = caller_of(a, node->symbol, node->loc);
    else
        return node;
    map_add(&a->changed, a->function);
    return node;
}

void adapt_library_calls(Adapter *a)
{
    a->function->body = adapted(a, a->function->body);
}

/* errno */

static const Node *find_read(const Node *node, const Symbol *error)
{
    if (!node || (node->kind == N_SYMBOL && node->symbol == error))
        return node;

    bool only_sets = is_assignment(node) && is_unary(TARGET(node), OP_DEREFERENCE) &&
                     is_unary(OPERAND(TARGET(node)), OP_ADDRESS);
    for (int i = only_sets; i < node->kids.count; i++) {
        const Node *read = find_read(KID(node, i), error);
        if (read)
            return read;
    }
    return NULL;
}

static bool may_set_errno(const Node *node)
{
    int flags = node->kind == N_BUILTIN && node->library ? node->library->flags : 0;
    return flags & LIB_FAMILY && !(flags & LIB_NEVER_FAILS);
}

void check_errno(const Adapter *a, Symbol *function)
{
    Symbols reached = reachable_from(function);
    const Node *read = NULL, *math = NULL;

    EACH(symbol, reached) {
        read = read ? read : find_read(symbol->body, a->error);
        math = math ? math : find_node(symbol->body, may_set_errno);
    }
    if (!read || !math)
        return;
    diag_error(a->diag, read->loc,
               "'errno' is read here, and only the C library's own '%s' would set it; add 'targets "
               "= (cpu)' to call that",
               math->text);
    diag_note(a->diag, math->loc, "'%s' reaches this call of it", function->name);
}
