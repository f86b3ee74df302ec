/* Makes every `goto` one that leaves a region: it goes forwards, to the end of a block that it is
 * in. There are three steps. The first two repeat until neither finds anything.
 *
 * A jump into a statement       goto in;                   entering = holds = 1; goto before;
 * stops before it, and is       ...                        ... holds = c;
 * let in by a flag.             if (c) {            =>     before: if (holds) {
 *                                   a; in: b;                  if (entering) goto in;
 *                               }                              a; in: entering = 0; b;
 *                                                          }
 *
 * A jump backwards becomes      again: a;                  for (;;) {
 * a loop.                       if (c) goto again;  =>         a; if (c) goto next;
 *                                                              goto after; next:
 *                                                          } after:
 *
 * Each label then ends a region, which starts at the first statement that jumps to it. */
#include "normal/normaliser.h"

static bool is_jump_to(const Node *node, const char *label)
{
    return node->kind == N_GOTO && node->text == label;
}

static bool jumps_to(const Node *node, const char *label)
{
    if (!node || node->type)
        return false;
    EACH(kid, node->kids)
        if (jumps_to(kid, label))
            return true;
    return is_jump_to(node, label);
}

static void redirect(Node *node, const char *from, const char *to)
{
    if (!node || node->type)
        return;
    if (is_jump_to(node, from))
        node->text = to;
    EACH(kid, node->kids)
        redirect(kid, from, to);
}

static void insert(Node *block, int at, Node *statement)
{
    PUSH(block->kids, statement);
    memmove(block->kids.items + at + 1, block->kids.items + at,
            (size_t)(block->kids.count - 1 - at) * sizeof *block->kids.items);
    KID(block, at) = statement;
}

static void insert_before(Node *block, const Node *next, Node *statement)
{
    int position = 0;

    while (KID(block, position) != next)
        position++;
    insert(block, position, statement);
}

/* Takes statements `first` up to `end` out of a block, into one of their own. */
static Node *take_out(Node *block, int first, int end)
{
    Node *taken = make_leaf(N_BLOCK, NULL, KID(block, first)->loc);

    for (int i = first; i < end; i++)
        PUSH(taken->kids, KID(block, i));
    memmove(block->kids.items + first, block->kids.items + end,
            (size_t)(block->kids.count - end) * sizeof *block->kids.items);
    block->kids.count -= end - first;
    return taken;
}

/* Where a statement is. */
typedef struct Spot {
    Node *block;
    int position;
    const struct Spot *outer; /* that of the `if` or the loop that the block belongs to */
} Spot;

typedef struct Survey {
    Map labels; /* a label -> its Spot */
    LIST(Spot *) jumps;
} Survey;

static void survey(Survey *s, Node *block, const Spot *outer)
{
    EACH(statement, block->kids) {
        if (statement->type)
            continue;
        Spot *spot = NEW(Spot);
        *spot = (Spot){block, statement_at, outer};
        if (statement->kind == N_LABEL)
            map_set(&s->labels, statement->text, spot);
        if (statement->kind == N_GOTO)
            PUSH(s->jumps, spot);
        EACH(kid, statement->kids)
            if (kid && kid->kind == N_BLOCK)
                survey(s, kid, spot);
    }
}

static Node *at(const Spot *spot)
{
    return KID(spot->block, spot->position);
}

/* The spot of the statement of `block` that holds this one, or NULL. */
static const Spot *within(const Spot *spot, const Node *block)
{
    while (spot && spot->block != block)
        spot = spot->outer;
    return spot;
}

static Node *set_flag(const Node *flag, bool value)
{
    return make_assignment(copy_tree(flag), make_number(&bool_type, value, flag->loc));
}

/* Lets a jump in through the outermost statement that holds its label, but not the jump. All the
 * others that go to that label from outside it come the same way. */
static void let_in(Normaliser *n, const Survey *s, const Spot *jump, const Spot *label)
{
    const Spot *inside = label;

    while (!within(jump, inside->outer->block))
        inside = inside->outer;
    Node *entered = at(inside->outer), *around = inside->outer->block;
    const char *name = at(label)->text, *before = new_label(n, "before_entry");
    Loc loc = at(jump)->loc;
    Node *flag = refer_to(new_local(n, "entering", &bool_type, loc));
    /* The jumps pass over a condition, which may not be safe to evaluate. */
    Node *holds = entered->kind == N_IF ? refer_to(new_local(n, "holds", &bool_type, loc)) : NULL;

    /* From the last to the first, so that the spots of those still to come stay true. */
    for (int i = s->jumps.count - 1; i >= 0; i--) {
        const Spot *from = s->jumps.items[i];
        if (!is_jump_to(at(from), name) || within(from, inside->block))
            continue;
        at(from)->text = before;
        insert(from->block, from->position, set_flag(flag, true));
        if (holds)
            insert(from->block, from->position, set_flag(holds, inside->block == THEN(entered)));
    }
    insert(label->block, label->position + 1, set_flag(flag, false));
    insert(inside->block, 0, make_guarded(copy_tree(flag), make_goto(name, loc)));
    if (holds) {
        insert_before(around, entered,
                      make_assignment(copy_tree(holds), convert(CONDITION(entered), &bool_type)));
        CONDITION(entered) = holds;
    }
    insert_before(around, entered, make_label(before, loc));
    insert(n->block, 0, set_flag(flag, false));
}

/* The loop takes in every statement that jumps back into it. */
static void make_loop(Normaliser *n, const Survey *s, const Spot *label)
{
    Node *block = label->block, *start = at(label);
    int last = label->position;

    for (int before = -1; before < last;) {
        before = last;
        EACH(jump, s->jumps) {
            const Spot *from = within(jump, block);
            const Spot *to = within(map_at(&s->labels, at(jump)->text), block);
            if (from && to && to->position >= label->position && to->position <= last &&
                from->position > last)
                last = from->position;
        }
    }
    const char *next = new_label(n, "next_turn"), *after = new_label(n, "after_loop");
    Node *body = take_out(block, label->position + 1, last + 1);

    redirect(body, start->text, next);
    PUSH(body->kids, make_goto(after, start->loc));
    PUSH(body->kids, make_label(next, start->loc));
    insert(block, label->position + 1, make_node(N_LOOP, NULL, start->loc, NULL, NULL, NULL, body));
    insert(block, label->position + 2, make_label(after, start->loc));
}

/* False once every jump goes forwards and outwards. */
static bool mend_a_jump(Normaliser *n)
{
    Survey s = {0};

    survey(&s, n->block, NULL);
    EACH(jump, s.jumps) {
        const Spot *label = map_at(&s.labels, at(jump)->text);
        if (!within(jump, label->block)) {
            let_in(n, &s, jump, label);
            return true;
        }
    }
    EACH(jump, s.jumps) {
        const Spot *label = map_at(&s.labels, at(jump)->text);
        if (within(jump, label->block)->position > label->position) {
            make_loop(n, &s, label);
            return true;
        }
    }
    return false;
}

/* Regions */

static bool ends_with_jump(const Node *block)
{
    return block->kids.count > 0 && KID(block, block->kids.count - 1)->kind == N_GOTO;
}

/* Drops the jumps to `label` that only go where control would anyway. */
static void drop_last_jumps(Node *block, const char *label)
{
    Node *last = block->kids.count > 0 ? KID(block, block->kids.count - 1) : NULL;

    if (!last)
        return;
    if (is_jump_to(last, label)) {
        block->kids.count--;
        drop_last_jumps(block, label);
    } else if (last->kind == N_IF) {
        drop_last_jumps(THEN(last), label);
        drop_last_jumps(ELSE(last), label);
    } else if (last->kind == N_REGION) {
        drop_last_jumps(BODY(last), label);
    }
}

/* Ends a region at the end of `block`, if anything in that jumps to the label. */
static void end_region(Node *block, const Node *label)
{
    int first = 0;

    drop_last_jumps(block, label->text);
    while (first < block->kids.count && !jumps_to(KID(block, first), label->text))
        first++;
    if (first == block->kids.count)
        return;
    Node *body = take_out(block, first, block->kids.count);
    PUSH(block->kids, with_text(make_node(N_REGION, NULL, label->loc, body), label->text));
}

/* Also drops what follows a jump, and the loop of a `do ... while (0)`. */
static void make_regions(Node *block)
{
    Nodes statements = block->kids;

    block->kids = (Nodes){0};
    EACH(statement, statements) {
        if (statement->kind == N_LABEL) {
            end_region(block, statement);
            continue;
        }
        if (ends_with_jump(block))
            continue;
        EACH(kid, statement->kids)
            if (kid && kid->kind == N_BLOCK)
                make_regions(kid);
        if (statement->kind != N_LOOP || !ends_with_jump(BODY(statement))) {
            PUSH(block->kids, statement);
            continue;
        }
        EACH(once, BODY(statement)->kids)
            PUSH(block->kids, once);
    }
}

void structure_jumps(Normaliser *n)
{
    while (mend_a_jump(n))
        ;
    make_regions(n->block);
}
