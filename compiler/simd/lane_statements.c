/* Statements in lanes. Branches, loops and jumps become masks of the lanes that take them. */
#include "analysis/uses.h"
#include "analysis/vectors.h"
#include "simd/complex_lanes.h"
#include "simd/lanes.h"

static void expression_statement(Rewriter *r, const Node *node)
{
    if (is_binary(node, OP_COMMA)) {
        lane_statement(r, LEFT(node));
        lane_statement(r, RIGHT(node));
        return;
    }
    if (is_assignment(node) && node->type->kind == TY_COMPLEX) {
        Node *assignment = with_kids(r, node, lane_value);
        emit_store(r, TARGET(assignment), VALUE(assignment), NULL);
        return;
    }
    Node *rest = lane_value(r, node), *object = is_update(rest) ? TARGET(rest) : NULL;
    while (object && object->kind == N_MEMBER)
        object = WHOLE(object);
    if (object && object->kind == N_LANE && is_real(rest->type) && r->region->mask &&
        !lends_pointer(rest))
        emit_store(r, TARGET(rest), updated_value(rest, copy_tree(TARGET(rest))), NULL);
    else if (has_effects(rest))
        emit_guarded(r, rest);
}

static Node *shared_declaration(Rewriter *r, const Node *node)
{
    Node *shared = per_lane(r, node);

    INITIALISER(shared) = even_if_idle(r, INITIALISER(shared));
    return shared;
}

static void declaration(Rewriter *r, const Node *node)
{
    const Symbol *local = node->symbol;
    const Node *initialiser = INITIALISER(node);

    if (initialiser && never_changes(local) && is_uniform(r, initialiser)) {
        emit(r, shared_declaration(r, node));
        return;
    }
    bool is_split = can_split(local, r->original);
    Node *own = is_split ? declare_parts(r, local->name, local->type, local->loc)
                         : lane_of(declare_lanes(r, local->name, local->type, local->loc));
    bind_local(r, local, own);
    if (initialiser)
        emit_start(r, copy_tree(own), lane_value(r, initialiser));
    else if (is_real(local->type))
        emit_for_lanes(r, make_assignment(copy_tree(own), zero_of(local->type, node->loc)));
    else if (is_split)
        EACH(part, own->kids)
            emit_for_lanes(r, make_assignment(copy_tree(part), zero_of(part->type, node->loc)));
}

static Node *nested(Rewriter *r, const Node *node)
{
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, node->loc));

    lane_statement(r, node);
    return emit_into(r, before);
}

static void under_mask(Rewriter *r, const Node *node, Symbol *mask, NodeKind exit)
{
    Region region = {mask, exit, r->region};

    r->region = &region;
    if (exit == N_IF && needs_lanes(node))
        emit(r, make_node(N_IF, NULL, node->loc, any_lane(mask), nested(r, node), NULL));
    else
        lane_statement(r, node);
    r->region = region.outer;
}

static void branch(Rewriter *r, const Node *node)
{
    const Node *yes = THEN(node), *no = ELSE(node);

    if (is_uniform(r, CONDITION(node))) {
        Node *condition = even_if_idle(r, per_lane(r, CONDITION(node)));
        Node *choice = make_node(N_IF, NULL, node->loc, condition, nested(r, yes), NULL);
        ELSE(choice) = no ? nested(r, no) : NULL;
        emit(r, choice);
        return;
    }
    Symbol *taken = new_mask(r, "taken", lane_value(r, CONDITION(node)), node->loc);
    Symbol *others =
        no ? new_mask(r, "not_taken", make_unary(OP_NOT, &int_type, lane_of(taken)), node->loc)
           : NULL;
    under_mask(r, yes, taken, N_IF);
    if (no)
        under_mask(r, no, others, N_IF);
}

/* The running lanes leave every region up to the one that this kind of jump exits. */
static void jump(Rewriter *r, NodeKind kind, Loc loc)
{
    for (const Region *region = r->region; region->exit != kind;) {
        region = region->outer;
        if (region->mask != r->region->mask)
            emit_store(r, lane_of(region->mask), zero_of(&int_type, loc), NULL);
    }
    emit_for_lanes(r, make_assignment(lane_of(r->region->mask), zero_of(&int_type, loc)));
}

/* `for (int k = 0; ...; k++)` counts alike on all lanes that are still in it. Then k stays one
 * variable, and this returns its declaration. */
static Node *shared_counter(Rewriter *r, const Node *loop)
{
    const Node *start = START(loop), *step = STEP(loop);

    if (!start || start->kind != N_DECLARE || !is_real(start->symbol->type) ||
        !INITIALISER(start) || !is_uniform(r, INITIALISER(start)) || !step || !is_update(step) ||
        TARGET(step)->kind != N_SYMBOL || TARGET(step)->symbol != start->symbol ||
        changes(CONDITION(loop), start->symbol) || changes(BODY(loop), start->symbol))
        return NULL;
    Node *counter = shared_declaration(r, start);
    return step->kind != N_ASSIGN || is_uniform(r, VALUE(step)) ? counter : NULL;
}

/* Turns off the lanes that fail the condition, and leaves when none is left. */
static void test(Rewriter *r, const Node *condition, Loc loc)
{
    Symbol *running = r->region->mask;

    if (condition)
        emit_store(r, lane_of(running), truth_of(lane_value(r, condition)),
                   zero_of(&int_type, loc));
    emit(r, make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, any_lane(running)),
                      make_leaf(N_BREAK, NULL, loc), NULL));
}

/* A shared counter takes its step even after the last lane has jumped out of the body. */
static Node *shared_step(Rewriter *r, const Node *loop)
{
    Node *step = per_lane(r, STEP(loop)), *next = updated_value(step, copy_tree(TARGET(step)));
    bool may_empty = jumps_out(BODY(loop), N_BREAK) || jumps_out(BODY(loop), N_RETURN);

    return may_empty && needs_a_lane(r, next) ? make_assignment(TARGET(step), even_if_idle(r, next))
                                              : step;
}

static void masked_loop(Rewriter *r, const Node *node, Node *counter)
{
    bool tests_first = node->kind == N_LOOP;
    const Node *body = BODY(node), *step = tests_first ? STEP(node) : NULL;
    Region region = {new_mask(r, "looping", NULL, node->loc), N_BREAK, r->region};
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, node->loc));

    r->region = &region;
    if (tests_first)
        test(r, CONDITION(node), node->loc);
    if (jumps_out(body, N_CONTINUE))
        under_mask(r, body, new_mask(r, "this_turn", NULL, node->loc), N_CONTINUE);
    else
        lane_statement(r, body);
    if (step && !counter)
        lane_statement(r, step);
    if (!tests_first)
        test(r, CONDITION(node), node->loc);
    Node *advance = counter ? shared_step(r, node) : NULL;
    r->region = region.outer;
    Node *turn = emit_into(r, before);
    Node *whole = make_node(N_LOOP, NULL, node->loc, counter, NULL, advance, turn);
    whole->mask = region.mask;
    emit(r, whole);
}

static void loop(Rewriter *r, const Node *node)
{
    Node *counter = node->kind == N_LOOP ? shared_counter(r, node) : NULL;
    const Node *condition = CONDITION(node), *body = BODY(node);

    if (node->kind == N_LOOP && START(node) && !counter)
        lane_statement(r, START(node));
    if (!counter || !condition || !is_uniform(r, condition) || jumps_out(body, N_RETURN) ||
        jumps_out(body, N_BREAK) || jumps_out(body, N_CONTINUE)) {
        masked_loop(r, node, counter);
        return;
    }
    Node *plain = make_node(N_LOOP, NULL, node->loc, counter, per_lane(r, condition),
                            per_lane(r, STEP(node)), nested(r, body));
    emit(r, r->region->mask
                ? make_node(N_IF, NULL, node->loc, any_lane(r->region->mask), plain, NULL)
                : plain);
}

void lane_statement(Rewriter *r, const Node *node)
{
    if (node->type) {
        expression_statement(r, node);
    } else if (node->kind == N_DECLARE) {
        declaration(r, node);
    } else if (node->kind == N_BLOCK) {
        EACH(kid, node->kids)
            lane_statement(r, kid);
    } else if (!may_leave(node) && !gains(r, node) && obstacle_to_vectors(node, true)) {
        emit_guarded(r, per_lane(r, node));
    } else if (node->kind == N_IF) {
        branch(r, node);
    } else if (is_loop(node)) {
        loop(r, node);
    } else {
        if (node->kind == N_RETURN && VALUE(node))
            emit_store(r, lane_of(r->result), lane_value(r, VALUE(node)), NULL);
        jump(r, node->kind, node->loc);
    }
}
