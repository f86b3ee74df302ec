/* Sets of symbols, what they reach, and copies of functions. */
#include "tree/node.h"

bool has_symbol(Symbols symbols, const Symbol *symbol)
{
    EACH(other, symbols)
        if (other == symbol)
            return true;
    return false;
}

void add_symbol(Symbols *symbols, Symbol *symbol)
{
    if (symbol && !has_symbol(*symbols, symbol))
        PUSH(*symbols, symbol);
}

typedef struct Search {
    Symbols found;
    Map seen;
} Search;

static void reach(Symbol *symbol, Search *search);

static void reach_from(Node *node, void *search)
{
    if (node->kind == N_SYMBOL && node->symbol->kind != SYM_LOCAL)
        reach(node->symbol, search);
}

static void reach(Symbol *symbol, Search *search)
{
    if (!map_add(&search->seen, symbol))
        return;
    walk(symbol->body, reach_from, search);
    PUSH(search->found, symbol);
}

Symbols reachable(Symbols roots)
{
    Search search = {0};

    EACH(root, roots)
        reach(root, &search);
    return search.found;
}

Symbols reachable_from(Symbol *root)
{
    return reachable((Symbols){&root, 1, 1});
}

Symbol *function_like(const Symbol *function, const char *name)
{
    Symbol *like = NEW(Symbol);

    *like = (Symbol){.kind = SYM_FUNCTION,
                     .name = name,
                     .type = function->type,
                     .loc = function->loc,
                     .is_defined = true};
    return like;
}

Symbol *void_function(const char *name, Loc loc)
{
    static const Type type = {.kind = TY_FUNCTION, .size = 1, .base = &void_type};

    return function_like(&(Symbol){.type = &type, .loc = loc}, name);
}

Symbol *new_parameter(Symbol *function, const char *name, const Type *type)
{
    Symbol *param = make_local(name, type, function->loc);

    PUSH(function->params, param);
    return param;
}

Symbols locals_of(const Symbol *normal)
{
    Symbols locals = {0};

    EACH(param, normal->params)
        PUSH(locals, param);
    EACH(statement, normal->body->kids)
        if (statement->kind == N_DECLARE)
            PUSH(locals, statement->symbol);
    return locals;
}

Symbol *clone_function(const Symbol *function, const char *name, Symbols first)
{
    Symbol *clone = function_like(function, name);

    clone->body = copy_tree(function->body);
    clone->params = first;
    EACH(param, function->params)
        PUSH(clone->params, param);
    return clone;
}
