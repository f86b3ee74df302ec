/* Assignments and calls in vectors. A variable keeps its value in the lanes that wait and will need
 * it. In the other idle lanes it gets whatever they compute. */
#include "simd/vectoriser.h"
#include "tree/effects.h"
#include "tree/tuning.h"

void assign_variable(Vectoriser *v, const Node *node, Node *value)
{
    Symbol *variable = map_at(&v->symbols, TARGET(node)->symbol);

    value = as_register(value, TARGET(node)->type);
    if (v->running != ALL_LANES && map_at(&v->uniformity.blended, node)) {
        value = selected(running_mask(v), value, part_of(variable));
        count_cost(v, 0, 1, 0);
    }
    set_parts(v, variable, value);
}

void rewrite_call(Vectoriser *v, const Node *call, const Node *target)
{
    if (call->kind == N_CALL && has_vector_form(call)) {
        call_in_vectors(v, call, target);
        return;
    }
    Node *each = for_one_lane(v, call);
    emit_for_lanes(v, target ? make_assignment(place_for_one_lane(v, target), each) : each);
}

/* The result of a call takes its layout from where it goes, if it is a pointer. */
static Node *assigned_value(Vectoriser *v, const Node *node)
{
    const Node *value = VALUE(node);
    bool gives_pointer = value->kind == N_CALL && is_pointer(value->type);

    if (gives_pointer && has_vector_form(value) && !is_uniform(&v->uniformity, value))
        return call_in_vectors(v, value, TARGET(node));
    return in_register(v, value);
}

void rewrite_assignment(Vectoriser *v, const Node *node)
{
    const Node *target = TARGET(node), *value = VALUE(node);
    const Uniformity *u = &v->uniformity;
    Spread spread = form_of(u, target).spread;

    if (spread == LINEAR && !is_pointer(target->type)) {
        emit(v, make_assignment(scalar_of(v, target), first_lane(v, value)));
    } else if (spread != VARYING && form_of(u, value).spread == spread) {
        emit(v, make_assignment(scalar_of(v, target), scalar_of(v, value)));
    } else if (is_variable(target)) {
        assign_variable(v, node, assigned_value(v, node));
    } else if (has_vector_form(target)) {
        store_vector(v, target, assigned_value(v, node));
    } else if (stands_alone(value) && !fits_a_variable(value->type)) {
        rewrite_call(v, value, target);
    } else {
        Node *each = for_one_lane(v, value);
        count_cost(v, 1, 0, 1 + LANE_TRANSFER_CYCLES);
        emit_for_lanes(v, make_assignment(place_for_one_lane(v, target), each));
    }
}
