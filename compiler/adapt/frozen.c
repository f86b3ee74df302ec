/* The state that UF_INIT functions reach. The ufuncs get their own copy of it, which no other code
 * can name. Once those functions have run it is as good as constant, since stores.c turns each
 * later write into a fault. */
#include "adapt/adapter.h"
#include "analysis/uses.h"

static bool is_state(const Symbol *symbol)
{
    return symbol->is_defined && is_mutable(symbol);
}

/* Whether a function reaches state that is among `known`; or, for false, that is not. */
static bool reaches_state(Symbol *function, Symbols known, bool is_known)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        if (is_state(symbol) && has_symbol(known, symbol) == is_known)
            return true;
    return false;
}

/* One that was read under several bindings of uf_t runs again only for state of its own. */
static void add_initialiser(Symbols *all, Symbol *function)
{
    bool is_repeat = false;

    EACH(other, *all)
        is_repeat |= same_loc(other->loc, function->loc);
    if (!is_repeat || reaches_state(function, reachable(*all), false))
        PUSH(*all, function);
}

/* The constructors that work on the same state run first, as they would in a program. */
static Symbols with_constructors(const Program *program)
{
    Symbols all = {0}, used = program->initialisers;

    for (int known = -1; known < all.count;) {
        Symbols reached = reachable(used);
        known = all.count;
        EACH(symbol, program->symbols) {
            if (!strstr(join(symbol->hooks, " "), "constructor") || symbol->params.count > 0 ||
                !reaches_state(symbol, reached, true))
                continue;
            symbol->hooks = (Strings){0};
            add_initialiser(&all, symbol);
            PUSH(used, symbol);
        }
    }
    EACH(function, program->initialisers)
        add_initialiser(&all, function);
    return all;
}

static Symbol *caller_of(Symbols functions)
{
    Symbol *start = void_function("start", functions.items[0]->loc);

    start->body = make_leaf(N_BLOCK, NULL, start->loc);
    EACH(function, functions)
        PUSH(start->body->kids, make_call(function, (Nodes){0}, function->loc));
    return start;
}

void freeze_state(Program *program)
{
    if (program->initialisers.count == 0)
        return;
    program->initialisers = with_constructors(program);
    program->start = caller_of(program->initialisers);

    Symbols reached = reachable_from(program->start);
    bool has_pointers = false;
    EACH(symbol, reached) {
        if (!is_state(symbol))
            continue;
        symbol->treatment = AS_FROZEN;
        symbol->link_name = NULL;
        symbol->is_thread_local = false;
        if (!never_changes(symbol)) {
            PUSH(program->frozen, symbol);
            has_pointers |= holds(symbol->type, is_pointer);
        }
    }
    if (has_pointers)
        keep_allocations(program);
}
