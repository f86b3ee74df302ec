#include "loops/outline.h"

#include "analysis/variables.h"

Outline begin_outline(const char *name, Loc loc)
{
    Symbol *function = void_function(name, loc);

    return (Outline){function, make_node(N_CALL, &void_type, loc, refer_to(function))};
}

Node *pass_in(Outline *outline, const char *name, Node *argument)
{
    Symbol *param = make_local(name, unqualified(argument->type), argument->loc);

    PUSH(outline->function->params, param);
    PUSH(outline->call->kids, argument);
    return refer_to(param);
}

typedef struct Finder {
    Outline *outline;
    Symbols own; /* the variables that the body declares */
    Symbols exposed;
    Map passed; /* any other -> what stands for it */
} Finder;

static void pass_variable(Node *node, void *finder)
{
    Finder *f = finder;
    Symbol *outer = node->kind == N_SYMBOL ? node->symbol : NULL;

    if (!outer || outer->kind != SYM_LOCAL || outer->is_given || has_symbol(f->own, outer) ||
        has_symbol(f->outline->function->params, outer))
        return;
    if (!map_at(&f->passed, outer)) {
        bool by_value = fits_a_variable(outer->type) && !has_symbol(f->exposed, outer);
        Node *variable = refer_to(outer);
        map_set(&f->passed, outer,
                by_value ? pass_in(f->outline, outer->name, variable)
                         : make_pointee(pass_in(f->outline, outer->name, make_address(variable))));
    }
    *node = *copy_tree(map_at(&f->passed, outer));
}

void finish_outline(Outline *outline, Node *body)
{
    walk(body, pass_variable,
         &(Finder){.outline = outline, .own = declared_in(body), .exposed = exposed_in(body)});
    outline->function->body = body;
}
