/* Generated code has its own copy of each definition, but mutable state must exist only once.
 *
 * So an external mutable object, and an external function that reaches a static one, is defined
 * weakly under its real name. If the program links the user's file too, its definitions replace
 * ours. If not, ours are the real ones, and we add the file's other functions on that state. */
#include "analysis/uses.h"
#include "check/check.h"

static bool is_static_state(const Symbol *symbol)
{
    return is_mutable(symbol) && !symbol->link_name;
}

static bool can_share(const Symbol *function)
{
    return function->kind == SYM_FUNCTION && function->link_name && function->is_original &&
           function->is_defined && !equal(function->name, "main");
}

/* The set of definitions that reach one that `matches`. */
static Map find_reaching(const Program *program, bool (*matches)(const Symbol *))
{
    Symbols order = reachable(program->symbols);
    Map goals = {0};

    EACH(symbol, order)
        if (matches(symbol))
            map_add(&goals, symbol);
    return reaching(order, goals);
}

static bool is_altered(const Symbol *symbol)
{
    return symbol->is_altered;
}

static bool is_unfit(const Symbol *symbol)
{
    return find_node(symbol->body, is_unsupported) || symbol->is_altered ||
           (!symbol->is_defined && !position_of(symbol->loc).is_system);
}

/* No ufunc needs an export, so it must bring no error and nothing new to link. */
static void find_exports(Program *program)
{
    Symbols reached = reachable(roots_of(program)), used = {0}, users = {0};
    Map seen = {0};

    EACH(symbol, reached)
        if (is_static_state(symbol))
            PUSH(used, symbol);
    EACH(symbol, used)
        EACH(user, symbol->users)
            if (map_add(&seen, user))
                PUSH(*(user->link_name ? &users : &used), user);
    Map unfit = users.count > 0 ? find_reaching(program, is_unfit) : (Map){0};
    EACH(user, users)
        if (!map_at(&unfit, user) && can_share(user) && user->hooks.count == 0)
            PUSH(program->exports, user);
}

/* The program's own function would take the place of ours, and it has not been altered. */
static void refuse_to_share(const Program *program, Symbol *function, Diag *diag)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached) {
        if (!is_static_state(symbol))
            continue;
        diag_error(diag, symbol->loc,
                   "'%s' is shared with your program, so the functions on it cannot be changed by "
                   "UF_REPLACE, UF_PRIVATE or UF_INIT; add 'UF_PRIVATE(%s)', or set it up in a "
                   "UF_INIT function",
                   symbol->name, symbol->name);
        EACH(loop, program->loops)
            if (has_symbol(reachable_from(loop->function), function))
                blame(loop, diag, diag->errors - 1);
        return;
    }
}

void share_state(Program *program, Diag *diag)
{
    Map shared = {0};

    find_exports(program);
    Symbols constructors = find_constructors(program, diag);
    Symbols reached = reachable(roots_of(program));
    Map stateful = find_reaching(program, is_static_state);
    Map altered = find_reaching(program, is_altered);
    EACH(symbol, reached) {
        bool is_public_state = is_mutable(symbol) && symbol->link_name;
        if (is_public_state &&
            (!symbol->is_original || (symbol->is_defined && map_get(&shared, symbol->link_name))))
            diag_error(diag, symbol->loc,
                       "'%s' is one object in the program, so it cannot depend on uf_t",
                       symbol->name);
        if (!is_public_state && !(can_share(symbol) && map_at(&stateful, symbol)))
            continue;
        if (symbol->kind == SYM_FUNCTION && map_at(&altered, symbol))
            refuse_to_share(program, symbol, diag);
        symbol->is_shared = symbol->is_defined && !map_get(&shared, symbol->link_name);
        map_put(&shared, symbol->link_name, symbol);
    }
    start_constructors(program, constructors);
}
