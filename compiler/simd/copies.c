/* An update of a bin waits for the last one of that bin, and in real data neighbours are often
 * alike. So neighbouring iterations count in different copies of a small array.
 *
 *     #pragma omp simd reduction(+ : c[:9])        int c1[9] = {0}, c2[9] = {0}, c3[9] = {0};
 *     for (i = 0; i < n; i++)                =>    for (i = 0; i + 4 <= n; i += 4)
 *         c[x[i]]++;                                   c[x[i]]++, c1[x[i + 1]]++, ...;
 *                                                  add c1, c2 and c3 to c;
 */
#include "simd/copies.h"

#include "lower/lower.h"
#include "tree/tuning.h"

bool suits_copies(const Partition *s)
{
    return s->arrays.count > 0 && s->arrays.count <= MOST_COPIED_ARRAYS && s->counts.count == 1 &&
           count_nodes(s->body) <= MAX_JAMMED_NODES && !has_label(s->body) &&
           !find_node(s->body, is_loop);
}

static Node *number(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Node *bytes_of(ReducedArray reduced)
{
    Symbol holder = {.body = convert(copy_tree(reduced.bytes), &long_type)};

    lower_arithmetic(&holder); /* a marking is not part of the tree that the passes rewrite */
    return holder.body;
}

static Node *first_of(Symbol *array)
{
    return convert(refer_to(array), decayed(array->type));
}

/* A loop over the numbers of a copy, which either starts them or folds them into the array. */
static Node *for_each_number(ReducedArray reduced, Symbol *copy, bool folds)
{
    Symbol *each = reduced.each.variable, *i = make_local("i", &long_type, copy->loc);
    const Type *type = unqualified(each->type);
    Loc loc = copy->loc;
    Node *total = make_node(N_INDEX, type, loc, convert(first_of(reduced.array), pointer_to(type)),
                            refer_to(i));
    Node *own = make_node(N_INDEX, type, loc, first_of(copy), refer_to(i));
    Node *count = make_binary(OP_DIVIDE, &long_type, bytes_of(reduced), number(type->size));
    Node *step = folds ? fold_into(reduced.each, total, own, refer_to(each))
                       : make_assignment(own, neutral_value(reduced.each));

    return make_counted_loop(
        i, count, make_node(N_BLOCK, NULL, loc, make_declaration(each, copy_tree(total)), step));
}

typedef struct Swap {
    Symbol *array, *copy;
} Swap;

static void use_copy(Node *node, void *swap)
{
    const Swap *s = swap;

    if (node->kind != N_SYMBOL || node->symbol != s->array)
        return;
    if (is_pointer(node->type))
        *node = *convert(first_of(s->copy), unqualified(node->type));
    else
        *node = *make_pointee(convert(first_of(s->copy), pointer_to(node->type)));
}

/* Each has a cache line to spare, so that the same bins of two do not look alike to the processor.
 */
static void add_copy(Copies *c, ReducedArray reduced, Node *iteration)
{
    const Type *type = unqualified(reduced.each.variable->type);
    Symbol *copy = make_local(reduced.array->name,
                              array_of(type, (COPIED_ARRAY_BYTES + VECTOR_BYTES) / type->size),
                              iteration->loc);

    PUSH(c->before->kids, make_declaration(copy, NULL));
    PUSH(c->before->kids, for_each_number(reduced, copy, false));
    PUSH(c->after->kids, for_each_number(reduced, copy, true));
    walk(iteration, use_copy, &(Swap){reduced.array, copy});
}

/* A `continue` in the body ends its `do`. */
static Node *iteration_after(const Partition *s, Node *turns)
{
    Count count = s->counts.items[0];
    Node *value = counter_after(count, turns);
    Loc loc = s->body->loc;

    return make_node(N_BLOCK, NULL, loc,
                     count.is_declared ? make_declaration(count.counter, value)
                                       : make_assignment(refer_to(count.counter), value),
                     make_node(N_DO, NULL, loc, copy_tree(s->body), make_zero(&int_type)));
}

static Node *is_worth_copying(ReducedArray reduced, Symbol *trips, bool is_forced)
{
    Node *fits = make_binary(OP_AT_MOST, &int_type, bytes_of(reduced), number(COPIED_ARRAY_BYTES));
    Node *turns =
        make_binary(OP_DIVIDE, &long_type, refer_to(trips), number(TURNS_PER_COPIED_BYTE));

    if (is_forced)
        return fits;
    return make_binary(OP_AND, &int_type, fits,
                       make_binary(OP_AT_MOST, &int_type, bytes_of(reduced), turns));
}

Copies make_copies(const Partition *s, Symbol *trips, Symbol *done, bool is_forced)
{
    Loc loc = s->body->loc;
    Copies c = {.before = make_leaf(N_BLOCK, NULL, loc),
                .after = make_leaf(N_BLOCK, NULL, loc),
                .body = make_leaf(N_BLOCK, NULL, loc)};

    for (int i = 0; i < JAMMED; i++)
        PUSH(c.body->kids,
             iteration_after(s, make_binary(OP_ADD, &long_type, refer_to(done), number(i))));
    EACH(reduced, s->arrays) {
        Node *pays = is_worth_copying(reduced, trips, is_forced);
        c.is_worth_it = reduced_at > 0 ? make_binary(OP_AND, &int_type, c.is_worth_it, pays) : pays;
        for (int i = 1; i < JAMMED; i++)
            add_copy(&c, reduced, KID(c.body, i));
    }
    return c;
}
