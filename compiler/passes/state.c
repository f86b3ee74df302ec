/* Generated code has its own copy of each definition, but mutable state must exist only once.
 *
 * So an external mutable object, and an external function that reaches a static one, is defined
 * weakly under its real name. If the program links the user's file too, its definitions replace
 * ours. If not, ours are the real ones, and we add the file's other functions on that state. */
#include "passes/passes.h"

static Symbols reachable_from(Symbol *symbol)
{
    return reachable((Symbols){&symbol, 1, 1});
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

/* No ufunc needs it, so it must bring no error and nothing new to link. */
static bool can_export(Symbol *function)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        if (find_node(symbol->body, is_unsupported) ||
            (!symbol->is_defined && !position_of(symbol->loc).is_system))
            return false;
    return true;
}

static bool reaches_private_state(Symbol *function)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        if (is_private_state(symbol))
            return true;
    return false;
}

void share_state(Program *program, Diag *diag)
{
    Symbols reached = reachable(roots_of(program));
    bool has_private_state = false;
    Map shared = {0};

    EACH(object, reached) {
        has_private_state |= is_private_state(object);
        EACH(user, object->users)
            if (is_private_state(object) && can_share(user) && can_export(user))
                PUSH(program->exports, user);
    }
    reached = reachable(roots_of(program));
    EACH(symbol, reached) {
        bool is_public_state = is_mutable(symbol) && symbol->link_name;
        if (is_public_state &&
            (!symbol->is_original || (symbol->is_defined && map_get(&shared, symbol->link_name))))
            diag_error(diag, symbol->loc,
                       "'%s' is one object in the program, so it cannot depend on uf_t",
                       symbol->name);
        if (!is_public_state &&
            !(has_private_state && can_share(symbol) && reaches_private_state(symbol)))
            continue;
        symbol->is_shared = symbol->is_defined && !map_get(&shared, symbol->link_name);
        map_put(&shared, symbol->link_name, symbol);
    }
}
