/* Moves the body of a marked loop into a function that runs an iteration in each lane, and
 * vectorises that. What the body uses from outside it becomes a parameter.
 *
 *     void f_loop(int64_t *done, int64_t trips, float part[], const float *x)
 *     {
 *         float sum = part[lane];
 *         for (turn = *done; trips - turn >= UF_WIDTH; turn += UF_WIDTH) {
 *             size_t i = turn + lane;
 *             sum += x[i];
 *         }
 *         part[lane] = sum;
 *         *done = turn;
 *     }
 */
#include "simd/iterations.h"

#include "loops/outline.h"
#include "simd/vectoriser.h"

static Node *counted(Node *first, int64_t stride)
{
    return make_helper(HELP_COUNT_LANES, first->type, first->loc, first,
                       make_number(&long_type, stride, first->loc));
}

/* Whether the counter could go over the end of its type, from one turn to the next. One of 64 bits
 * may, since the lanes' addresses then wrap around in the same way. */
static bool may_wrap(Count count, bool signed_wraps)
{
    const Type *type = count.counter->type;

    if (type->size == 8 || (count.step->integer == 1 && !count.ends_on_bound))
        return false;
    return signed_wraps || !same_type(type, &int_type) || !same_type(count.step->type, type);
}

static Node *counter_in_lane(Count count, Symbol *turn, bool signed_wraps)
{
    enum { LONGEST_STEP = 1 << 16 };

    if (count.step->kind != N_INT || count.step->integer > LONGEST_STEP ||
        may_wrap(count, signed_wraps))
        return counter_after(count, counted(refer_to(turn), 1));
    return counted(counter_after(count, refer_to(turn)),
                   count.goes_down ? -count.step->integer : count.step->integer);
}

/* A `continue` in the body ends its `do`. */
static Node *one_iteration(const Partition *s, Symbol *turn, bool signed_wraps)
{
    Count count = s->counts.items[0];
    Loc loc = s->body->loc;
    Node *block =
        make_node(N_BLOCK, NULL, loc,
                  make_declaration(count.counter, counter_in_lane(count, turn, signed_wraps)));

    EACH(variable, s->privates)
        PUSH(block->kids, make_declaration(variable, NULL));
    PUSH(block->kids, make_node(N_DO, NULL, loc, s->body, make_number(&int_type, 0, loc)));
    return copy_tree(block);
}

static Node *loop_over_turns(Node *body, Symbol *turn, Node *trips, bool takes_rest)
{
    Loc loc = body->loc;
    Node *left = combined(trips, OP_SUBTRACT, refer_to(turn));
    Node *width = convert(given("UF_WIDTH", loc), &long_type);
    Node *enough = takes_rest ? make_number(&long_type, 1, loc) : copy_tree(width);

    if (takes_rest) {
        Node *lane = counted(make_number(&int_type, 0, loc), 1);
        Node *some = make_node(N_CHOICE, &long_type, loc,
                               make_binary(OP_LESS, &int_type, copy_tree(left), copy_tree(width)),
                               copy_tree(left), copy_tree(width));
        Node *is_needed = make_binary(OP_LESS, &int_type, lane, convert(some, &int_type));
        body = make_node(N_IF, NULL, loc, is_needed, body, NULL);
    }
    return make_node(N_LOOP, NULL, loc, NULL, make_binary(OP_AT_LEAST, &int_type, left, enough),
                     make_update(OP_ADD, refer_to(turn), width), body);
}

Node *vectorise_iterations(Iterations *its, int parts, bool takes_rest)
{
    const Partition *s = its->partition;
    Loc loc = s->body->loc;
    Outline o = begin_outline(format("%s_loop", its->name), loc);
    Node *done = make_pointee(pass_in(&o, "done", make_address(refer_to(its->done))));
    Node *trips = pass_in(&o, "trips", refer_to(its->trips));
    Symbol *turn = make_local("turn", &long_type, loc);
    Node *body = make_node(N_BLOCK, NULL, loc, make_declaration(turn, copy_tree(done)));
    Node *after = make_leaf(N_BLOCK, NULL, loc);

    EACH(reduced, s->reductions) {
        Node *array = refer_to(its->partials.items[reduced_at]);
        Node *own = make_node(N_INDEX, array->type->base, loc,
                              pass_in(&o, "partials", convert(array, decayed(array->type))),
                              counted(make_number(&int_type, 0, loc), 1));
        PUSH(body->kids, make_declaration(reduced.variable, own));
        PUSH(after->kids, make_assignment(copy_tree(own), refer_to(reduced.variable)));
    }
    Node *iteration = one_iteration(s, turn, its->forms->wraps);
    PUSH(body->kids, loop_over_turns(iteration, turn, copy_tree(trips), takes_rest));
    PUSH(after->kids, make_assignment(done, takes_rest ? trips : refer_to(turn)));
    PUSH(body->kids, after);
    finish_outline(&o, body);

    Calling calling = {.passings = NEW_ARRAY(Passing, o.function->params.count + 1)};
    const VectorForm *form = outermost_form(its->forms, o.function, calling);
    Symbol *vectorised = with_bits_chosen(its->forms, form->function, parts);
    if (!takes_rest && form->tally.scalar > 0)
        its->lane_share = form->tally.each_lane / form->tally.scalar;
    CALLEE(o.call) = make_helper(HELP_FOR_ISA, pointer_to(vectorised->type), loc,
                                 refer_to(its->isa), refer_to(vectorised));
    return o.call;
}
