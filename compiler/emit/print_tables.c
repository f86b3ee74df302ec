/* Prints objects of static duration.
 *
 * On a GPU, a table's initialiser can hold the address of an earlier table only. So where tables
 * point at themselves or at each other, those pointers start as null and threads fill them in. */
#include "emit/printer.h"

typedef struct Linker {
    Printer *printer;

    bool looks_ahead;
} Linker;

static void note_later_table(Node *node, void *context)
{
    Linker *linker = context;

    linker->looks_ahead |= node->kind == N_SYMBOL && node->symbol->kind == SYM_GLOBAL &&
                           !map_at(&linker->printer->declared, node->symbol);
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
    const Field *field = &type->record->fields.items[position];
    Node *member = make_node(N_MEMBER, field->type, object->loc, object);
    member->field = field;
    return member;
}

/* Returns `initialiser` without the pointers that look ahead. Each becomes a statement instead. */
static Node *detach(Linker *linker, Node *object, Node *initialiser)
{
    if (!looks_ahead(linker, initialiser))
        return initialiser;
    Loc loc = initialiser->loc;
    if (initialiser->kind != N_INIT) {
        PUSH(linker->printer->links,
             make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, object),
                       make_assignment(object, initialiser), NULL));
        return NULL;
    }
    Node *rest = make_leaf(N_INIT, initialiser->type, loc);
    EACH(item, initialiser->kids)
        PUSH(rest->kids, detach(linker, part_of(object, item_at), item));
    return rest;
}

void print_table(Printer *p, Symbol *table)
{
    Node *object = make_reference(table, table->loc);

    object->type = without_const(table->type);
    Node *initialiser =
        p->is_device ? detach(&(Linker){p, false}, object, table->body) : table->body;
    if (initialiser != table->body)
        map_add(&p->is_linked, table);
    print_declaration(p, table, initialiser != table->body ? object->type : table->type);
    if (table->align)
        putf(&p->out, " UF_ALIGNED(%d)", table->align);
    put(&p->out, initialiser ? " = " : format(" = %s", zero_initialiser(table->type)));
    p->is_static = true;
    if (initialiser)
        print_initialiser(p, initialiser);
    p->is_static = false;
    put(&p->out, ";");
}

void print_links(Printer *p)
{
    Node block = {.kind = N_BLOCK, .kids = p->links};

    if (p->links.count == 0)
        return;
    put(&p->out,
        "/* The pointers that a GPU's initialisers cannot hold. All threads store the same. */\n"
        "UF_FUNCTION void uf_link_tables(void)\n");
    print_block(p, &block);
    put(&p->out, "\n\n");
}

bool needs_links(const Printer *p, Symbol *function)
{
    Symbols reached = p->links.count > 0 ? reachable_from(function) : (Symbols){0};

    EACH(symbol, reached)
        if (symbol->kind == SYM_GLOBAL && map_at(&p->is_linked, symbol))
            return true;
    return false;
}
