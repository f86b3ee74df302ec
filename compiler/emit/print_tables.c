/* Prints objects of static duration, and the function that lower/tables.c makes to link them. */
#include "emit/printer.h"

void print_table(Printer *p, Symbol *table)
{
    const Node *unlinked = map_at(&p->links.initialisers, table);
    const Node *initialiser = unlinked ? unlinked : table->body;

    if (unlinked && unlinked->kids.count == 0)
        initialiser = NULL;
    print_declaration(p, table, unlinked ? without_const(table->type) : table->type);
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
    Node block = {.kind = N_BLOCK, .kids = p->links.statements};

    if (p->links.statements.count == 0)
        return;
    put(&p->out,
        "/* The pointers that a GPU's initialisers cannot hold. All threads store the same. */\n"
        "UF_FUNCTION void uf_link_tables(void)\n");
    print_block(p, &block);
    put(&p->out, "\n\n");
}
