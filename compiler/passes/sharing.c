#include "passes/sharing.h"

#include "passes/lanes.h"

static Node *only_statement(Node *node)
{
    while (node->kind == N_BLOCK && node->kids.count == 1)
        node = KID(node, 0);
    return node;
}

Node *nested_loop(Node *loop, int64_t depth)
{
    for (; depth > 1 && only_statement(KID(loop, 3))->kind == N_LOOP; depth--)
        loop = only_statement(KID(loop, 3));
    return loop;
}

/* Whether the first thing that `node` does with a variable is to give it a new value. */
static bool sets_first(const Node *node, const Symbol *variable)
{
    if (is_op(node, N_ASSIGN, "="))
        return KID(node, 0)->kind == N_SYMBOL && KID(node, 0)->symbol == variable &&
               !mentions(KID(node, 1), variable);
    if (node->kind != N_BLOCK && !is_op(node, N_BINARY, ",") && node->kind != N_LOOP)
        return false;
    EACH(kid, node->kids)
        if (mentions(kid, variable))
            return (node->kind != N_LOOP || kid_at == 0) && sets_first(kid, variable);
    return false;
}

/* A copy of a marked loop has its marking. */
static bool is_loop(const Node *node, const Node *loop)
{
    return node == loop || (node && is_marked(node) && node->marking == loop->marking);
}

static bool contains(const Node *node, const Node *loop)
{
    for (int i = 0; node && i < node->kids.count; i++)
        if (contains(KID(node, i), loop))
            return true;
    return is_loop(node, loop);
}

/* Whether each use of a variable outside `loop` is in a statement that first gives it a value. */
static bool ignores_value(const Node *node, const Symbol *variable, const Node *loop)
{
    if (is_loop(node, loop) || !mentions(node, variable))
        return true;
    if (!contains(node, loop) && sets_first(node, variable))
        return true;
    EACH(kid, node->kids)
        if (!ignores_value(kid, variable, loop))
            return false;
    return node->kind != N_SYMBOL;
}

static bool updates_only(const Node *node, const Symbol *variable)
{
    Symbols assigned = assigned_in(node);
    return assigned.count == 1 && assigned.items[0] == variable && !lends_pointer(node);
}

static bool stores(const Node *node)
{
    return is_update(node) && !variable_of(KID(node, 0));
}

/* Whether a variable is read only by statements that do nothing but update it. */
static bool only_accumulates(const Node *node, const Symbol *variable)
{
    if (!mentions(node, variable))
        return true;
    if (node->type && is_update(node) && variable_of(KID(node, 0)) == variable)
        return true;
    if (node->kind == N_IF && updates_only(node, variable) && !find_node(node, stores) &&
        !jumps_out(node, N_CONTINUE))
        return true;
    if (node->type && !is_op(node, N_BINARY, ","))
        return false;
    EACH(kid, node->kids)
        if (!only_accumulates(kid, variable) ||
            (kid && node->kind == N_DECLARE && mentions(kid, variable)))
            return false;
    return true;
}

static const char *sort_variable(const Symbol *function, const Node *loop, const Marking *marking,
                                 Symbol *variable, Sharing *s)
{
    EACH(reduction, marking->reductions) {
        if (!equal(reduction.name, variable->name))
            continue;
        bool fits = is_one_of(reduction.op, "& | ^")
                        ? is_integer(variable->type)
                        : is_real(variable->type) || (variable->type->kind == TY_COMPLEX &&
                                                      is_one_of(reduction.op, "+ *"));
        PUSH(s->reductions, {reduction.op, variable});
        return !fits
                   ? format("'%s' is no number that '%s' can reduce", variable->name, reduction.op)
               : only_accumulates(s->body, variable)
                   ? NULL
                   : format("it uses the running value of '%s'", variable->name);
    }
    PUSH(s->privates, variable);
    if (has_string(marking->privates, variable->name))
        return NULL;
    if (!sets_first(s->body, variable))
        return format("'%s' is carried from one iteration to the next, and no 'reduction' names it",
                      variable->name);
    return ignores_value(function->body, variable, loop)
               ? NULL
               : format("the last value of '%s' may be used after it", variable->name);
}

static bool varies(const Sharing *s, Sum sum)
{
    EACH(term, sum)
        EACH(factor, term.factors)
            if (has_symbol(s->scope.varying, factor))
                return true;
    return false;
}

/* y[i * n + j] is another element for each i, but y[i + j] is not. */
static bool tells_apart(const Sharing *s, Access write)
{
    EACH(count, s->counts) {
        Sum own = coefficient_of(write.bytes, count.counter);
        if (own.count == 0 || varies(s, own))
            return false;
        EACH(other, s->scope.varying) {
            Sum theirs = coefficient_of(write.bytes, other);
            if (other != count.counter &&
                (same_sum(own, theirs) || same_sum(own, difference((Sum){0}, theirs))))
                return false;
        }
    }
    return true;
}

/* Whether `other` could be what another iteration writes. */
static bool may_meet(const Sharing *s, Access write, Access other)
{
    Sum gap = difference(write.bytes, other.bytes);

    EACH(count, s->counts) {
        Sum step = coefficient_of(write.bytes, count.counter);
        if (!other.is_known || !same_sum(step, coefficient_of(other.bytes, count.counter)))
            return true;
        EACH(term, gap) {
            int64_t unit = step.items[0].coefficient;
            if (unit != -1 && term.coefficient % unit == 0 &&
                same_sum((Sum){&term, 1, 1},
                         product((Sum){step.items, 1, 1}, constant_sum(term.coefficient / unit))))
                return true;
        }
    }
    return false;
}

static const char *check_memory(Sharing *s)
{
    Symbols own = declared_in(s->body);

    EACH(variable, s->privates)
        add_symbol(&own, variable);
    EACH(write, s->accesses) {
        if (!write.writes ||
            (write.base && has_symbol(own, write.base) && !is_pointer(write.base->type)))
            continue;
        s->writes_memory = true;
        if (!write.base || !write.is_known)
            return format("where it writes%s does not follow from its counter",
                          write.base ? format(" in '%s'", write.base->name) : "");
        if (!tells_apart(s, write))
            return format("several iterations may write the same element of '%s'",
                          write.base->name);
        EACH(other, s->accesses)
            if (other.base == write.base && may_meet(s, write, other))
                return format("one iteration may use an element of '%s' that another writes",
                              write.base->name);
    }
    return NULL;
}

static bool is_goto(const Node *node)
{
    return node->kind == N_GOTO || node->kind == N_LABEL;
}

static bool has_storage(const Node *node)
{
    return node->kind == N_STORAGE ||
           (node->kind == N_CALL && callee_of(node) && needs_scratch(callee_of(node)));
}

/* Loops collapse while their ranges do not depend on each other. */
static void read_counts(Node *loop, int64_t depth, Sharing *s)
{
    Count count;

    for (Node *inner = loop; s->counts.count < depth && read_count(inner, &count);
         inner = only_statement(s->body)) {
        Symbols changed = assigned_in(loop);
        EACH(variable, changed)
            if (inner != loop &&
                (mentions(count.start, variable) || mentions(count.bound, variable) ||
                 mentions(count.step, variable)))
                return;
        if (inner != loop && jumps_out(KID(inner, 3), N_BREAK))
            return;
        PUSH(s->counts, count);
        s->body = KID(inner, 3);
    }
}

const char *plan_sharing(const Symbol *function, Node *loop, const Marking *marking, int64_t depth,
                         Sharing *s)
{
    *s = (Sharing){.scope = scope_of(function, loop)};
    read_counts(loop, depth, s);
    if (marking->obstacle)
        return marking->obstacle;
    if (s->counts.count == 0)
        return "it does not count an integer to a fixed bound";
    if (jumps_out(s->body, N_BREAK) || jumps_out(s->body, N_RETURN) ||
        find_node(s->body, is_goto) || has_entry(s->body))
        return "it can be left early";
    if (find_node(s->body, has_storage))
        return "each iteration needs a local array of variable length";

    Symbols assigned = assigned_in(s->body), declared = declared_in(s->body);
    EACH(variable, assigned) {
        const char *obstacle = has_symbol(declared, variable)
                                   ? NULL
                                   : sort_variable(function, loop, marking, variable, s);
        if (obstacle)
            return obstacle;
    }
    EACH(count, s->counts)
        if (count_at > 0 && !count.is_declared &&
            !ignores_value(function->body, count.counter, loop))
            return format("the last value of '%s' may be used after it", count.counter->name);
    s->accesses = accesses_in(&s->scope, s->body);
    return check_memory(s);
}
