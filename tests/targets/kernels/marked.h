/* Functions with awkward marked loops. Each has the signature (n)->(n), and on small whole numbers
 * gives exact results in any order. */
#ifndef TARGETS_MARKED_H
#define TARGETS_MARKED_H

#define EACH_MARKED(X)  \
    X(in_steps)         \
    X(old_style)        \
    X(skipping)         \
    X(all_operators)    \
    X(between_loops)    \
    X(through_helpers)  \
    X(with_locals)      \
    X(leaving_early)    \
    X(nested)           \
    X(carried)          \
    X(running_total)    \
    X(searching)        \
    X(lending)          \
    X(with_records)     \
    X(unevenly)         \
    X(wrapping)         \
    X(narrow_counters)  \
    X(conditional)      \
    X(false_reductions) \
    X(pointed_at)

#define DECLARE_MARKED(name) void name(int n, const double x[n], double y[n]);
EACH_MARKED(DECLARE_MARKED)

#endif
