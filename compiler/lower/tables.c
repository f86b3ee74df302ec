/* On a GPU, a table's initialiser can hold the address of an earlier table only. So where tables
 * point at themselves or at each other, those pointers start as null and threads fill them in.
 *
 *     static const Ring a = {&b}, b = {&a};    =>    static Ring b = {0};
 *                                                    static const Ring a = {&b};
 *                                                    before any use: if (!b.next) b.next = &a;
 */
#include "lower/lower.h"

typedef struct Linker {
    Links *links;
    Map defined; /* the tables so far, in the order in which they are printed */
    bool looks_ahead;
} Linker;

static void note_later_table(Node *node, void *context)
{
    Linker *linker = context;

    linker->looks_ahead |= node->kind == N_SYMBOL && node->symbol->kind == SYM_GLOBAL &&
                           !map_at(&linker->defined, node->symbol);
}

static bool looks_ahead(Linker *linker, Node *initialiser)
{
    linker->looks_ahead = false;
    walk(initialiser, note_later_table, linker);
    return linker->looks_ahead;
}

static Node *part_of(Node *object, int position)
{
    const Type *type = object->type;

    if (type->kind == TY_ARRAY)
        return make_node(N_INDEX, type->base, object->loc, object,
                         make_number(&int_type, position, object->loc));
    return make_member(object, &type->record->fields.items[position]);
}

/* Returns `initialiser` without the pointers that look ahead. Each becomes a statement instead. */
static Node *detach(Linker *linker, Node *object, Node *initialiser)
{
    if (!looks_ahead(linker, initialiser))
        return initialiser;
    Loc loc = initialiser->loc;
    if (initialiser->kind != N_INIT) {
        PUSH(linker->links->statements,
             make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, object),
                       make_assignment(object, initialiser), NULL));
        return NULL;
    }
    Node *rest = make_leaf(N_INIT, initialiser->type, loc);
    EACH(item, initialiser->kids)
        PUSH(rest->kids, detach(linker, part_of(object, item_at), item));
    return rest;
}

static void link_table(Linker *linker, Symbol *table)
{
    Node *object = make_reference(table, table->loc);

    object->type = without_const(table->type);
    Node *rest = detach(linker, object, table->body);
    if (rest != table->body)
        map_set(&linker->links->initialisers, table,
                rest ? rest : make_leaf(N_INIT, table->type, table->loc));
}

void link_tables(Program *program)
{
    Linker linker = {.links = &program->links};
    Symbols reached = reachable(program->device_roots);

    /* These get their values from the host. */
    for (int i = 0; i < program->on_device.copied; i++) {
        Symbol *object = program->on_device.objects.items[i];
        map_set(&program->links.initialisers, object, make_leaf(N_INIT, object->type, object->loc));
    }
    EACH(symbol, reached) {
        if (symbol->kind == SYM_GLOBAL && !map_at(&program->links.initialisers, symbol))
            link_table(&linker, symbol);
        map_add(&linker.defined, symbol);
    }
    if (program->links.statements.count == 0)
        return;
    EACH(root, program->device_roots) {
        Symbols own = reachable_from(root);
        EACH(symbol, own)
            if (map_at(&program->links.initialisers, symbol))
                map_add(&program->links.callers, root);
    }
}
