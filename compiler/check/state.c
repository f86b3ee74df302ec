/* Generated code has its own copy of each definition, but mutable state must exist only once.
 *
 * So an external mutable object, and an external function that reaches a static one, is defined
 * weakly under its real name. If the program links the user's file too, its definitions replace
 * ours. If not, ours are the real ones, and we add the file's other functions on that state. */
#include "analysis/uses.h"
#include "check/check.h"

typedef struct Spread {
    Map reaching;
    Symbol *user;
    bool changed;
} Spread;

static void spread_to_user(Node *node, void *context)
{
    Spread *spread = context;

    if (node->kind == N_SYMBOL && map_at(&spread->reaching, node->symbol))
        spread->changed |= map_add(&spread->reaching, spread->user);
}

static bool is_private_state(const Symbol *symbol)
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
    Spread spread = {0};

    EACH(symbol, order)
        if (matches(symbol))
            map_add(&spread.reaching, symbol);
    /* Callees come first, so only recursion takes further rounds. */
    do {
        spread.changed = false;
        EACH(symbol, order) {
            spread.user = symbol;
            walk(symbol->body, spread_to_user, &spread);
        }
    } while (spread.changed);
    return spread.reaching;
}

static bool is_unfit(const Symbol *symbol)
{
    return find_node(symbol->body, is_unsupported) ||
           (!symbol->is_defined && !position_of(symbol->loc).is_system);
}

/* No ufunc needs an export, so it must bring no error and nothing new to link. */
static void find_exports(Program *program)
{
    Symbols reached = reachable(roots_of(program)), used = {0}, users = {0};
    Map seen = {0};

    EACH(symbol, reached)
        if (is_private_state(symbol))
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

void share_state(Program *program, Diag *diag)
{
    Map shared = {0};

    find_exports(program);
    Symbols constructors = find_constructors(program, diag);
    Symbols reached = reachable(roots_of(program));
    Map stateful = find_reaching(program, is_private_state);
    EACH(symbol, reached) {
        bool is_public_state = is_mutable(symbol) && symbol->link_name;
        if (is_public_state &&
            (!symbol->is_original || (symbol->is_defined && map_get(&shared, symbol->link_name))))
            diag_error(diag, symbol->loc,
                       "'%s' is one object in the program, so it cannot depend on uf_t",
                       symbol->name);
        if (!is_public_state && !(can_share(symbol) && map_at(&stateful, symbol)))
            continue;
        symbol->is_shared = symbol->is_defined && !map_get(&shared, symbol->link_name);
        map_put(&shared, symbol->link_name, symbol);
    }
    start_constructors(program, constructors);
}
