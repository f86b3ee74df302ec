/* The pieces from which lanes and teams both build their loops. */
#include "passes/sharing.h"

static bool is_one(const Node *node)
{
    return node->kind == N_INT && node->integer == 1;
}

static Node *as_long(const Node *node)
{
    return convert(copy_tree(node), &long_type);
}

void settle_start(Count *count, Node *block)
{
    Symbol *start = make_local("start", count->counter->type, count->start->loc);

    if (is_constant(count->start))
        return;
    PUSH(block->kids, make_declaration(start, count->start));
    count->start = make_reference(start, start->loc);
}

Node *trip_count(Count count)
{
    Loc loc = count.start->loc;
    Node *start = convert(copy_tree(count.start), count.bound->type),
         *bound = copy_tree(count.bound);
    Node *low = count.goes_down ? bound : start, *high = count.goes_down ? start : bound;
    Node *runs = make_binary(count.includes_bound ? "<=" : "<", &int_type, low, high);
    Node *trips = low->kind == N_INT && low->integer == 0
                      ? as_long(high)
                      : make_binary("-", &long_type, as_long(high), as_long(low));

    if (!is_one(count.step) && !count.includes_bound)
        trips = make_binary("-", &long_type, trips, make_number(&long_type, 1, loc));
    if (!is_one(count.step))
        trips = make_binary("/", &long_type, trips, as_long(count.step));
    if (!is_one(count.step) || count.includes_bound)
        trips = make_binary("+", &long_type, trips, make_number(&long_type, 1, loc));
    return make_node(N_CHOICE, &long_type, loc, runs, trips, make_number(&long_type, 0, loc));
}

Node *counter_after(Count count, Node *turns)
{
    Node *moved =
        is_one(count.step) ? turns : make_binary("*", &long_type, turns, as_long(count.step));

    if (count.goes_down || count.start->kind != N_INT || count.start->integer != 0)
        moved = make_binary(count.goes_down ? "-" : "+", &long_type, as_long(count.start), moved);
    return convert(moved, count.counter->type);
}

/* An operator that ignores repeats can start every part from the variable itself. -0 is what adds
 * nothing to a float. */
Node *neutral_value(Reduced reduced)
{
    const Type *type = reduced.variable->type, *part = type->kind == TY_COMPLEX ? type->base : type;
    Loc loc = reduced.variable->loc;
    bool adds = !equal(reduced.op, "*");
    Node *value = adds && part->kind == TY_FLOAT
                      ? make_real(part, -0.0, loc)
                      : convert(make_number(&int_type, !adds, loc), part);

    if (!is_one_of(reduced.op, "+ * ^"))
        return make_reference(reduced.variable, loc);
    return part == type ? value : make_complex(value, make_real(part, adds ? -0.0 : 0, loc));
}

static Node *is_nan(const Node *value)
{
    return make_binary("!=", &int_type, copy_tree(value), copy_tree(value));
}

/* A NaN that a part came by is one that the user's comparison keeps, unless all began with it. */
static Node *takes_other(Reduced reduced, Node *total, Node *other, Node *start)
{
    Node *better = make_binary(equal(reduced.op, "max") ? ">" : "<", &int_type, copy_tree(other),
                               copy_tree(total));

    if (total->type->kind != TY_FLOAT)
        return better;
    return make_binary(
        "|", &int_type, better,
        make_node(N_CHOICE, &int_type, total->loc, is_nan(start), is_nan(total), is_nan(other)));
}

Node *fold_into(Reduced reduced, Node *total, Node *other, Node *start)
{
    const Type *type = reduced.variable->type, *common = common_type(type, type);
    Symbol holder = {
        .body = is_one_of(reduced.op, "min max")
                    ? make_node(N_CHOICE, type, total->loc,
                                takes_other(reduced, total, other, start), other, copy_tree(total))
                    : convert(make_binary(
                                  reduced.op, is_one_of(reduced.op, "&& ||") ? &int_type : common,
                                  convert(copy_tree(total), common), convert(other, common)),
                              type)};

    lower_arithmetic(&holder);
    return make_assignment(total, holder.body);
}
