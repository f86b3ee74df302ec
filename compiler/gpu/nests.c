/* People mark the outer loop of a nest, which suits a CPU. GPU threads that each took a row would
 * be few, and far apart in memory. So an inner loop is marked too where its iterations are sure to
 * be independent, and marked loops with nothing between them are collapsed.
 *
 *     #pragma omp parallel for              #pragma omp parallel for collapse(2)
 *     for (i = 1; i < m; i++)               for (i = 1; i < m; i++)
 *         for (j = 0; j < n; j++)     =>        for (j = 0; j < n; j++)
 *             y[i][j] = x[i - 1][j];                y[i][j] = x[i - 1][j];
 */
#include "gpu/teamwork.h"
#include "loops/inner.h"

static void mark_if_independent(Node *node, void *outer)
{
    Marking *marking = implied_marking(outer, node);

    if (marking)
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

static void mark_within(const Builder *b, Node *node, bool has_own_blocks)
{
    Partition partition;

    if (!node)
        return;
    if (can_share(b, node, &partition)) {
        OuterLoop outer = {b->function, node->marking, partition.body, has_own_blocks};
        if (!node->marking->is_implied)
            walk(partition.body, mark_if_independent, &outer);
        while (deepen(b, node))
            continue;
    }
    EACH(kid, node->kids)
        mark_within(b, kid, has_own_blocks);
}

void mark_nests(const Builder *b, bool has_own_blocks)
{
    mark_within(b, b->function->body, has_own_blocks);
}
