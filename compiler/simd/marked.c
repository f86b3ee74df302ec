/* Marked loops on the CPU: an iteration to a lane. iterations.c makes the vector code, and this
 * file decides which loops get it, and writes what goes around it.
 *
 *     #pragma omp simd reduction(+ : s)        for each lane: partial[lane] = 0;
 *     for (i = 0; i < n; i++)             =>   in vectors: partial[lane] += x[i + lane];
 *         s += x[i];                           s += the sum of partial;
 *                                              for the rest: s += x[i];
 */
#include "analysis/vectors.h"
#include "normal/normal.h"
#include "simd/copies.h"
#include "simd/iterations.h"
#include "simd/nests.h"
#include "simd/spread.h"
#include "simd/unroll_and_jam.h"

typedef struct Builder {
    Partition partition;
    Iterations iterations;
    int parts; /* in the widest blocks */
    Loc loc;
} Builder;

static Node *number(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Builder new_builder(Iterations context, Loc loc)
{
    Iterations own = {.forms = context.forms,
                      .name = context.name,
                      .isa = context.isa,
                      .trips = make_local("trips", &long_type, loc),
                      .done = make_local("done", &long_type, loc)};

    return (Builder){.iterations = own, .parts = MARKED_PARTS, .loc = loc};
}

static Node *has_left(const Builder *b, int64_t least)
{
    Node *left = make_binary(OP_SUBTRACT, &long_type, refer_to(b->iterations.trips),
                             refer_to(b->iterations.done));

    return make_binary(OP_AT_LEAST, &int_type, left, number(least));
}

/* Reductions */

static Node *partial(Symbol *partials, Node *index)
{
    Node *first = convert(refer_to(partials), decayed(partials->type));

    return make_node(N_INDEX, partials->type->base, partials->loc, first, index);
}

static Node *for_lanes_below(Symbol *lane, int end, Node *statement)
{
    return make_counted_loop(lane, make_number(&int_type, end, lane->loc), statement);
}

static Symbol *start_partials(Reduced reduced, Node *block)
{
    const Symbol *variable = reduced.variable;
    Symbol *partials = make_local(variable->name, array_of(variable->type, UF_LANES), block->loc);
    Symbol *lane = make_local("lane", &int_type, block->loc);
    Node *start = make_assignment(partial(partials, refer_to(lane)), neutral_value(reduced));

    partials->align = VECTOR_BYTES;
    PUSH(block->kids, make_declaration(partials, NULL));
    PUSH(block->kids, for_lanes_below(lane, UF_LANES, start));
    return partials;
}

/* Half of the lanes are folded onto the other half, until one is left. */
static Node *halving(Reduced reduced, Symbol *partials, bool may_have_nans)
{
    Node *block = make_leaf(N_BLOCK, NULL, partials->loc);
    Symbol *lane = make_local("lane", &int_type, block->loc);

    for (int half = UF_LANES / 2; half > 0; half /= 2) {
        Node *other = make_binary(OP_ADD, &int_type, refer_to(lane),
                                  make_number(&int_type, half, block->loc));
        Node *fold = fold_into(reduced, partial(partials, refer_to(lane)), partial(partials, other),
                               may_have_nans ? refer_to(reduced.variable) : NULL);
        PUSH(block->kids, for_lanes_below(lane, half, fold));
    }
    return block;
}

/* The least or the greatest of real numbers takes one instruction only if none is a NaN. */
static void fold_partials(Reduced reduced, Symbol *partials, Node *block)
{
    Loc loc = block->loc;
    Node *fold = halving(reduced, partials, false);

    if (reduced.variable->type->kind == TY_FLOAT && is_one_of(reduced.op, "min max")) {
        Symbol *lane = make_local("lane", &int_type, loc),
               *nans = make_local("nans", &int_type, loc);
        Node *is_nan = make_binary(OP_NOT_EQUAL, &int_type, partial(partials, refer_to(lane)),
                                   partial(partials, refer_to(lane)));
        PUSH(block->kids, make_declaration(nans, make_zero(&int_type)));
        PUSH(block->kids,
             for_lanes_below(lane, UF_LANES, make_update(OP_BIT_OR, refer_to(nans), is_nan)));
        fold = make_node(N_IF, NULL, loc, refer_to(nans), halving(reduced, partials, true), fold);
    }
    PUSH(block->kids, fold);
    PUSH(block->kids, fold_into(reduced, refer_to(reduced.variable), partial(partials, number(0)),
                                refer_to(reduced.variable)));
}

/* Loops */

/* Runs `block` for JAMMED iterations at a time, while so many are left. */
static Node *repeated(const Builder *b, Node *block)
{
    return make_node(N_LOOP, NULL, b->loc, NULL, has_left(b, JAMMED),
                     make_update(OP_ADD, refer_to(b->iterations.done), number(JAMMED)), block);
}

/* A block that is to take the place of the loop, and starts by counting its iterations. */
static Node *begin(Builder *b)
{
    Count *count = &b->partition.counts.items[0];
    Node *whole = make_leaf(N_BLOCK, NULL, b->loc);

    settle_start(count, whole);
    declare_trips(*count, b->iterations.trips, whole);
    PUSH(whole->kids, make_declaration(b->iterations.done, number(0)));
    return whole;
}

/* The loop as it was written, for the iterations that are left. */
static Node *rest_of(const Builder *b, const Node *loop, Node *body)
{
    Count count = b->partition.counts.items[0];
    Node *start = copy_tree(START(loop));

    KID(start, !count.is_declared) = counter_after(count, refer_to(b->iterations.done));
    return make_node(N_LOOP, NULL, b->loc, start, copy_tree(CONDITION(loop)), copy_tree(STEP(loop)),
                     body);
}

static bool is_long_work(const Node *node)
{
    return is_vector_math(node) || node->kind == N_LOOP;
}

/* Whether vectors gain so much as to repay one in which only a few lanes are in use. */
static bool gains_much(const Partition *s)
{
    return find_through_calls(s->body, is_long_work) != NULL;
}

/* Whether enough iterations are left for a masked vector; NULL if none would pay. A sum gains from
 * one since scalar code must wait for each term, but only where there are instructions for masks.
 * Any other short loop is left to the C compiler. */
static Node *fills_masked(const Builder *b, int fewest_that_gain)
{
    Node *has_masks = make_binary(OP_NOT_EQUAL, &int_type, refer_to(b->iterations.isa),
                                  make_number(b->iterations.isa->type, UF_ISA_BASE, b->loc));

    if (gains_much(&b->partition))
        return has_left(b, fewest_that_gain);
    if (b->partition.reductions.count == 0)
        return NULL;
    return make_binary(OP_AND, &int_type, has_masks, has_left(b, FEW_TERMS));
}

/* Once vectors run at all, those that gain much take every iteration, so that each gets the same
 * math. */
static Node *in_lanes(Builder *b, const Node *loop)
{
    Node *whole = begin(b), *shared = make_leaf(N_BLOCK, NULL, b->loc);
    Iterations *iterations = &b->iterations;

    iterations->partition = &b->partition;
    EACH(reduced, b->partition.reductions)
        PUSH(iterations->partials, start_partials(reduced, shared));
    PUSH(shared->kids, vectorise_iterations(iterations, b->parts, false));
    Node *is_enough = fills_masked(b, FEW_ITERATIONS), *is_whole = has_left(b, UF_LANES);
    /* Some processors do not fetch ahead of masked loads, and a light sum mostly waits for memory.
     */
    if (is_enough && !gains_much(&b->partition))
        PUSH(shared->kids, vectorise_iterations(iterations, 1, false));
    if (is_enough)
        PUSH(shared->kids, make_node(N_IF, NULL, b->loc, fills_masked(b, 1),
                                     vectorise_iterations(iterations, 1, true), NULL));
    EACH(reduced, b->partition.reductions)
        fold_partials(reduced, iterations->partials.items[reduced_at], shared);
    PUSH(whole->kids,
         make_node(N_IF, NULL, b->loc,
                   is_enough ? make_binary(OP_OR, &int_type, is_enough, is_whole) : is_whole,
                   shared, NULL));
    PUSH(whole->kids, rest_of(b, loop, b->partition.body));
    return whole;
}

/* For an inner loop that lanes could not run together, like that along a row of a matrix. */
static Node *jammed(Builder *b, const Node *loop)
{
    Node *whole = begin(b), *some = make_leaf(N_BLOCK, NULL, b->loc);
    Node *body = jam(&b->partition, b->iterations.done, some);

    b->iterations.lane_share = 2.0 / JAMMED;
    PUSH(some->kids, body);
    PUSH(whole->kids, repeated(b, some));
    PUSH(whole->kids, rest_of(b, loop, b->partition.body));
    return whole;
}

/* Jams the `outer` loop, while `loop` has the lanes. Each jammed iteration gets few enough of them
 * that all their sums fit in registers. */
static Node *in_tiles(Builder *rows, const Node *outer, Builder *b, const Node *loop)
{
    Node *whole = begin(rows), *some = make_leaf(N_BLOCK, NULL, b->loc);
    Builder tile = new_builder(b->iterations, b->loc);

    tile.partition = b->partition;
    tile.partition.counts.items = &rows->partition.counts.items[1];
    tile.partition.body = jam(&rows->partition, rows->iterations.done, some);
    tile.parts = TILE_PARTS;
    PUSH(some->kids, in_lanes(&tile, loop));
    PUSH(whole->kids, repeated(rows, some));
    PUSH(whole->kids, rest_of(rows, outer, in_lanes(b, loop)));
    return whole;
}

/* For a loop that reduces arrays, which lanes cannot share. */
static Node *in_copies(Builder *b, const Node *loop)
{
    Node *whole = begin(b);
    Copies copies = make_copies(&b->partition, b->iterations.trips, b->iterations.done,
                                b->iterations.forms->is_forced);

    PUSH(copies.before->kids, repeated(b, copies.body));
    PUSH(copies.before->kids, copies.after);
    PUSH(whole->kids, make_node(N_IF, NULL, b->loc, copies.is_worth_it, copies.before, NULL));
    PUSH(whole->kids, rest_of(b, loop, b->partition.body));
    return whole;
}

/* Whether the lanes would be a distance apart that is not known until the call. Where it is,
 * shuffles can bring them together. */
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
    bool is_jammed; /* the loops have the sums of several rows, or take the rows that are left */
} Walk;

static void visit(Node *node, void *walk_state);

static bool calls_marked(const Node *node)
{
    return is_marked(node) ||
           (node->kind == N_CALL && callee_of(node) && has_marked_loop(callee_of(node)));
}

static bool suits_jamming(const Partition *s)
{
    return s->reductions.count == 0 && strides_by_rows(s) && is_worth_jamming(s);
}

/* `outer` is NULL, or a loop with nothing in it but `loop`, whose iterations are independent too.
 */
static void share(const Walk *w, Builder *b, Node *loop, Node *outer, const Marking *marking)
{
    Builder rows = new_builder(b->iterations, b->loc);
    bool gains = gains_much(&b->partition);

    if (suits_jamming(&b->partition))
        *loop = *jammed(b, loop);
    else if (gains && outer && !partition_loop(w->function, outer, marking, 2, &rows.partition) &&
             rows.partition.counts.count == 2 && is_worth_jamming(&rows.partition))
        *outer = *in_tiles(&rows, outer, b, loop);
    else
        *loop = *in_lanes(b, loop);
}

static const char *obstacle_to_vectors(const Partition *s)
{
    Node *all = make_leaf(N_BLOCK, NULL, s->body->loc);

    PUSH(all->kids, make_declaration(s->counts.items[0].counter, NULL));
    EACH(variable, s->privates)
        PUSH(all->kids, make_declaration(variable, NULL));
    EACH(reduced, s->reductions)
        PUSH(all->kids, make_declaration(reduced.variable, NULL));
    PUSH(all->kids, s->body);

    const char *obstacle = obstacle_to_normal_form(&(Symbol){.type = &void_type, .body = all});
    return obstacle ? format("it has %s", obstacle) : NULL;
}

/* Why the lanes had better not go along a loop that they could share; or NULL. */
static const char *obstacle_in_nest(const Walk *w, const Builder *b, const Marking *marking)
{
    OuterLoop outer = {w->function, marking, b->partition.body,
                       w->function->original == w->specialiser->loop->function};

    if (marking->is_implied || suits_jamming(&b->partition))
        return NULL;
    if (hand_lanes_inward(&outer, &b->partition))
        return "a loop inside it has the lanes";
    if (!b->iterations.forms->is_forced && is_bound_by_gathers(&b->partition))
        return "its lanes would be whole rows apart";
    return NULL;
}

/* For a loop around marked sums along rows. Several rows are then read at once, and what they all
 * use is loaded once. Those that are left over get as many lanes, and so the same bits. */
static bool try_jamming_sums(const Walk *w, Builder *b, Node *loop, const Marking *marking)
{
    if (partition_loop(w->function, loop, marking, 1, &b->partition) ||
        !suits_jamming(&b->partition) || !jams_marked_sums(&b->partition))
        return false;
    *loop = *jammed(b, loop);
    walk(loop, visit, &(Walk){w->specialiser, w->function, true});
    return true;
}

/* Of nested marked loops the innermost gets the lanes, and so does the last of a collapsed nest.
 * `around` is NULL, or a marked loop with nothing in it but this one. */
static void try_sharing(const Walk *w, Node *marked, Node *around)
{
    const Marking *marking = marked->marking;
    Node *loop = nested_loop(marked, marking->collapse), *inner = nested_loop(loop, 2);
    Builder b = new_builder((Iterations){.forms = w->specialiser->loop->schedule.vector_forms,
                                         .name = w->function->name,
                                         .isa = w->function->params.items[0]},
                            loop->loc);
    const char *obstacle = find_node(BODY(loop), calls_marked)
                               ? "it holds another marked loop, which has the lanes"
                               : partition_loop(w->function, loop, marking, 1, &b.partition);

    if (!obstacle)
        obstacle = obstacle_to_vectors(&b.partition);
    if (!obstacle)
        obstacle = obstacle_in_nest(w, &b, marking);
    Marked *note = note_marked(w->specialiser, marked->loc, VARIANT_SIMD, obstacle);
    note->is_implied = marking->is_implied;
    b.parts = w->is_jammed ? TILE_PARTS : MARKED_PARTS;
    Builder counting = new_builder(b.iterations, loop->loc);
    bool has_copies = loop == marked &&
                      !partition_for_threads(w->function, loop, &counting.partition) &&
                      suits_copies(&counting.partition);
    marked->marking = NULL;
    for (Node *each = marked; each != loop; each = nested_loop(each, 2))
        around = each;
    if (!obstacle) {
        share(w, &b, loop, around, marking);
        note->lane_share = b.iterations.lane_share;
    } else if (has_copies) {
        *loop = *in_copies(&counting, loop);
        note->has_copies = true;
    } else if (!try_jamming_sums(w, &b, loop, marking) && is_marked(inner) && !marking->obstacle) {
        try_sharing(w, inner, loop);
    }
}

static void visit(Node *node, void *walk_state)
{
    const Walk *w = walk_state;

    if (is_marked(node))
        try_sharing(w, node, NULL);
    else if (calls_marked(node) && !callee_of(node)->original)
        call_variant(w->specialiser, node, VARIANT_SIMD, w->function->params.items[0]);
}

/* A marked loop that threads are to share. */
typedef struct Outermost {
    Spreading *spreading;
    Loc loc;
    bool is_collapsed;
} Outermost;

typedef LIST(Outermost) Outermosts;

static void find_outermost(const Walk *w, Node *node, Outermosts *found)
{
    if (node && is_marked(node)) {
        Outermost loop = {.loc = node->loc,
                          .is_collapsed = nested_loop(node, node->marking->collapse) != node};
        loop.spreading = prepare_to_spread(w->function, node,
                                           w->specialiser->loop->schedule.vector_forms->is_forced);
        if (loop.spreading) {
            PUSH(*found, loop);
            return;
        }
    }
    for (int i = 0; node && i < node->kids.count; i++)
        find_outermost(w, KID(node, i), found);
}

/* A loop that has the lanes is cut between whole vectors, so each iteration gets the same math. */
static void spread_outermost(Specialiser *s, Outermost loop)
{
    Marked *note = note_marked(s, loop.loc, VARIANT_SIMD, NULL);

    note->is_spread = true;
    spread(loop.spreading, note->obstacle || loop.is_collapsed ? JAMMED : UF_LANES);
}

bool rewrite_for_simd(Specialiser *s, Symbol *copy)
{
    Outermosts outermost = {0};

    if (s->loop->targets & 1 << UF_PARALLEL)
        find_outermost(&(Walk){s, copy, false}, copy->body, &outermost);
    walk(copy->body, visit, &(Walk){s, copy, false});
    EACH(loop, outermost)
        spread_outermost(s, loop);
    return true;
}
