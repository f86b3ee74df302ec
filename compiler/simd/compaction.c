/* A masked loop runs until its slowest lane is done. Once few are left, they are moved into short
 * arrays, and a narrower copy of the loop finishes them.
 *
 *     for (;;) {                        for (;;) {
 *         one turn, on 32 lanes;            one turn, on 32 lanes;
 *     }                            =>       if (8 or fewer are left) {
 *                                               move them out;
 *                                               for (;;) one turn, on 8 lanes;
 *                                               move them back, and break;
 *                                           }
 *                                       }
 */
#include "simd/lane_writer.h"
#include "simd/simd.h"
#include "tree/tuning.h"

typedef struct Narrowing {
    Symbol *mask;
    Symbols arrays; /* that the loop uses */
    Map copies;     /* each of those -> its short copy */
    bool is_possible;
} Narrowing;

static bool tests_mask(const Node *node, const Symbol *mask)
{
    return node->helper == HELP_ANY && ARGUMENT(node, 0)->symbol == mask;
}

/* A lane cannot move while something points into it. So the loop may use only numbers, none of
 * which is an address in disguise, and may hand no array to a function whole. */
static void narrow(Narrowing *n, Node *node)
{
    if (node->kind == N_EACH_LANE)
        node->integer = UF_FEW_LANES;
    if (node->kind == N_LANE || tests_mask(node, n->mask)) {
        Symbol *array = KID(node, 0)->symbol, *copy = map_at(&n->copies, array);
        if (!copy) {
            copy = new_lane_array(format("few_%s", array->name), array->type, array->loc);
            map_set(&n->copies, array, copy);
            PUSH(n->arrays, array);
        }
        n->is_possible &= is_real(array->type);
        KID(node, 0) = refer_to(copy);
        if (node->helper)
            node->helper = HELP_ANY_OF_FEW;
        return;
    }
    n->is_possible &= node->kind != N_SYMBOL || !node->symbol->is_varying;
    EACH(kid, node->kids)
        if (kid)
            narrow(n, kid);
}

static void move_lanes(const Narrowing *n, Helper how, Symbol *from, Node *block)
{
    EACH(array, n->arrays) {
        Node *move = make_helper(how, &void_type, block->loc, refer_to(map_at(&n->copies, array)),
                                 refer_to(array), refer_to(from));
        PUSH(block->kids, move);
    }
}

/* Moves the lanes out, runs the `narrower` loop from its step on, and moves them back. */
static Node *finish(const Narrowing *n, Node *narrower)
{
    Loc loc = narrower->loc;
    Symbol *from = new_lane_array("from", &int_type, loc);
    Node *block = make_node(N_BLOCK, NULL, loc, make_declaration(from, NULL));
    Node *find =
        make_helper(HELP_FIND_STRAGGLERS, &void_type, loc, refer_to(from), refer_to(n->mask));

    EACH(array, n->arrays)
        PUSH(block->kids, make_declaration(map_at(&n->copies, array), NULL));
    PUSH(block->kids, find);
    move_lanes(n, HELP_MOVE_OUT, from, block);
    START(narrower) = copy_tree(STEP(narrower));
    PUSH(block->kids, narrower);
    move_lanes(n, HELP_MOVE_BACK, from, block);
    PUSH(block->kids, make_leaf(N_BREAK, NULL, loc));
    return block;
}

/* Leaves the loop as it is, if it needs all the lanes. Declares what it needs in `before`. */
static void compact(Node *loop, Symbol *isa, Nodes *before)
{
    Loc loc = loop->loc;
    Symbol *mask = loop->mask;
    Symbol *turns = make_local("turns", integer_type(4, true), loc);
    Node *count = make_unary(OP_INCREMENT, turns->type, refer_to(turns));
    Narrowing n = {.mask = mask, .is_possible = true};
    /* Without a step, gcc forgets that it is to leave the short loops inside this one rolled. */
    Node *narrower = make_node(N_LOOP, NULL, loc, NULL, NULL,
                               copy_tree(STEP(loop) ? STEP(loop) : count), copy_tree(BODY(loop)));

    narrow(&n, narrower);
    if (!n.is_possible || find_through_calls(loop, disguises_address))
        return;
    Node *test =
        make_helper(HELP_FEW_ARE_LEFT, &bool_type, loc, refer_to(isa), refer_to(mask), count);
    PUSH(*before, make_declaration(turns, zero_of(turns->type, loc)));
    PUSH(BODY(loop)->kids, make_node(N_IF, NULL, loc, test, finish(&n, narrower), NULL));
}

/* Inner loops come first, so that the narrow copy of an outer one has theirs. */
static void compact_within(Node *node, Symbol *isa)
{
    Nodes kids = {0};

    EACH(kid, node->kids) {
        if (kid && !kid->type)
            compact_within(kid, isa);
        if (kid && kid->mask)
            compact(kid, isa, &kids);
        PUSH(kids, kid);
    }
    node->kids = kids;
}

void compact_lanes(Symbol *function)
{
    if (function->scalar)
        compact_within(function->body, function->params.items[0]);
}
