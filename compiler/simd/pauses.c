/* In a call along axis 0, each turn of a loop is in another row of the array. Lanes that went all
 * the way down their columns would use a few bytes of each row, and wait for memory at every one.
 * So the outermost loop that loads or stores can pause after some turns, and the next lanes then do
 * the same rows.
 *
 *                                          if (*is_paused)
 *                                              { take back i and level; goto resume; }
 *     level = 0;                           level = 0;
 *     for (i = 0; i < n; i++)       =>     for (i = 0; i < n; i++) {
 *         y[i] = level += x[i];            resume:
 *                                              if (--left < 0)
 *                                                  { put i and level aside; pause and return; }
 *                                              y[i] = level += x[i];
 *                                          }
 *
 * This works on vector code, so masks are kept like any other variable. A function that calls one
 * which pauses does so too, and goes on by calling it again. */
#include "simd/pauses.h"

#include "analysis/liveness.h"
#include "analysis/variables.h"
#include "tree/tuning.h"

enum {
    SLOT_BYTES = 8,      /* for each lane */
    SCALARS_IN_SLOT = 4, /* which fit however few the lanes are */
};

/* A loop or a call, where the function can pause. */
typedef struct Stop {
    Node *node;  /* the loop, or a block with only the call in it */
    Node *block; /* whose live variables are kept: the loop's body, or that same block */
    Pausing callee;
} Stop;

typedef struct Pauser {
    Map *made; /* a function -> its Pausing */
    Symbol *function;
    LIST(Stop) stops;
    Symbols copied; /* its locals in memory that a pause puts aside, */
    Nodes resident; /* and the declarations of those that lie in the state all along */
    Map labels;
    Symbol *state, *turns, *is_paused, *left;
    int slots;
} Pauser;

static Pausing pausing_of(Symbol *function, Map *made);

/* Locals in memory */

static bool moves_vectors(const Node *node)
{
    return node->helper >= HELP_VLOAD && node->helper <= HELP_VSCATTER;
}

/* Whether the address of `local` is used but to load and store. On the stack, that might
 * be another after a pause. */
static bool lets_out(const Node *node, const Symbol *local)
{
    if (!node || node->kind == N_SYMBOL)
        return node && node->symbol == local;
    EACH(kid, node->kids)
        if ((kid_at > 0 || !moves_vectors(node)) && lets_out(kid, local))
            return true;
    return false;
}

/* On the stack, the C compiler may still find registers for one. */
static void find_storage(Pauser *p)
{
    EACH(statement, p->function->body->kids) {
        if (statement->kind != N_DECLARE || !INITIALISER(statement) ||
            INITIALISER(statement)->kind != N_STORAGE)
            continue;
        if (statement->symbol->type->base->size > MOST_PAUSED_BYTES ||
            lets_out(p->function->body, statement->symbol))
            PUSH(p->resident, statement);
        else
            PUSH(p->copied, statement->symbol);
    }
}

static int slots_for(const Symbol *storage)
{
    return (int)((storage->type->base->size + SLOT_BYTES - 1) / SLOT_BYTES);
}

/* Two slots are aligned for anything. */
static int aligned(int slots)
{
    return slots + slots % 2;
}

/* Where to pause */

static bool moves_rows(const Node *node)
{
    return node->helper == HELP_VLOAD || node->helper == HELP_VLOAD_SOME ||
           (node->helper >= HELP_VSTORE && node->helper <= HELP_VSTORE_SOME);
}

/* Whether it starts with `if (!(i < 3)) goto out;` or its like. The C compiler can unroll that. */
static bool is_short(const Node *loop)
{
    const Node *first = BODY(loop)->kids.count > 0 ? KID(BODY(loop), 0) : loop;

    if (first->kind != N_IF || !is_unary(CONDITION(first), OP_NOT))
        return false;
    const Node *test = OPERAND(CONDITION(first));
    return is_binary(test, OP_LESS | OP_AT_MOST) && RIGHT(test)->kind == N_INT &&
           RIGHT(test)->integer <= SHORT_LOOP_TRIPS;
}

/* Whether it loads or stores other than in a loop. */
static bool has_own_rows(const Node *node)
{
    if (!node || node->kind == N_LOOP)
        return false;
    if (node->type)
        return find_through_calls(node, moves_rows) != NULL;
    EACH(kid, node->kids)
        if (has_own_rows(kid))
            return true;
    return false;
}

static void note_call(Pauser *p, Node *call)
{
    Pausing callee = pausing_of(callee_of(call), p->made);
    Node *own = NEW(Node);

    if (callee.slots == 0)
        return;
    *own = *call;
    *call = *make_node(N_BLOCK, NULL, own->loc, own);
    PUSH(p->stops, {call, call, callee});
}

static void find_stops(Pauser *p, Node *node)
{
    if (node->kind == N_CALL && callee_of(node) && callee_of(node)->scalar) {
        note_call(p, node);
    } else if (node->kind == N_LOOP && has_own_rows(BODY(node))) {
        if (!is_short(node))
            PUSH(p->stops, {node, BODY(node), {0}});
    } else if (!node->type) {
        EACH(kid, node->kids)
            if (kid)
                find_stops(p, kid);
    }
}

/* What is kept */

static Node *number(int64_t value)
{
    return make_number(&int_type, value, NOWHERE);
}

/* The variables that live across one stop, and where each is in the state. The first scalar's place
 * has the number of the stop. */
typedef struct Kept {
    Node *putting, *taking; /* blocks */
    int scalars, slots;
} Kept;

static void keep(Kept *k, const Pauser *p, Helper helper, Symbol *local, int place)
{
    for (int takes = 0; takes < 2; takes++)
        PUSH((takes ? k->taking : k->putting)->kids,
             make_helper(helper, &void_type, local->loc, make_number(&bool_type, takes, local->loc),
                         refer_to(p->state), number(place), refer_to(local)));
}

/* Whether each call has it anyway. */
static bool is_given_again(const Pauser *p, const Symbol *variable)
{
    EACH(declaration, p->resident)
        if (declaration->symbol == variable)
            return true;
    return has_symbol(p->function->params, variable) || has_symbol(p->copied, variable);
}

static Symbols live_locals(const Pauser *p, const Liveness *liveness, const Stop *stop)
{
    Symbols live = {0};

    EACH(variable, liveness->variables)
        if (has_number(live_before(liveness, stop->block), variable_at) &&
            !is_given_again(p, variable))
            PUSH(live, variable);
    return live;
}

static Kept kept_at(const Pauser *p, const Liveness *liveness, const Stop *stop)
{
    Loc loc = stop->node->loc;
    Kept k = {make_leaf(N_BLOCK, NULL, loc), make_leaf(N_BLOCK, NULL, loc), 1, 0};
    Symbols live = live_locals(p, liveness, stop);

    EACH(variable, live)
        if (!variable->has_parts)
            keep(&k, p, HELP_KEEP_SCALAR, variable, k.scalars++);
    k.slots = (k.scalars + SCALARS_IN_SLOT - 1) / SCALARS_IN_SLOT;
    EACH(variable, live)
        if (variable->has_parts)
            keep(&k, p, HELP_KEEP_PARTS, variable, k.slots++);
    EACH(local, p->copied) {
        keep(&k, p, HELP_KEEP_MEMORY, local, k.slots);
        k.slots += slots_for(local);
    }
    k.slots = stop->callee.function ? aligned(k.slots) : k.slots;
    return k;
}

/* The rewrite */

static Node *number_of_stop(const Pauser *p)
{
    return make_pointee(convert(refer_to(p->state), pointer_to(&int_type)));
}

static Node *slot_of_state(const Pauser *p, int slot)
{
    return make_helper(HELP_STATE_SLOT, p->state->type, p->state->loc, refer_to(p->state),
                       number(slot));
}

static Node *paused(const Pauser *p)
{
    return make_pointee(refer_to(p->is_paused));
}

static Node *set_paused(const Pauser *p, bool value)
{
    return make_assignment(paused(p), make_number(&bool_type, value, NOWHERE));
}

static Node *rarely(Node *condition, Node *block)
{
    return make_node(N_IF, NULL, block->loc,
                     make_helper(HELP_UNLIKELY, &int_type, block->loc, condition), block, NULL);
}

static void put_first(Node *block, Node *statement)
{
    Nodes rest = block->kids;

    block->kids = (Nodes){0};
    PUSH(block->kids, statement);
    EACH(kid, rest)
        PUSH(block->kids, kid);
}

static void pause_in_loop(const Pauser *p, const Stop *stop, const Kept *k)
{
    Node *left = make_unary(OP_DECREMENT, &long_type, refer_to(p->left));

    put_first(k->putting, set_paused(p, true));
    put_first(k->taking, set_paused(p, false));
    put_first(stop->block,
              rarely(make_binary(OP_LESS, &int_type, left, make_zero(&long_type)), k->putting));
}

/* The callee's state comes after the caller's. */
static void pause_in_call(const Pauser *p, const Stop *stop, const Kept *k)
{
    Node *call = KID(stop->block, 0);

    CALLEE(call) = refer_to(stop->callee.function);
    PUSH(call->kids, slot_of_state(p, k->slots));
    PUSH(call->kids, refer_to(p->turns));
    PUSH(call->kids, refer_to(p->is_paused));
    PUSH(stop->block->kids, rarely(paused(p), k->putting));
}

/* Returns the statement that goes on from there, if that is where the function has paused. */
static Node *rewrite_stop(Pauser *p, const Stop *stop, Kept k, int which)
{
    Loc loc = stop->node->loc;
    const char *label = unique_name(&p->labels, "resume");
    Node *own = NEW(Node);

    PUSH(k.putting->kids, make_assignment(number_of_stop(p), number(which)));
    PUSH(k.putting->kids, make_node(N_RETURN, NULL, loc, NULL));
    PUSH(k.taking->kids, with_text(make_leaf(N_GOTO, NULL, loc), label));
    (stop->callee.function ? pause_in_call : pause_in_loop)(p, stop, &k);
    *own = *stop->node;
    *stop->node = *with_text(make_node(N_LABEL, NULL, loc, own), label);
    if (k.slots + stop->callee.slots > p->slots)
        p->slots = k.slots + stop->callee.slots;
    if (which == p->stops.count - 1)
        return k.taking;
    return make_node(N_IF, NULL, loc,
                     make_binary(OP_EQUAL, &int_type, number_of_stop(p), number(which)), k.taking,
                     NULL);
}

static void note_label(Node *node, void *labels)
{
    if (node->kind == N_REGION)
        (void)unique_name(labels, node->text);
}

/* Puts the way back in after the declarations. */
static void add_entry(const Pauser *p, Node *resuming)
{
    Node *body = p->function->body;
    Nodes statements = {0};
    int next = 0;

    while (KID(body, next)->kind == N_DECLARE)
        PUSH(statements, KID(body, next++));
    if (mentions(body, p->left) > 0)
        PUSH(statements, make_declaration(p->left, refer_to(p->turns)));
    PUSH(statements, make_node(N_IF, NULL, body->loc, paused(p), resuming, NULL));
    while (next < body->kids.count)
        PUSH(statements, KID(body, next++));
    body->kids = statements;
}

static void add_pauses(Pauser *p)
{
    Symbol *function = p->function;
    Liveness liveness = find_liveness(function->body, locals_of(function));
    Node *resuming = make_leaf(N_BLOCK, NULL, function->loc);

    find_storage(p);
    walk(function->body, note_label, &p->labels);
    p->state = new_parameter(function, "state", pointer_to(&char_type));
    p->turns = new_parameter(function, "turns", &long_type);
    p->is_paused = new_parameter(function, "is_paused", pointer_to(&bool_type));
    p->left = make_local("left", &long_type, function->loc);
    EACH(stop, p->stops)
        PUSH(resuming->kids, rewrite_stop(p, &stop, kept_at(p, &liveness, &stop), stop_at));
    add_entry(p, resuming);
    EACH(declaration, p->resident) {
        p->slots = aligned(p->slots);
        INITIALISER(declaration) = convert(slot_of_state(p, p->slots), declaration->symbol->type);
        p->slots += slots_for(declaration->symbol);
    }
}

static Pausing pausing_of(Symbol *function, Map *made)
{
    Pausing *pausing = map_at(made, function);

    if (pausing)
        return *pausing;
    map_set(made, function, pausing = NEW(Pausing));
    Pauser p = {.made = made, .function = clone_function(function, function->name, (Symbols){0})};
    p.function->scalar = function->scalar;
    p.function->shape = function->shape;
    find_stops(&p, p.function->body);
    if (p.stops.count > 0 && p.stops.count <= MOST_STOPS)
        add_pauses(&p);
    return *pausing = (Pausing){p.slots > 0 ? p.function : function, p.slots};
}

Pausing with_pauses(Symbol *function)
{
    return pausing_of(function, &(Map){0});
}
