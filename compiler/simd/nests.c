#include "simd/nests.h"

#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "tree/tuning.h"

/* Whether neighbouring iterations may be more than a vector apart in memory. */
static bool lies_apart(const Partition *s, Access access)
{
    Polynomial step = coefficient_of(access.bytes, s->counts.items[0].counter);

    EACH(term, step)
        if (term.factors.count > 0 || term.coefficient > VECTOR_BYTES ||
            term.coefficient < -VECTOR_BYTES)
            return true;
    return false;
}

static bool has_node(const Node *tree, const Node *node)
{
    for (int i = 0; tree && i < tree->kids.count; i++)
        if (has_node(KID(tree, i), node))
            return true;
    return tree == node;
}

/* Of the accesses in `part` of the body. */
static int count_apart(const Partition *s, const Node *part)
{
    int count = 0;

    EACH(access, s->accesses)
        count += lies_apart(s, access) && has_node(part, access.node);
    return count;
}

/* A short one is as good as unrolled. */
static bool is_long_loop(const Node *node)
{
    Count count;

    if (!is_loop(node) || !read_count(node, &count))
        return is_loop(node) && !(node->kind == N_DO && is_constant(CONDITION(node)));
    if (count.start->kind != N_INT || count.bound->kind != N_INT)
        return true;
    double distance = (double)count.bound->integer - (double)count.start->integer;
    return distance > SHORT_LOOP_TRIPS || distance < -SHORT_LOOP_TRIPS;
}

/* The loops that could take the lanes */

typedef struct Search {
    const OuterLoop *outer;
    const Partition *partition;
    Nodes loops;
    LIST(Marking *) markings;
} Search;

static bool goes_along_rows(const Search *s, Node *loop, const Marking *marking)
{
    Partition own;

    return !partition_loop(s->outer->function, loop, marking, 1, &own) &&
           count_apart(&own, own.body) < count_apart(s->partition, own.body);
}

static void find_innermost(Search *s, Node *node)
{
    int found = s->loops.count;

    if (!node)
        return;
    EACH(kid, node->kids)
        find_innermost(s, kid);
    if (s->loops.count > found || !is_long_loop(node))
        return;
    Marking *marking = implied_marking(s->outer, node);
    if (marking && goes_along_rows(s, node, marking)) {
        PUSH(s->loops, node);
        PUSH(s->markings, marking);
    }
}

/* Whether a loop that would be left without lanes has math in it. */
static bool strands_math(const Search *s, const Node *node, bool is_in_loop)
{
    if (!node)
        return false;
    EACH(loop, s->loops)
        if (loop == node)
            return false;
    if (is_in_loop && is_vector_math(node))
        return true;

    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    if (callee && find_through_calls(callee->body, is_vector_math) &&
        (is_in_loop || find_through_calls(callee->body, is_long_loop)))
        return true;
    bool is_deepest = is_long_loop(node);
    EACH(loop, s->loops)
        is_deepest &= !has_node(node, loop);
    EACH(kid, node->kids)
        if (strands_math(s, kid, is_in_loop || is_deepest))
            return true;
    return false;
}

bool hand_lanes_inward(const OuterLoop *outer, const Partition *partition)
{
    Search s = {.outer = outer, .partition = partition};

    find_innermost(&s, partition->body);
    if (s.loops.count == 0 || strands_math(&s, partition->body, false))
        return false;
    EACH(loop, s.loops)
        loop->marking = s.markings.items[loop_at];
    return true;
}

/* Lanes that each take a row */

static void add_real_cycles(Node *node, void *cycles)
{
    if (node->type && node->type->kind == TY_FLOAT && node->op & ~(OP_ASSIGN | OP_DEREFERENCE))
        *(int64_t *)cycles += own_cycles(node);
}

/* Such a loop waits for each turn, and lanes fill the waits. */
static bool is_long_recurrence(Node *loop, int gathers)
{
    Symbols assigned = assigned_in(BODY(loop)), declared = declared_in(BODY(loop));
    int64_t cycles = 0;
    bool carries = false;

    EACH(variable, assigned)
        carries |= !has_symbol(declared, variable);
    walk(BODY(loop), add_real_cycles, &cycles);
    return carries && cycles > (int64_t)gathers * ROW_GATHER_CYCLES;
}

/* Whether some loop that has no other in it gains from lanes. */
static bool has_gaining_loop(const Partition *s, Node *node)
{
    if (!node)
        return false;
    if (is_long_loop(node) && !find_node(BODY(node), is_long_loop))
        return count_apart(s, node) == 0 || is_long_recurrence(node, count_apart(s, node));
    if (node->kind == N_CALL && count_apart(s, node) == 0 && find_through_calls(node, is_long_loop))
        return true;
    EACH(kid, node->kids)
        if (has_gaining_loop(s, kid))
            return true;
    return false;
}

bool is_bound_by_gathers(const Partition *s)
{
    return find_through_calls(s->body, is_long_loop) &&
           !find_through_calls(s->body, is_vector_math) && !has_gaining_loop(s, s->body);
}
