/* Marked loops on the CPU: UF_LANES iterations at a time, an iteration to a lane. */
#include "passes/lanes.h"
#include "passes/variants.h"

enum { FEW = 4 }; /* fewer iterations than this are not worth a block of their own */

typedef struct Builder {
    Sharing sharing;
    Symbol *isa, *trips, *done, *lane;
    Symbols parts; /* of each reduction, a value for each lane */
    Loc loc;
} Builder;

static Node *number(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

/* A name that the generated code has without declaring it. */
static Symbol *given(const char *spelling, Loc loc)
{
    Symbol *symbol = make_local(spelling, &int_type, loc);

    symbol->spelling = spelling;
    return symbol;
}

static Node *all_lanes(const Builder *b)
{
    return convert(refer_to(given("UF_LANES", b->loc)), &long_type);
}

static Node *left_to_do(const Builder *b)
{
    return make_binary("-", &long_type, refer_to(b->trips), refer_to(b->done));
}

static Node *in_lane(Symbol *array)
{
    return make_node(N_LANE, array->type, array->loc, refer_to(array));
}

static Node *part_of(Symbol *parts, Node *index)
{
    return make_node(N_INDEX, parts->type, parts->loc, refer_to(parts), index);
}

static Symbol *new_lanes(const Symbol *like, Node *block)
{
    Symbol *array = make_local(like->name, like->type, like->loc);

    array->is_varying = true;
    PUSH(block->kids, make_declaration(array, NULL));
    return array;
}

/* In the counter's own type, where the C compiler can see that the lanes are neighbours. */
static Node *counter_in_lane(const Builder *b, Count count, Symbol *first)
{
    const Type *type = common_type(first->type, first->type);
    Node *moved = convert(refer_to(b->lane), type);

    if (count.step->kind != N_INT || count.step->integer != 1)
        moved = make_binary("*", type, moved, convert(copy_tree(count.step), type));
    return convert(
        make_binary(count.goes_down ? "-" : "+", type, convert(refer_to(first), type), moved),
        first->type);
}

/* The next UF_LANES iterations, or with `masked` those that are left. */
static Node *block_of_iterations(const Builder *b, bool masked)
{
    const Sharing *s = &b->sharing;
    Node *block = make_leaf(N_BLOCK, NULL, b->loc);
    Count count = s->counts.items[0];
    Symbol *first = make_local("first", count.counter->type, b->loc);
    StandIns stand_ins = {0};

    PUSH(block->kids, make_declaration(first, counter_after(count, refer_to(b->done))));
    PUSH(stand_ins, {count.counter, counter_in_lane(b, count, first)});
    EACH(reduced, s->reductions)
        PUSH(stand_ins, {reduced.variable, in_lane(b->parts.items[reduced_at])});
    EACH(variable, s->privates)
        PUSH(stand_ins, {variable, in_lane(new_lanes(variable, block))});
    Node *live =
        masked ? make_binary("<", &int_type, refer_to(b->lane), convert(left_to_do(b), &int_type))
               : NULL;
    Node *lanes = rewrite_iterations(s->body, b->isa, stand_ins, live);
    EACH(statement, lanes->kids)
        PUSH(block->kids, statement);
    return block;
}

/* Half of the lanes are folded onto the other half, until one is left. */
static void fold_parts(const Builder *b, Reduced reduced, Symbol *parts, Node *block)
{
    Symbol *lane = make_local("lane", &int_type, b->loc);

    for (int half = LANES / 2; half > 0; half /= 2) {
        Node *width = make_number(&int_type, half, b->loc);
        Node *fold = fold_into(reduced, part_of(parts, refer_to(lane)),
                               part_of(parts, make_binary("+", &int_type, refer_to(lane), width)),
                               refer_to(reduced.variable));
        PUSH(block->kids,
             make_node(
                 N_LOOP, NULL, b->loc, make_declaration(lane, make_number(&int_type, 0, b->loc)),
                 make_binary("<", &int_type, refer_to(lane), copy_tree(width)),
                 with_text(make_node(N_POSTFIX, &int_type, b->loc, refer_to(lane)), "++"), fold));
    }
    PUSH(block->kids, fold_into(reduced, refer_to(reduced.variable), part_of(parts, number(0)),
                                refer_to(reduced.variable)));
}

static bool needs_all_lanes(const Node *node)
{
    return node->kind == N_LANE_MATH || is_op(node, N_BUILTIN, "uf_any") ||
           (node->kind == N_CALL && callee_of(node) && callee_of(node)->scalar);
}

static void narrow(Node *node, void *lanes)
{
    if (node->kind == N_EACH_LANE)
        node->integer = *(int *)lanes;
}

/* As many blocks of so many lanes as are left to do. */
static Node *whole_blocks(const Builder *b, int lanes)
{
    Node *block = block_of_iterations(b, false),
         *width = lanes < LANES ? number(lanes) : all_lanes(b);

    if (lanes < LANES)
        walk(block, narrow, &lanes);
    return make_node(N_LOOP, NULL, b->loc, NULL, make_binary(">=", &int_type, left_to_do(b), width),
                     with_text(make_assignment(refer_to(b->done), copy_tree(width)), "+="), block);
}

/* The last few iterations go through masked lanes if there is vector math, which is then both
 * faster and the same for each. If there is just an inner loop, as in a product of small matrices,
 * they go through narrower blocks. The loop as it was written finishes what is left. */
static Node *share(Builder *b, Node *loop)
{
    Count *count = &b->sharing.counts.items[0];
    bool gains = gains_from_lanes(b->sharing.body);
    Node *whole = make_leaf(N_BLOCK, NULL, b->loc), *shared = make_leaf(N_BLOCK, NULL, b->loc);

    settle_start(count, whole);
    EACH(reduced, b->sharing.reductions) {
        PUSH(b->parts, new_lanes(reduced.variable, shared));
        Node *start = make_assignment(in_lane(b->parts.items[reduced_at]), neutral_value(reduced));
        PUSH(shared->kids, make_node(N_EACH_LANE, NULL, b->loc, start));
    }
    Node *blocks = whole_blocks(b, LANES);
    PUSH(shared->kids, blocks);
    if (gains && !find_node(blocks, needs_all_lanes)) {
        PUSH(shared->kids, whole_blocks(b, 2 * FEW));
        PUSH(shared->kids, whole_blocks(b, FEW));
    } else if (gains) {
        PUSH(shared->kids,
             make_node(N_IF, NULL, b->loc, make_binary(">", &int_type, left_to_do(b), number(0)),
                       block_of_iterations(b, true), NULL));
        PUSH(shared->kids, make_assignment(refer_to(b->done), refer_to(b->trips)));
    }
    EACH(reduced, b->sharing.reductions)
        fold_parts(b, reduced, b->parts.items[reduced_at], shared);

    Node *rest = make_node(N_LOOP, NULL, b->loc, copy_tree(KID(loop, 0)), KID(loop, 1),
                           KID(loop, 2), KID(loop, 3));
    KID(KID(rest, 0), !count->is_declared) = counter_after(*count, refer_to(b->done));
    PUSH(whole->kids, make_declaration(b->trips, trip_count(*count)));
    PUSH(whole->kids, make_declaration(b->done, number(0)));
    PUSH(whole->kids, make_node(N_IF, NULL, b->loc,
                                make_binary(">=", &int_type, refer_to(b->trips),
                                            gains ? number(FEW) : all_lanes(b)),
                                shared, NULL));
    PUSH(whole->kids, rest);
    return whole;
}

/* An access at which the lanes are neighbours, or all alike, is one vector instruction. */
static void mark_steps(Sharing *s)
{
    EACH(access, s->accesses) {
        Sum step = coefficient_of(access.bytes, s->counts.items[0].counter);
        if (access.node->kind == N_INDEX && access.is_known && !access.is_lent &&
            !has_symbol(s->scope.varying, access.base))
            access.node->is_in_step =
                step.count == 0 || same_sum(step, constant_sum(access.node->type->size));
    }
}

typedef struct Walk {
    Specialiser *specialiser;
    Symbol *function;
} Walk;

static bool calls_marked(const Node *node)
{
    return is_marked(node) ||
           (node->kind == N_CALL && callee_of(node) && has_marked_loop(callee_of(node)));
}

/* Of nested marked loops the innermost gets the lanes, and so does the last of a collapsed nest. */
static void try_sharing(const Walk *w, Node *marked)
{
    Node *loop = nested_loop(marked, marked->marking->collapse);
    Builder b = {.isa = w->function->params.items[0],
                 .trips = make_local("trips", &long_type, loop->loc),
                 .done = make_local("done", &long_type, loop->loc),
                 .lane = given("l", loop->loc),
                 .loc = loop->loc};
    const char *obstacle = find_node(KID(loop, 3), calls_marked)
                               ? "it holds another marked loop, which has the lanes"
                               : plan_sharing(w->function, loop, marked->marking, 1, &b.sharing);

    if (!obstacle &&
        (obstacle = obstacle_to_lanes(&(Symbol){.type = &void_type, .body = b.sharing.body})))
        obstacle = format("it has %s", obstacle);
    note_marked(w->specialiser, marked, VARIANT_SIMD, obstacle);
    marked->marking = NULL;
    if (obstacle)
        return;
    mark_steps(&b.sharing);
    *loop = *share(&b, loop);
}

static void visit(Node *node, void *walk_state)
{
    const Walk *w = walk_state;

    if (is_marked(node))
        try_sharing(w, node);
    else if (calls_marked(node) && !callee_of(node)->original)
        call_variant(w->specialiser, node, VARIANT_SIMD, w->function->params.items[0]);
}

bool rewrite_for_simd(Specialiser *s, Symbol *copy)
{
    walk(copy->body, visit, &(Walk){s, copy});
    return true;
}
