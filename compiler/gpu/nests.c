/* People mark the outer loop of a nest, which suits a CPU. GPU threads that each took a row would
 * be few, and far apart in memory. So an inner loop is marked too where its iterations are sure to
 * be independent, and marked loops with nothing between them are collapsed.
 *
 *     #pragma omp parallel for              #pragma omp parallel for collapse(2)
 *     for (i = 1; i < m; i++)               for (i = 1; i < m; i++)
 *         for (j = 0; j < n; j++)     =>        for (j = 0; j < n; j++)
 *             y[i][j] = x[i - 1][j];                y[i][j] = x[i - 1][j];
 */
#include "analysis/independence.h"
#include "gpu/teamwork.h"

typedef struct Nest {
    const Builder *builder;
    const Marking *outer;
    bool has_own_blocks;
} Nest;

static void mark_if_independent(Node *node, void *nest)
{
    const Nest *n = nest;

    if (node->kind != N_LOOP || node->marking)
        return;
    Marking *marking = NEW(Marking);
    *marking = (Marking){.collapse = 1, .reductions = n->outer->reductions, .is_implied = true};
    if (is_sure_to_be_independent(n->builder->function, node, marking, n->has_own_blocks))
        node->marking = marking;
}

static bool reduces(const Partition *outer, Reduced reduced)
{
    EACH(own, outer->reductions)
        if (own.variable == reduced.variable && equal(own.op, reduced.op))
            return true;
    return false;
}

/* Collapses one more loop, or all that it collapses itself. False if that cannot be done. */
static bool deepen(const Builder *b, Node *loop)
{
    Marking *own = loop->marking, *deeper = NEW(Marking);
    Partition outer, inner, both;

    if (!can_share(b, loop, &outer))
        return false;
    Node *next = nested_loop(loop, outer.counts.count + 1);
    if (next == nested_loop(loop, outer.counts.count) || !can_share(b, next, &inner))
        return false;
    *deeper = *own;
    deeper->collapse = outer.counts.count + inner.counts.count;
    deeper->keeps_some_order |= next->marking->keeps_some_order;
    loop->marking = deeper;

    bool is_sound = can_share(b, loop, &both) && both.counts.count == deeper->collapse &&
                    inner.arrays.count <= both.arrays.count;
    EACH(reduced, inner.reductions)
        is_sound = is_sound && reduces(&both, reduced);
    if (!is_sound)
        loop->marking = own;
    return is_sound;
}

static void mark_within(Nest nest, Node *node)
{
    Partition partition;

    if (!node)
        return;
    if (can_share(nest.builder, node, &partition)) {
        nest.outer = node->marking;
        if (!node->marking->is_implied)
            walk(partition.body, mark_if_independent, &nest);
        while (deepen(nest.builder, node))
            continue;
    }
    EACH(kid, node->kids)
        mark_within(nest, kid);
}

void mark_nests(const Builder *b, bool has_own_blocks)
{
    mark_within((Nest){b, NULL, has_own_blocks}, b->function->body);
}
