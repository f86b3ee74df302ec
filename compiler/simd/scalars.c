/* The scalar code within vector code: what all the lanes share, and what each must do for itself.
 *
 *                                  for each part:  operand[p] = x[p] + 1;
 *     y = lgamma(x + 1);    =>     for each running lane:  result[l] = lgamma(operand[l]);
 *                                  for each part:  y[p] = result[p];
 */
#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "simd/vectoriser.h"
#include "tree/tuning.h"

static Node *with_kids(Vectoriser *v, const Node *node,
                       Node *(*rewrite)(Vectoriser *, const Node *))
{
    Node *copy = NEW(Node);

    *copy = *node;
    copy->kids = (Nodes){0};
    copy->normal_callee = NULL;
    EACH(kid, node->kids)
        PUSH(copy->kids, rewrite(v, kid));
    return copy;
}

static bool is_interleaved_pointer(const Vectoriser *v, const Node *node)
{
    const Uniformity *u = &v->uniformity;

    return is_pointer(node->type) && is_interleaved(u, family_of_pointer(u->aliases, node));
}

Node *scalar_of(Vectoriser *v, const Node *node)
{
    if (is_variable(node) && !node->symbol->is_given)
        return make_reference(map_at(&v->symbols, node->symbol), node->loc);

    bool is_address = takes_address(node) || (node->kind == N_BINARY && is_pointer(node->type));
    if (is_address && (is_interleaved_pointer(v, node) || !is_uniform(&v->uniformity, node)))
        return scalar_pointer(v, node);

    Node *copy = with_kids(v, node, scalar_of);
    if (node->helper == HELP_RUNNING)
        PUSH(copy->kids, refer_to(v->on));
    if (is_binary(node, OP_SUBTRACT) && is_interleaved_pointer(v, LEFT(node)))
        return combined(copy, OP_DIVIDE, convert(given("UF_WIDTH", node->loc), copy->type));
    return copy;
}

/* The first lane may be idle, so this arithmetic is of a kind that cannot overflow. */
Node *first_lane(Vectoriser *v, const Node *node)
{
    if (is_variable(node) || is_uniform(&v->uniformity, node))
        return convert(scalar_of(v, node), &size_type);
    if (node->kind != N_BINARY)
        return first_lane(v, KID(node, 0)); /* a cast, or HELP_COUNT_LANES */
    return combined(first_lane(v, LEFT(node)), node->op, first_lane(v, RIGHT(node)));
}

bool has_vector_form(const Node *node)
{
    if (node->kind == N_CALL)
        return node->normal_callee != NULL;
    if (!fits_a_variable(node->type))
        return false;
    if (is_place(node))
        return node->kind != N_MEMBER || node->field->bits < 0;
    if (takes_address(node) || node->kind == N_CHOICE || node->type->kind == TY_BOOL ||
        is_unary(node, OP_NOT) || is_binary(node, OPS_LOGICAL))
        return node->kind != N_CAST || takes_address(node) || fits_a_variable(OPERAND(node)->type);
    EACH(kid, node->kids)
        if (!fits_a_variable(kid->type))
            return false;
    return node->kind != N_BUILTIN || has_vector_builtin(node);
}

static Node *lane_of(Symbol *vectors)
{
    return make_node(N_LANE, vectors->type->base, vectors->loc, refer_to(vectors));
}

static Node *linear_for_one_lane(Vectoriser *v, const Node *node, int64_t stride)
{
    Node *lane = convert(given("l", node->loc), &long_type);
    Node *moved = combined(lane, OP_MULTIPLY, make_number(&long_type, stride, node->loc));
    Node *first = is_pointer(node->type) ? convert(scalar_of(v, node), pointer_to(&char_type))
                                         : first_lane(v, node);

    if (!is_pointer(node->type))
        moved = convert(moved, &size_type);
    return convert(combined(first, OP_ADD, moved), node->type);
}

Node *place_for_one_lane(Vectoriser *v, const Node *place)
{
    if (place->kind == N_MEMBER)
        return with_kids(v, place, place_for_one_lane);
    return make_unary(OP_DEREFERENCE, place->type, for_one_lane(v, make_address((Node *)place)));
}

/* The same as for_one_lane, for a node that has no vector form. */
static Node *own_work(Vectoriser *v, const Node *node)
{
    double cycles = (double)own_cycles(node);

    if (node->kind == N_CALL)
        cycles = (double)estimate_function(callee_of(node)).cycles;
    count_cost(v, cycles, 0, cycles + LANE_TRANSFER_CYCLES);
    return is_place(node) ? place_for_one_lane(v, node) : with_kids(v, node, for_one_lane);
}

Node *for_one_lane(Vectoriser *v, const Node *node)
{
    Form form = form_of(&v->uniformity, node);

    if (form.spread == UNIFORM)
        return scalar_of(v, node);
    if (form.spread == LINEAR)
        return linear_for_one_lane(v, node, form.stride);
    if (!has_vector_form(node))
        return own_work(v, node);
    count_cost(v, 0, 1, LANE_TRANSFER_CYCLES);
    return convert(lane_of(new_vectors(v, "operand", vector_of(v, node))), node->type);
}

Node *lane_by_lane(Vectoriser *v, const Node *node)
{
    Node *value = own_work(v, node);

    if (!fits_a_variable(node->type))
        return value;
    const Type *type = node->type->kind == TY_BOOL ? &int_type : node->type;
    Symbol *results =
        new_vectors(v, "each", splat(convert(make_number(&int_type, 0, node->loc), type)));
    emit_for_lanes(v, make_assignment(lane_of(results), convert(value, results->type->base)));
    return part_of(results);
}
