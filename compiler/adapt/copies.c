/* Copies all that some functions reach, so that it can be rewritten, and then drops the copies that
 * turned out not to be needed. */
#include "adapt/adapter.h"
#include "analysis/uses.h"

Symbol *new_global(const char *name, const Type *type, Loc loc)
{
    Symbol *symbol = NEW(Symbol);

    *symbol =
        (Symbol){.kind = SYM_GLOBAL, .name = name, .type = type, .loc = loc, .is_defined = true};
    return symbol;
}

/* A table that holds no pointers can name nothing that changes. */
static bool is_copied(const Symbol *symbol)
{
    if (!symbol->body || is_mutable(symbol) || symbol->treatment == AS_FROZEN)
        return false;
    return symbol->kind == SYM_FUNCTION || holds(symbol->type, is_pointer);
}

typedef struct Redirection {
    Adapter *adapter;
    Symbol *user;
} Redirection;

static void refer_to_copy(Node *node, void *redirection)
{
    const Redirection *r = redirection;
    Adapter *a = r->adapter;

    if (node->kind != N_SYMBOL || node->symbol->kind == SYM_LOCAL)
        return;
    Symbol *stand_in = a->is_portable ? stand_in_for(a->program, node->symbol) : NULL;
    if (stand_in)
        map_add(&a->changed, r->user);
    node->symbol = own_copy(a, stand_in ? stand_in : node->symbol);
}

Symbol *own_copy(Adapter *a, Symbol *symbol)
{
    Symbol *copy = is_copied(symbol) ? map_at(&a->copies, symbol) : symbol;

    if (copy)
        return copy;
    copy = copy_definition(symbol);
    copy->hooks = (Strings){0};
    map_set(&a->copies, symbol, copy);
    map_set(&a->originals, copy, symbol);
    walk(copy->body, refer_to_copy, &(Redirection){a, copy});
    return copy;
}

static void refer_to_survivor(Node *node, void *dropped)
{
    if (node->kind == N_SYMBOL && map_at(dropped, node->symbol))
        node->symbol = map_at(dropped, node->symbol);
}

Symbols keep_changed(Adapter *a, Symbols roots)
{
    Symbols all = reachable(roots), kept = {0};
    Map needed = reaching(all, a->changed), dropped = {0};

    EACH(symbol, all)
        if (!map_at(&needed, symbol))
            map_set(&dropped, symbol, map_at(&a->originals, symbol));
    EACH(symbol, all) {
        if (!map_at(&needed, symbol) || !map_at(&a->originals, symbol))
            continue;
        symbol->is_altered = true;
        walk(symbol->body, refer_to_survivor, &dropped);
        PUSH(a->program->symbols, symbol);
    }
    EACH(root, roots)
        PUSH(kept, map_at(&dropped, root) ? map_at(&dropped, root) : root);
    return kept;
}
