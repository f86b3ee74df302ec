#include "simd/unroll_and_jam.h"

#include "analysis/vectors.h"

typedef struct Jam {
    Symbols own;        /* the variables of which each iteration has its own, */
    Map copies[JAMMED]; /* and those */
    bool is_worth_it;   /* there is a common loop, and not one that the C compiler may unroll */
} Jam;

static void use_copy(Node *node, void *copies)
{
    Symbol *copy =
        node->kind == N_SYMBOL || node->kind == N_DECLARE ? map_at(copies, node->symbol) : NULL;

    if (copy)
        node->symbol = copy;
}

static void make_own(Jam *j, Symbol *variable)
{
    PUSH(j->own, variable);
    for (int i = 0; i < JAMMED; i++) {
        Symbol *copy = NEW(Symbol);
        *copy = *variable;
        map_set(&j->copies[i], variable, copy);
    }
}

/* Whether `node` is a loop that turns alike in all the iterations. One that stores would gain
 * nothing: the C compiler could no longer keep what it sums in a register. */
static bool is_common_loop(const Jam *j, const Node *node, Count *count)
{
    if (!read_count(node, count) || !count->is_declared || jumps_out(BODY(node), N_BREAK) ||
        jumps_out(BODY(node), N_CONTINUE) || effects_of(node) & EFFECT_STORES)
        return false;
    EACH(variable, j->own)
        if (mentions(count->start, variable) || mentions(count->bound, variable) ||
            mentions(count->step, variable))
            return false;
    return true;
}

/* Adds a statement to `block`, for all the iterations. */
static void interleave(Jam *j, const Node *node, Node *block)
{
    Count count;

    if (node->kind == N_BLOCK) {
        EACH(kid, node->kids)
            interleave(j, kid, block);
    } else if (is_common_loop(j, node, &count)) {
        Node *loop = copy_tree(node);
        BODY(loop) = make_leaf(N_BLOCK, NULL, node->loc);
        interleave(j, BODY(node), BODY(loop));
        PUSH(block->kids, loop);
        j->is_worth_it |= !is_constant(count.bound) || !is_constant(count.start);
    } else {
        Symbols declared = declared_in(node);
        EACH(variable, declared)
            make_own(j, variable);
        for (int i = 0; i < JAMMED; i++) {
            Node *copy = copy_tree(node);
            walk(copy, use_copy, &j->copies[i]);
            PUSH(block->kids, copy);
        }
    }
}

static Node *interleaved(Jam *j, const Partition *s)
{
    Node *body = make_leaf(N_BLOCK, NULL, s->body->loc);

    make_own(j, s->counts.items[0].counter);
    interleave(j, s->body, body);
    return body;
}

bool is_worth_jamming(const Partition *s)
{
    Jam j = {0};

    if (count_nodes(s->body) > MAX_JAMMED_NODES || s->privates.count > 0 ||
        jumps_out(s->body, N_CONTINUE) || find_through_calls(s->body, is_vector_math))
        return false;
    interleaved(&j, s);
    return j.is_worth_it;
}

typedef struct Marks {
    int loops, sums;
} Marks;

static void count_marks(Node *node, void *marks)
{
    Marks *m = marks;

    if (is_marked(node)) {
        m->loops++;
        m->sums += node->marking->reductions.count > 0 && node->marking->collapse == 1;
    } else if (node->kind == N_CALL && callee_of(node)) {
        m->loops += has_marked_loop(callee_of(node));
    }
}

bool jams_marked_sums(const Partition *s)
{
    Marks before = {0}, after = {0};

    walk(s->body, count_marks, &before);
    walk(interleaved(&(Jam){0}, s), count_marks, &after);
    return before.loops > 0 && before.sums == before.loops && after.loops == before.loops;
}

Node *jam(const Partition *s, Symbol *done, Node *block)
{
    Count count = s->counts.items[0];
    Jam j = {0};
    Node *body = interleaved(&j, s);

    for (int i = 0; i < JAMMED; i++) {
        Node *turns =
            make_binary(OP_ADD, &long_type, refer_to(done), make_number(&long_type, i, done->loc));
        PUSH(block->kids,
             make_declaration(map_at(&j.copies[i], count.counter), counter_after(count, turns)));
    }
    return body;
}
