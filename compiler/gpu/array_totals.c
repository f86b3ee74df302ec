/* A marked loop that reduces an array. Sums of integers are the same in any order, so threads add
 * them atomically, to a copy that their thread block has in shared memory.
 *
 *     for (i = 0; i < n; i++)            own = uf_open_counts(team, counts, ...);
 *         counts[x[i]]++;          =>    for (i = place; i < n; i += places)
 *                                            { each = 0; each++; uf_count(&own[x[i]], &each); }
 *                                        uf_close_counts(team, counts, own, ...);
 *
 * For any other reduction each thread gets a copy, and those are folded in pairs. There may be room
 * for only some threads to have one, and then the rest sit the loop out. */
#include "gpu/teamwork.h"

#include "analysis/reductions.h"
#include "loops/parts.h"
#include "lower/lower.h"

typedef struct Totals {
    ReducedArray reduced;
    Symbol *bytes;
    Symbol *own; /* the pointer that takes the array's place in the loop */
} Totals;

static Node *number(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Node *combine(Op op, Node *left, Node *right)
{
    return make_binary(op, &long_type, convert(left, &long_type), convert(right, &long_type));
}

static const Type *number_type(const Totals *t)
{
    return unqualified(t->reduced.each.variable->type);
}

static bool is_counted(const Totals *t)
{
    return equal(t->reduced.each.op, "+") && number_type(t)->kind == TY_INT &&
           (number_type(t)->size == 4 || number_type(t)->size == 8);
}

static Node *start_of(const Totals *t, const Type *pointee)
{
    Symbol *array = t->reduced.array;

    return convert(is_pointer(array->type) ? refer_to(array) : make_address(refer_to(array)),
                   pointer_to(pointee));
}

/* The body */

static void use_own(Node *node, void *totals)
{
    const Totals *t = totals;

    if (node->kind == N_SYMBOL && node->symbol == t->reduced.array)
        *node = *(is_pointer(node->type) ? refer_to(t->own) : make_pointee(refer_to(t->own)));
}

static Symbol *declare_own(Totals *t, Node *address, Node *block)
{
    const Type *type = unqualified(t->reduced.array->type);

    return t->own = snapshot(t->reduced.array->name,
                             convert(address, is_pointer(type) ? type : pointer_to(type)), block);
}

static void use_each(Node *node, void *totals)
{
    const Totals *t = totals;

    if (array_indexed_by(node) == t->reduced.array && same_type(node->type, number_type(t)))
        *node = *refer_to(t->reduced.each.variable);
}

static void count_atomically(const Totals *t, Node *node)
{
    Symbol *each = t->reduced.each.variable;

    EACH(kid, node->kids)
        if (kid)
            count_atomically(t, kid);
    if (!is_update(node) || array_indexed_by(TARGET(node)) != t->reduced.array)
        return;
    Node *update = copy_tree(node);
    walk(update, use_each, (void *)t);
    Node *count = make_helper(HELP_COUNT, &void_type, node->loc,
                              convert(make_address(TARGET(node)), pointer_to(&void_type)),
                              convert(refer_to(each), &size_type),
                              make_number(&size_type, each->type->size, node->loc));
    *node = *make_node(N_BLOCK_VALUE, node->type, node->loc,
                       make_node(N_BLOCK, NULL, node->loc,
                                 make_declaration(each, make_zero(each->type)), update, count,
                                 refer_to(each)));
}

/* A copy for each thread block */

static Node *counts_call(const Builder *b, Helper helper, const Type *type, const Totals *t,
                         Node *last)
{
    return make_helper(helper, type, t->bytes->loc, refer_to(b->team), start_of(t, &void_type),
                       refer_to(t->bytes), make_number(&size_type, number_type(t)->size, NOWHERE),
                       last);
}

static void count_in_blocks(const Builder *b, Totals *t, Node *offset, Node *block, Node *closing)
{
    const Type *address = pointer_to(&void_type);
    Symbol *own = declare_own(t, counts_call(b, HELP_OPEN_COUNTS, address, t, offset), block);

    PUSH(closing->kids,
         counts_call(b, HELP_CLOSE_COUNTS, &void_type, t, convert(refer_to(own), address)));
}

/* A copy for each thread */

static Node *number_at(const Totals *t, Node *pointer, Node *index)
{
    return make_node(N_INDEX, number_type(t), pointer->loc, pointer, index);
}

/* Halves the copies until one is left, and folds that into the array. */
static void fold_copies(const Builder *b, const Totals *t, Symbol *room, Symbol *copies,
                        Symbol *count, Node *closing)
{
    Loc loc = closing->loc;
    Symbol *e = make_local("e", &long_type, loc), *half = make_local("half", &long_type, loc);
    Node *own = number_at(t, refer_to(room), refer_to(e));
    Node *span = combine(OP_MULTIPLY, refer_to(half), refer_to(count));
    Node *other = number_at(t, refer_to(room), combine(OP_ADD, refer_to(e), copy_tree(span)));
    Node *total = number_at(t, start_of(t, number_type(t)), refer_to(e));
    Node *any =
        make_binary(OP_GREATER, &int_type, convert(refer_to(copies), &long_type), number(1));

    PUSH(closing->kids, team_call(b, HELP_BARRIER, NULL));
    PUSH(closing->kids,
         make_node(
             N_LOOP, NULL, loc,
             make_declaration(half, combine(OP_SHIFT_RIGHT, refer_to(copies), number(1))),
             make_binary(OP_GREATER, &int_type, refer_to(half), number(0)),
             make_update(OP_SHIFT_RIGHT, refer_to(half), number(1)),
             make_node(N_BLOCK, NULL, loc,
                       for_each_number(b, e, span,
                                       fold_into(t->reduced.each, copy_tree(own), other, NULL)),
                       team_call(b, HELP_BARRIER, NULL))));
    PUSH(closing->kids, make_node(N_IF, NULL, loc, any,
                                  for_each_number(b, e, refer_to(count),
                                                  fold_into(t->reduced.each, total, own, NULL)),
                                  NULL));
}

/* One thread alone needs no copy. */
static void copy_for_threads(const Builder *b, Totals *t, Node *offset, ArrayTotals *all,
                             Node *block)
{
    Loc loc = block->loc;
    const Type *type = number_type(t), *pointer = pointer_to(type),
               *address = pointer_to(&void_type);
    Node *start = make_helper(HELP_TEAM_ROOM, address, loc,
                              combine(OP_MULTIPLY, offset, refer_to(all->copies)));
    Symbol *room = snapshot("room", convert(start, pointer), block);
    Symbol *count =
        snapshot("count", combine(OP_DIVIDE, refer_to(t->bytes), number(type->size)), block);
    Symbol *e = make_local("e", &long_type, loc);
    Node *before =
        number_at(t, start_of(t, type), combine(OP_REMAINDER, refer_to(e), refer_to(count)));
    Node *filling = make_node(
        N_BLOCK, NULL, loc, make_declaration(t->reduced.each.variable, before),
        make_assignment(number_at(t, refer_to(room), refer_to(e)), neutral_value(t->reduced.each)));
    Node *any =
        make_binary(OP_GREATER, &int_type, convert(refer_to(all->copies), &long_type), number(1));

    PUSH(block->kids,
         make_node(N_IF, NULL, loc, any,
                   for_each_number(
                       b, e, combine(OP_MULTIPLY, refer_to(all->copies), refer_to(count)), filling),
                   NULL));
    PUSH(block->kids, team_call(b, HELP_BARRIER, NULL));
    Node *own = make_helper(HELP_OWN_COPY, address, loc, refer_to(b->team),
                            convert(refer_to(room), address), refer_to(t->bytes),
                            refer_to(all->copies), copy_tree(offset));
    Node *back =
        make_helper(HELP_RETURN_COPY, &void_type, loc, refer_to(b->team),
                    convert(refer_to(room), address), refer_to(t->bytes), refer_to(all->copies));
    declare_own(t, make_node(N_CHOICE, address, loc, copy_tree(any), own, start_of(t, &void_type)),
                block);
    PUSH(back->kids, convert(refer_to(t->own), address));
    PUSH(all->closing->kids, make_node(N_IF, NULL, loc, copy_tree(any), back, NULL));
    fold_copies(b, t, room, all->copies, count, all->closing);
}

/* Both kinds */

static Totals totals_of(ReducedArray reduced, Node *block)
{
    Symbol holder = {.body = convert(copy_tree(reduced.bytes), &long_type)};

    lower_arithmetic(&holder); /* a marking is not part of the tree that the passes rewrite */
    return (Totals){reduced, snapshot("bytes", holder.body, block), NULL};
}

/* Where the next array of the same kind goes. */
static Node *beyond(Node *offset, const Totals *t)
{
    enum { ALIGNMENT = 16 };
    Node *padded = combine(OP_ADD, refer_to(t->bytes), number(ALIGNMENT - 1));

    return combine(OP_ADD, copy_tree(offset), combine(OP_BIT_AND, padded, number(-ALIGNMENT)));
}

ArrayTotals copy_arrays(const Builder *b, Partition *s, Symbol *trips, Node *block)
{
    ArrayTotals all = {.closing = make_leaf(N_BLOCK, NULL, block->loc)};
    Node *counted = number(0), *copied = number(0), *of_thread = number(0);
    LIST(Totals) arrays = {0};

    EACH(reduced, s->arrays)
        PUSH(arrays, totals_of(reduced, block));
    EACH(t, arrays)
        of_thread = is_counted(&t) ? of_thread : beyond(of_thread, &t);
    if (of_thread->kind != N_INT)
        all.copies = snapshot("copies",
                              make_helper(HELP_TEAM_COPIES, b->team->type, block->loc,
                                          refer_to(b->team), of_thread, refer_to(trips)),
                              block);
    for (int i = 0; i < arrays.count; i++) {
        Totals *t = &arrays.items[i];
        if (is_counted(t)) {
            count_in_blocks(b, t, counted, block, all.closing);
            count_atomically(t, s->body);
            counted = beyond(counted, t);
        } else {
            copy_for_threads(b, t, copied, &all, block);
            copied = beyond(copied, t);
        }
        walk(s->body, use_own, t);
    }
    return all;
}
