/* Marked loops on the CPU: UF_LANES iterations at a time, an iteration to a lane.
 *
 *     #pragma omp simd reduction(+ : s)        for each l: part[l] = 0;
 *     for (i = 0; i < n; i++)             =>   for (i = 0; i + 32 <= n; i += 32)
 *         s += x[i];                               for each l: part[l] += x[i + l];
 *                                              s += the sum of part;
 *                                              for (; i < n; i++)
 *                                                  s += x[i];
 */
#include "analysis/vectors.h"
#include "simd/lanes.h"
#include "simd/simd.h"
#include "simd/unroll_and_jam.h"

typedef struct Builder {
    Partition partition;
    Symbol *isa, *trips, *done, *lane;
    Symbols parts; /* of each reduction, a value for each lane */
    int widest;    /* lanes in a block */
    bool has_no_overlap;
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

    symbol->is_given = true;
    return symbol;
}

static Builder new_builder(Symbol *isa, Loc loc)
{
    return (Builder){.isa = isa,
                     .trips = make_local("trips", &long_type, loc),
                     .done = make_local("done", &long_type, loc),
                     .lane = given("l", loc),
                     .widest = UF_LANES,
                     .loc = loc};
}

static Node *all_lanes(const Builder *b)
{
    return convert(refer_to(given("UF_LANES", b->loc)), &long_type);
}

static Node *left_to_do(const Builder *b)
{
    return make_binary(OP_SUBTRACT, &long_type, refer_to(b->trips), refer_to(b->done));
}

static Node *part_of(Symbol *parts, Node *index)
{
    return make_node(N_INDEX, parts->type, parts->loc, refer_to(parts), index);
}

static Symbol *new_lanes(const Symbol *like, Node *block)
{
    Symbol *array = new_lane_array(like->name, like->type, like->loc);

    PUSH(block->kids, make_declaration(array, NULL));
    return array;
}

/* In the counter's own type, where the C compiler can see that the lanes are neighbours. */
static Node *counter_in_lane(const Builder *b, Count count, Symbol *first)
{
    enum { SHORT_STEP = 1 << 16 }; /* so many lanes of it cannot overflow an int */
    const Type *type = common_type(first->type, first->type);

    if (count.step->kind != N_INT || count.step->integer > SHORT_STEP)
        type = integer_type(type->size, true);
    Node *moved = convert(refer_to(b->lane), type);
    if (count.step->kind != N_INT || count.step->integer != 1)
        moved = make_binary(OP_MULTIPLY, type, moved, convert(copy_tree(count.step), type));
    return convert(make_binary(count.goes_down ? OP_SUBTRACT : OP_ADD, type,
                               convert(refer_to(first), type), moved),
                   first->type);
}

/* What could reach memory that the loop's own accesses do not account for. */
static bool hides_memory(const Node *node)
{
    const Type *type = node->kind == N_DECLARE ? node->symbol->type : node->type;
    return node->kind == N_CALL || (type && type->kind == TY_RECORD) ||
           (node->kind == N_LANE && !is_real(type));
}

static void promise_no_overlap(Node *node, void *unused)
{
    (void)unused;
    if (node->kind == N_EACH_LANE)
        node->has_no_overlap = !find_node(node, hides_memory);
}

/* The next UF_LANES iterations, or with `masked` those that are left. */
static Node *block_of_iterations(const Builder *b, bool masked)
{
    const Partition *s = &b->partition;
    Node *block = make_leaf(N_BLOCK, NULL, b->loc);
    Count count = s->counts.items[0];
    Symbol *first = make_local("first", count.counter->type, b->loc);
    StandIns stand_ins = {0};

    PUSH(block->kids, make_declaration(first, counter_after(count, refer_to(b->done))));
    PUSH(stand_ins, {count.counter, counter_in_lane(b, count, first)});
    EACH(reduced, s->reductions)
        PUSH(stand_ins, {reduced.variable, lane_of(b->parts.items[reduced_at])});
    EACH(variable, s->privates)
        PUSH(stand_ins, {variable, lane_of(new_lanes(variable, block))});
    Node *live = masked ? make_binary(OP_LESS, &int_type, refer_to(b->lane),
                                      convert(left_to_do(b), &int_type))
                        : NULL;
    Node *lanes = rewrite_iterations(s->body, b->isa, stand_ins, live);
    if (b->has_no_overlap)
        walk(lanes, promise_no_overlap, NULL);
    EACH(statement, lanes->kids)
        PUSH(block->kids, statement);
    return block;
}

/* Half of the lanes are folded onto the other half, until one is left. */
static void fold_parts(const Builder *b, Reduced reduced, Symbol *parts, Node *block)
{
    Symbol *lane = make_local("lane", &int_type, b->loc);

    for (int half = UF_LANES / 2; half > 0; half /= 2) {
        Node *width = make_number(&int_type, half, b->loc);
        Node *step = make_node(N_POSTFIX, &int_type, b->loc, refer_to(lane));
        step->op = OP_INCREMENT;
        Node *fold =
            fold_into(reduced, part_of(parts, refer_to(lane)),
                      part_of(parts, make_binary(OP_ADD, &int_type, refer_to(lane), width)),
                      refer_to(reduced.variable));
        PUSH(block->kids,
             make_node(
                 N_LOOP, NULL, b->loc, make_declaration(lane, make_number(&int_type, 0, b->loc)),
                 make_binary(OP_LESS, &int_type, refer_to(lane), copy_tree(width)), step, fold));
    }
    PUSH(block->kids, fold_into(reduced, refer_to(reduced.variable), part_of(parts, number(0)),
                                refer_to(reduced.variable)));
}

static bool needs_all_lanes(const Node *node)
{
    return node->kind == N_LANE_MATH || node->helper == HELP_ANY ||
           (node->kind == N_CALL && callee_of(node) && callee_of(node)->scalar);
}

static void narrow(Node *node, void *lanes)
{
    if (node->kind == N_EACH_LANE)
        node->integer = *(int *)lanes;
}

/* Runs `block` for `width` iterations at a time, while so many are left. */
static Node *repeated(const Builder *b, Node *width, Node *block)
{
    return make_node(N_LOOP, NULL, b->loc, NULL,
                     make_binary(OP_AT_LEAST, &int_type, left_to_do(b), width),
                     make_update(OP_ADD, refer_to(b->done), copy_tree(width)), block);
}

static Node *whole_blocks(const Builder *b, int lanes)
{
    Node *block = block_of_iterations(b, false);

    if (lanes < UF_LANES)
        walk(block, narrow, &lanes);
    return repeated(b, lanes < UF_LANES ? number(lanes) : all_lanes(b), block);
}

/* A block that is to take the place of the loop, and starts by counting its iterations. */
static Node *begin(Builder *b)
{
    Count *count = &b->partition.counts.items[0];
    Node *whole = make_leaf(N_BLOCK, NULL, b->loc);

    settle_start(count, whole);
    declare_trips(*count, b->trips, whole);
    PUSH(whole->kids, make_declaration(b->done, number(0)));
    return whole;
}

/* The loop as it was written, for the iterations that are left. */
static Node *rest_of(const Builder *b, const Node *loop, Node *body)
{
    Count count = b->partition.counts.items[0];
    Node *start = copy_tree(START(loop));

    KID(start, !count.is_declared) = counter_after(count, refer_to(b->done));
    return make_node(N_LOOP, NULL, b->loc, start, copy_tree(CONDITION(loop)), copy_tree(STEP(loop)),
                     body);
}

/* The last few iterations go through masked lanes if there is vector math, which is then both
 * faster and the same for each. If there is just an inner loop, as in a product of small matrices,
 * they go through narrower blocks. */
static Node *in_lanes(Builder *b, const Node *loop)
{
    bool gains = gains_from_lanes(b->partition.body);
    Node *whole = begin(b), *shared = make_leaf(N_BLOCK, NULL, b->loc);

    EACH(reduced, b->partition.reductions) {
        PUSH(b->parts, new_lanes(reduced.variable, shared));
        Node *start = make_assignment(lane_of(b->parts.items[reduced_at]), neutral_value(reduced));
        PUSH(shared->kids, make_node(N_EACH_LANE, NULL, b->loc, start));
    }
    Node *blocks = whole_blocks(b, b->widest);
    PUSH(shared->kids, blocks);
    if (gains && !find_node(blocks, needs_all_lanes)) {
        if (b->widest == UF_LANES)
            PUSH(shared->kids, whole_blocks(b, 2 * FEW_ITERATIONS));
        PUSH(shared->kids, whole_blocks(b, FEW_ITERATIONS));
    } else if (gains) {
        PUSH(shared->kids, make_node(N_IF, NULL, b->loc,
                                     make_binary(OP_GREATER, &int_type, left_to_do(b), number(0)),
                                     block_of_iterations(b, true), NULL));
        PUSH(shared->kids, make_assignment(refer_to(b->done), refer_to(b->trips)));
    }
    EACH(reduced, b->partition.reductions)
        fold_parts(b, reduced, b->parts.items[reduced_at], shared);
    PUSH(whole->kids, make_node(N_IF, NULL, b->loc,
                                make_binary(OP_AT_LEAST, &int_type, refer_to(b->trips),
                                            gains ? number(FEW_ITERATIONS) : all_lanes(b)),
                                shared, NULL));
    PUSH(whole->kids, rest_of(b, loop, b->partition.body));
    return whole;
}

/* For an inner loop that lanes could not run together, like that along a row of a matrix. */
static Node *jammed(Builder *b, const Node *loop)
{
    Node *whole = begin(b), *some = make_leaf(N_BLOCK, NULL, b->loc);
    Node *body = jam(&b->partition, b->done, some);

    PUSH(some->kids, body);
    PUSH(whole->kids, repeated(b, number(JAMMED), some));
    PUSH(whole->kids, rest_of(b, loop, b->partition.body));
    return whole;
}

static bool is_double(const Node *node)
{
    return node->type && node->type->kind == TY_FLOAT && node->type->size >= 8;
}

/* Jams the `outer` loop, while `loop` has the lanes. Each jammed iteration gets a cache line of
 * them, so that all their sums fit in registers. The base instruction set has too few, and is
 * spared the code. */
static Node *in_tiles(Builder *rows, const Node *outer, Builder *b, const Node *loop)
{
    Node *whole = begin(rows), *some = make_leaf(N_BLOCK, NULL, b->loc);
    Builder tile = new_builder(b->isa, b->loc);

    tile.partition = b->partition;
    tile.has_no_overlap = b->has_no_overlap;
    tile.partition.counts.items = &rows->partition.counts.items[1];
    tile.partition.body = jam(&rows->partition, rows->done, some);
    tile.widest = find_node(b->partition.body, is_double) ? 2 * FEW_ITERATIONS : 4 * FEW_ITERATIONS;
    PUSH(some->kids, in_lanes(&tile, loop));
    PUSH(whole->kids, make_node(N_IF, NULL, b->loc, refer_to(b->isa),
                                repeated(rows, number(JAMMED), some), NULL));
    PUSH(whole->kids, rest_of(rows, outer, in_lanes(b, loop)));
    return whole;
}

/* An access at which the lanes are neighbours, or all alike, is one vector instruction. */
static void mark_steps(Partition *s)
{
    EACH(access, s->accesses) {
        Polynomial step = coefficient_of(access.bytes, s->counts.items[0].counter);
        if (access.node->kind == N_INDEX && access.is_known && !access.is_lent &&
            !has_symbol(s->scope.varying, access.base))
            access.node->is_in_step =
                step.count == 0 ||
                same_polynomial(step, constant_polynomial(access.node->type->size));
    }
}

/* Whether the lanes would be a distance apart that is not known until the call. Where it is, the C
 * compiler can shuffle them together. */
static bool strides_by_rows(const Partition *s)
{
    EACH(access, s->accesses) {
        Polynomial step = coefficient_of(access.bytes, s->counts.items[0].counter);
        EACH(term, step)
            if (access.is_known && term.factors.count > 0)
                return true;
    }
    return false;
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

/* `outer` is NULL, or a loop with nothing in it but `loop`, whose iterations are independent too.
 */
static void share(const Walk *w, Builder *b, Node *loop, Node *outer, const Marking *marking)
{
    Builder rows = new_builder(b->isa, b->loc);

    mark_steps(&b->partition);
    b->has_no_overlap = has_no_overlap(w->function, &b->partition);
    bool gains = gains_from_lanes(b->partition.body);
    if (!gains && b->partition.reductions.count == 0 && strides_by_rows(&b->partition) &&
        is_worth_jamming(&b->partition))
        *loop = *jammed(b, loop);
    else if (gains && outer && !partition_loop(w->function, outer, marking, 2, &rows.partition) &&
             rows.partition.counts.count == 2 && is_worth_jamming(&rows.partition))
        *outer = *in_tiles(&rows, outer, b, loop);
    else
        *loop = *in_lanes(b, loop);
}

/* Of nested marked loops the innermost gets the lanes, and so does the last of a collapsed nest.
 * `around` is NULL, or a marked loop with nothing in it but this one. */
static void try_sharing(const Walk *w, Node *marked, Node *around)
{
    const Marking *marking = marked->marking;
    Node *loop = nested_loop(marked, marking->collapse), *inner = nested_loop(loop, 2);
    Builder b = new_builder(w->function->params.items[0], loop->loc);
    const char *obstacle = find_node(BODY(loop), calls_marked)
                               ? "it holds another marked loop, which has the lanes"
                               : partition_loop(w->function, loop, marking, 1, &b.partition);

    if (!obstacle &&
        (obstacle = obstacle_to_lanes(&(Symbol){.type = &void_type, .body = b.partition.body})))
        obstacle = format("it has %s", obstacle);
    note_marked(w->specialiser, marked, VARIANT_SIMD, obstacle);
    marked->marking = NULL;
    for (Node *each = marked; each != loop; each = nested_loop(each, 2))
        around = each;
    if (!obstacle)
        share(w, &b, loop, around, marking);
    else if (is_marked(inner) && !marking->obstacle)
        try_sharing(w, inner, loop);
}

static void visit(Node *node, void *walk_state)
{
    const Walk *w = walk_state;

    if (is_marked(node))
        try_sharing(w, node, NULL);
    else if (calls_marked(node) && !callee_of(node)->original)
        call_variant(w->specialiser, node, VARIANT_SIMD, w->function->params.items[0]);
}

bool rewrite_for_simd(Specialiser *s, Symbol *copy)
{
    walk(copy->body, visit, &(Walk){s, copy});
    return true;
}
