/* The state that UF_INIT functions reach. The ufuncs get their own copy of it, which no other code
 * can name. Once those functions have run it is as good as constant, since stores.c turns each
 * later write into a fault. */
#include "adapt/adapter.h"
#include "analysis/uses.h"

#include <stdlib.h>

static bool is_state(const Symbol *symbol)
{
    return symbol->is_defined && (is_mutable(symbol) || symbol->treatment == AS_PRIVATE);
}

/* State that a function reaches and that is among `known`; or, for false, that is not. */
static const Symbol *state_of(Symbol *function, Symbols known, bool is_known)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        if (is_state(symbol) && !never_changes(symbol) && has_symbol(known, symbol) == is_known)
            return symbol;
    return NULL;
}

/* One that was read under several bindings of uf_t runs again only for state of its own. */
static void add_initialiser(Symbols *all, Symbol *function, Diag *diag)
{
    Symbols twins = {0};

    EACH(other, *all)
        if (same_loc(other->loc, function->loc))
            PUSH(twins, other);
    Symbols known = reachable(twins);
    const Symbol *own = state_of(function, known, false), *shared = state_of(function, known, true);
    if (own && shared)
        diag_error(
            diag, function->loc,
            "'%s' must run for each uf_t to set up '%s', but only once for '%s'; give each a "
            "UF_INIT function of its own",
            function->name, own->name, shared->name);
    if (twins.count == 0 || own)
        PUSH(*all, function);
}

/* 0 for a function that is no constructor. Those with lower numbers run first. */
static long priority_of(const Symbol *function)
{
    enum { LAST = 1 << 16 };

    EACH(hook, function->hooks)
        if (starts_with(hook, "constructor"))
            return strchr(hook, '(') ? strtol(strchr(hook, '(') + 1, NULL, 0) + 1 : LAST + 1;
    return 0;
}

static int by_priority(const void *a, const void *b)
{
    const Symbol *one = *(Symbol *const *)a, *other = *(Symbol *const *)b;
    int by_file = strcmp(one->loc.source->path, other->loc.source->path);

    if (priority_of(one) != priority_of(other))
        return priority_of(one) < priority_of(other) ? -1 : 1;
    return by_file ? by_file : one->loc.offset - other->loc.offset;
}

/* The constructors that work on the same state run first, as they would in a program. */
static Symbols with_constructors(const Program *program, Diag *diag)
{
    Symbols constructors = {0}, used = {0}, all = {0};

    EACH(function, program->initialisers)
        PUSH(used, function);
    for (int known = -1; known < constructors.count;) {
        Symbols reached = reachable(used);
        known = constructors.count;
        EACH(symbol, program->symbols) {
            if (!priority_of(symbol) || symbol->params.count > 0 ||
                has_symbol(constructors, symbol) || !state_of(symbol, reached, true))
                continue;
            PUSH(constructors, symbol);
            PUSH(used, symbol);
        }
    }
    if (constructors.count > 0)
        qsort(constructors.items, (size_t)constructors.count, sizeof(Symbol *), by_priority);
    EACH(function, constructors) {
        function->hooks = (Strings){0};
        add_initialiser(&all, function, diag);
    }
    EACH(function, program->initialisers)
        add_initialiser(&all, function, diag);
    return all;
}

static void refuse_other_constructors(const Program *program, Diag *diag)
{
    EACH(symbol, program->symbols) {
        Symbols reached = priority_of(symbol) ? reachable_from(symbol) : (Symbols){0};
        EACH(variable, reached)
            if (variable->treatment == AS_PRIVATE)
                diag_error(diag, symbol->loc,
                           "the constructor '%s' works on '%s', of which each element has its own; "
                           "mark it UF_INIT(), so that they start from what it leaves",
                           symbol->name, variable->name);
    }
}

static Symbol *caller_of(Symbols functions)
{
    Symbol *start = void_function("start", functions.items[0]->loc);

    start->body = make_leaf(N_BLOCK, NULL, start->loc);
    EACH(function, functions)
        PUSH(start->body->kids, make_call(function, (Nodes){0}, function->loc));
    return start;
}

static void refer_to_first_value(Node *node, void *adapter)
{
    Adapter *a = adapter;

    if (!names_private(node))
        return;
    node->symbol = node->symbol->body->symbol;
    map_add(&a->changed, a->function);
}

/* UF_INIT works on a frozen twin of a private variable, from which each element's then starts. */
static Symbol *frozen_twin(Symbol *variable)
{
    Symbol *twin = NEW(Symbol);

    *twin = *variable;
    variable->body = refer_to(twin);
    return twin;
}

/* A pointer that was frozen would lead to the twin, and not to the element's own. */
static void check_twins(Symbols reached, Diag *diag)
{
    EACH(symbol, reached) {
        const Node *named =
            symbol->kind == SYM_GLOBAL ? find_node(symbol->body, names_private) : NULL;
        const Symbol *variable = named ? named->symbol : symbol;
        if (named ||
            (symbol->treatment == AS_PRIVATE && symbol->own.bits & (USE_ESCAPE | USE_LOST)))
            diag_error(
                diag, variable->loc,
                "UF_INIT may leave a pointer to '%s', which could not lead to each element's own",
                variable->name);
    }
}

static bool holds_pointer(const Symbol *symbol)
{
    return is_state(symbol) && !never_changes(symbol) && holds(symbol->type, is_pointer);
}

/* Gives UF_INIT its own copies of the functions that must differ for it. */
static void adapt_start(Program *program, bool lists_memory)
{
    Adapter a = {.program = program};
    Symbols roots = {0};

    if (lists_memory) {
        a.heap = new_global("kept", pointer_to(&void_type), program->start->loc);
        a.heap->treatment = AS_FROZEN;
    }
    PUSH(roots, own_copy(&a, program->start));
    Symbols all = reachable(roots);
    EACH(symbol, all) {
        a.function = symbol;
        if (symbol->kind != SYM_FUNCTION || !map_at(&a.originals, symbol))
            continue;
        walk(symbol->body, refer_to_first_value, &a);
        if (lists_memory)
            adapt_library_calls(&a);
    }
    program->start = keep_changed(&a, roots).items[0];
    program->kept = has_symbol(reachable_from(program->start), a.heap) ? a.heap : NULL;
}

void freeze_state(Program *program, Diag *diag)
{
    bool has_pointers = false;

    program->initialisers = with_constructors(program, diag);
    refuse_other_constructors(program, diag);
    if (program->initialisers.count == 0)
        return;
    program->start = caller_of(program->initialisers);

    Symbols reached = reachable_from(program->start);
    EACH(symbol, reached)
        has_pointers |= holds_pointer(symbol);
    if (has_pointers)
        check_twins(reached, diag);
    EACH(symbol, reached) {
        if (!is_state(symbol))
            continue;
        if (symbol->treatment == AS_PRIVATE)
            PUSH(program->symbols, symbol = frozen_twin(symbol));
        symbol->treatment = AS_FROZEN;
        symbol->link_name = NULL;
        symbol->is_thread_local = false;
        if (!never_changes(symbol))
            PUSH(program->frozen, symbol);
    }
    adapt_start(program, has_pointers);
}
