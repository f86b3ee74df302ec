/* Generated code has its own copy of each definition, but mutable state must exist only once.
 *
 * So an external mutable object, and an external function that reaches a static one, is defined
 * weakly under its real name. If the program links the user's file too, its definitions replace
 * ours. If not, ours are the real ones, and we add the file's other functions on that state. */
#include "passes/passes.h"

typedef struct Spread {
    Symbol *user;
    int mark;
    bool changed;
} Spread;

static void spread_mark(Node *node, void *context)
{
    Spread *spread = context;

    if (node->kind != N_SYMBOL || node->symbol->mark != spread->mark)
        return;
    spread->changed |= spread->user->mark != spread->mark;
    spread->user->mark = spread->mark;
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

/* Marks the definitions that reach one that `matches`. Returns the mark. */
static int mark_reaching(const Program *program, bool (*matches)(const Symbol *))
{
    Symbols order = reachable(program->symbols);
    Spread spread = {.mark = fresh_mark()};

    EACH(symbol, order)
        symbol->mark = matches(symbol) ? spread.mark : 0;
    /* Callees come first, so only recursion takes further rounds. */
    do {
        spread.changed = false;
        EACH(symbol, order) {
            spread.user = symbol;
            walk(symbol->body, spread_mark, &spread);
        }
    } while (spread.changed);
    return spread.mark;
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
    int seen = fresh_mark();

    EACH(symbol, reached)
        if (is_private_state(symbol))
            PUSH(used, symbol);
    EACH(symbol, used) {
        EACH(user, symbol->users) {
            if (user->mark != seen)
                PUSH(*(user->link_name ? &users : &used), user);
            user->mark = seen;
        }
    }
    int unfit = users.count > 0 ? mark_reaching(program, is_unfit) : 0;
    EACH(user, users)
        if (user->mark != unfit && can_share(user) && user->hooks.count == 0)
            PUSH(program->exports, user);
}

void share_state(Program *program, Diag *diag)
{
    Map shared = {0};

    find_exports(program);
    Symbols constructors = find_constructors(program, diag);
    Symbols reached = reachable(roots_of(program));
    int stateful = mark_reaching(program, is_private_state);
    EACH(symbol, reached) {
        bool is_public_state = is_mutable(symbol) && symbol->link_name;
        if (is_public_state &&
            (!symbol->is_original || (symbol->is_defined && map_get(&shared, symbol->link_name))))
            diag_error(diag, symbol->loc,
                       "'%s' is one object in the program, so it cannot depend on uf_t",
                       symbol->name);
        if (!is_public_state && !(can_share(symbol) && symbol->mark == stateful))
            continue;
        symbol->is_shared = symbol->is_defined && !map_get(&shared, symbol->link_name);
        map_put(&shared, symbol->link_name, symbol);
    }
    start_constructors(program, constructors);
}
