/* A local that can be written through a pointer moves to the scratch, where the whole team sees it.
 *
 *     double work[4];           double (*work)[4] = <room in the scratch>;
 *     fill(work);         =>    fill(*work);
 */
#include "gpu/teamwork.h"
#include "lower/lower.h"

typedef struct Mover {
    const Builder *builder;
    Map homes; /* a local that has moved -> the pointer to it */
    Symbols moved;
    Nodes first; /* the statements that the function is to start with */
} Mover;

static Node *home_of(const Mover *m, const Symbol *local)
{
    Symbol *pointer = map_at(&m->homes, local);
    return pointer ? make_unary(OP_DEREFERENCE, local->type, refer_to(pointer)) : NULL;
}

static void give_home(Mover *m, Symbol *local)
{
    Symbol *pointer = make_local(local->name, pointer_to(local->type), local->loc);

    pointer->align = local->align;
    map_set(&m->homes, local, pointer);
    PUSH(m->moved, local);
    PUSH(m->first, make_declaration(pointer, make_node(N_STORAGE, pointer->type, local->loc,
                                                       make_number(&long_type, 1, local->loc))));
}

static void find_homes(Mover *m, Node *node, Symbols exposed)
{
    if (!node || node->type || can_share(m->builder, node, &(Partition){0}))
        return;
    if (node->kind == N_DECLARE && has_symbol(exposed, node->symbol) &&
        (!INITIALISER(node) || node->symbol->own.bits == 0 || !never_changes(node->symbol)))
        give_home(m, node->symbol);
    EACH(kid, node->kids)
        find_homes(m, kid, exposed);
}

static void move_home(Node *node, void *mover);

/* An array that is reduced whole becomes a section, of what a pointer leads to. */
static void move_sections(Mover *m, Node *loop)
{
    Marking *marking = NEW(Marking);

    *marking = *loop->marking;
    marking->reductions = (__typeof__(marking->reductions)){0};
    EACH(reduction, loop->marking->reductions) {
        Node *bytes = copy_tree(reduction.bytes);
        walk(bytes, move_home, m);
        EACH(local, m->moved)
            if (!bytes && local->type->kind == TY_ARRAY && equal(local->name, reduction.name) &&
                mentions(loop, local))
                bytes = make_number(&long_type, local->type->size, loop->loc);
        PUSH(marking->reductions, {reduction.op, reduction.name, bytes});
    }
    loop->marking = marking;
}

static void move_home(Node *node, void *mover)
{
    Node *home =
        node->kind == N_SYMBOL || node->kind == N_DECLARE ? home_of(mover, node->symbol) : NULL;

    if (is_marked(node))
        move_sections(mover, node);
    if (home && node->kind == N_SYMBOL)
        *node = *home;
    else if (home)
        *node = *(INITIALISER(node) ? initialise_later(home, INITIALISER(node))
                                    : make_leaf(N_BLOCK, NULL, node->loc));
}

/* False if there was nothing to move. */
static bool move_some(const Builder *b)
{
    Node *body = b->function->body;
    Symbols exposed = exposed_in(body);
    Mover m = {.builder = b};

    EACH(param, b->function->params) {
        if (has_symbol(exposed, param) && !never_changes(param)) {
            give_home(&m, param);
            PUSH(m.first, make_assignment(home_of(&m, param), refer_to(param)));
        }
    }
    find_homes(&m, body, exposed);
    walk(body, move_home, &m);
    EACH(statement, body->kids)
        PUSH(m.first, statement);
    body->kids = m.first;
    return m.moved.count > 0;
}

/* Moving a local can stop a loop from being shared, and then the loop's own must move too. */
void move_locals(const Builder *b)
{
    while (move_some(b))
        continue;
}
