#include "analysis/dependence.h"

#include "analysis/reductions.h"

static Node *only_statement(Node *node)
{
    while (node->kind == N_BLOCK && node->kids.count == 1)
        node = KID(node, 0);
    return node;
}

Node *nested_loop(Node *loop, int64_t depth)
{
    for (; depth > 1 && only_statement(BODY(loop))->kind == N_LOOP; depth--)
        loop = only_statement(BODY(loop));
    return loop;
}

/* Whether the first thing that `node` does with a variable is to give it a new value. */
static bool sets_first(const Node *node, const Symbol *variable)
{
    if (!node)
        return false;
    if (is_assignment(node))
        return TARGET(node)->kind == N_SYMBOL && TARGET(node)->symbol == variable &&
               !mentions(VALUE(node), variable);
    if (node->kind != N_BLOCK && !is_binary(node, OP_COMMA) && node->kind != N_LOOP)
        return false;
    EACH(kid, node->kids)
        if (mentions(kid, variable))
            return (node->kind != N_LOOP || kid_at == 0) && sets_first(kid, variable);
    return false;
}

/* A copy of a marked loop has its marking. */
static bool is_same_loop(const Node *node, const Node *loop)
{
    return node == loop || (node && is_marked(node) && node->marking == loop->marking);
}

static bool contains(const Node *node, const Node *loop)
{
    for (int i = 0; node && i < node->kids.count; i++)
        if (contains(KID(node, i), loop))
            return true;
    return is_same_loop(node, loop);
}

static bool has_own_copy(const Node *node, const Symbol *variable)
{
    return is_marked(node) && has_string(node->marking->privates, variable->name);
}

/* Whether each use of a variable outside `loop` comes after it has been given a new value. */
static bool ignores_value(const Node *node, const Symbol *variable, const Node *loop)
{
    bool is_renewed = false;

    if (is_same_loop(node, loop) || !mentions(node, variable))
        return true;
    if (!contains(node, loop) && (sets_first(node, variable) || has_own_copy(node, variable)))
        return true;
    EACH(kid, node->kids) {
        if (contains(kid, loop) || has_entry(kid))
            is_renewed = false;
        if (!is_renewed && !ignores_value(kid, variable, loop))
            return false;
        is_renewed |= node->kind == N_BLOCK && !contains(kid, loop) && !has_entry(kid) &&
                      sets_first(kid, variable);
    }
    return node->kind != N_SYMBOL;
}

static const char *sort_variable(const Symbol *function, const Node *loop, const Marking *marking,
                                 Symbol *variable, Partition *s)
{
    EACH(reduction, marking->reductions) {
        if (!equal(reduction.name, variable->name) || reduction.bytes)
            continue;
        PUSH(s->reductions, {reduction.op, variable});
        return obstacle_to_reduction(s->body, variable, reduction.op);
    }
    PUSH(s->privates, variable);
    if (!has_string(marking->privates, variable->name) && !sets_first(s->body, variable))
        return format("'%s' is carried from one iteration to the next, and no 'reduction' names it",
                      variable->name);
    return ignores_value(function->body, variable, loop)
               ? NULL
               : format("the last value of '%s' may be used after it", variable->name);
}

static int times_exposed(const Node *node, const Symbol *variable)
{
    int times = node && exposed_by(node) == variable;

    for (int i = 0; node && i < node->kids.count; i++)
        times += times_exposed(KID(node, i), variable);
    return times;
}

static bool declares_storage(const Node *node, const Symbol *pointer)
{
    if (node && node->kind == N_DECLARE && node->symbol == pointer)
        return INITIALISER(node) && INITIALISER(node)->kind == N_STORAGE;
    for (int i = 0; node && i < node->kids.count; i++)
        if (declares_storage(KID(node, i), pointer))
            return true;
    return false;
}

bool is_fixed_base(const Symbol *function, const Symbol *base)
{
    if (!base || !is_pointer(base->type))
        return base != NULL;
    return (has_symbol(function->params, base) || declares_storage(function->body, base)) &&
           !changes(function->body, base);
}

/* Each lane or thread has its own copy of the counters, the privates and the reductions. A pointer
 * from outside the loop would not lead to that copy. */
static const char *check_copies(const Symbol *function, const Partition *s)
{
    Symbols copied = {0};

    EACH(count, s->counts) {
        if (times_exposed(s->body, count.counter) > 0)
            return format("it takes the address of its counter '%s'", count.counter->name);
        PUSH(copied, count.counter);
    }
    EACH(variable, s->privates)
        PUSH(copied, variable);
    EACH(reduced, s->reductions)
        PUSH(copied, reduced.variable);
    EACH(variable, copied) {
        bool may_be_reached = variable->own.bits & USE_ESCAPE;
        EACH(access, s->accesses)
            may_be_reached |= access.base == variable || !is_fixed_base(function, access.base);
        if (may_be_reached &&
            times_exposed(function->body, variable) > times_exposed(s->body, variable))
            return format("it may reach '%s' through a pointer", variable->name);
    }
    return NULL;
}

static bool varies(const Partition *s, Polynomial sum)
{
    EACH(term, sum)
        EACH(factor, term.factors)
            if (has_symbol(s->scope.varying, factor))
                return true;
    return false;
}

/* y[i * n + j] is another element for each i, but y[i + j] is not. */
static bool tells_apart(const Partition *s, Access write)
{
    EACH(count, s->counts) {
        Polynomial own = coefficient_of(write.bytes, count.counter);
        if (own.count == 0 || varies(s, own))
            return false;
        EACH(other, s->scope.varying) {
            Polynomial theirs = coefficient_of(write.bytes, other);
            if (other != count.counter &&
                (same_polynomial(own, theirs) ||
                 same_polynomial(own, difference((Polynomial){0}, theirs))))
                return false;
        }
    }
    return true;
}

/* As `a[i][0]` and `a[i][n - 1]` are. */
static bool are_in_own_row(const Partition *s, Access write, Access other)
{
    const Node *row = row_around(write.node), *others = row_around(other.node);

    if (!row || !others || write.is_lent || other.is_lent || !are_alike(row, others))
        return false;
    EACH(count, s->counts)
        if (!mentions(row, count.counter))
            return false;
    EACH(variable, s->scope.varying) {
        bool is_counter = false;
        EACH(count, s->counts)
            is_counter |= count.counter == variable;
        if (!is_counter && mentions(row, variable))
            return false;
    }
    return true;
}

/* Whether `other` could be what another iteration writes. */
static bool may_meet(const Partition *s, Access write, Access other)
{
    Polynomial gap = difference(write.bytes, other.bytes);

    if (are_in_own_row(s, write, other))
        return false;
    EACH(count, s->counts) {
        Polynomial step = coefficient_of(write.bytes, count.counter);
        if (!other.is_known || !same_polynomial(step, coefficient_of(other.bytes, count.counter)))
            return true;
        EACH(term, gap) {
            int64_t unit = step.items[0].coefficient;
            if (unit != -1 && term.coefficient % unit == 0 &&
                same_polynomial((Polynomial){&term, 1, 1},
                                product((Polynomial){step.items, 1, 1},
                                        constant_polynomial(term.coefficient / unit))))
                return true;
        }
    }
    return false;
}

static bool is_same_place(Access a, Access b)
{
    return a.is_known && b.is_known && same_polynomial(a.bytes, b.bytes);
}

/* What the tests and steps of the loops read. */
static Accesses read_by_headers(Partition *s)
{
    Node *headers = make_leaf(N_BLOCK, NULL, s->body->loc);

    EACH(count, s->counts) {
        PUSH(headers->kids, count.bound);
        PUSH(headers->kids, count.step);
    }
    return accesses_in(&s->scope, headers);
}

static const char *check_write(Partition *s, const Marking *marking, Access write)
{
    Accesses headers = read_by_headers(s);

    if (!write.base || !write.is_known)
        return format("where it writes%s does not follow from its counter",
                      write.base ? format(" in '%s'", write.base->name) : "");
    if (!tells_apart(s, write))
        return format("several iterations may write the same element of '%s'", write.base->name);
    EACH(other, s->accesses) {
        bool is_doubtful = marking->keeps_some_order && !is_same_place(write, other);
        if (other.base == write.base && (is_doubtful || may_meet(s, write, other)))
            return format("one iteration may use an element of '%s' that another writes",
                          write.base->name);
    }
    EACH(read, headers)
        if (!read.base || read.base == write.base)
            return format("its bound or its step may depend on what it writes in '%s'",
                          write.base->name);
    return NULL;
}

/* Reductions of arrays */

typedef struct Search {
    const char *name;
    Symbols declared;
    Symbol *found;
} Search;

static void note_if_named(Node *node, void *search)
{
    Search *s = search;

    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL &&
        equal(node->symbol->name, s->name) && !has_symbol(s->declared, node->symbol))
        s->found = node->symbol;
}

static const Symbol *reduced_array_in(const Partition *s, Access access)
{
    EACH(reduced, s->arrays)
        if (array_indexed_by(access.node) == reduced.array)
            return reduced.array;
    return NULL;
}

/* A thread has its own copy of the array, to which no other pointer would lead. */
static const char *check_other_ways(const Symbol *function, Partition *s, const Symbol *array)
{
    Accesses headers = read_by_headers(s);

    EACH(own, s->accesses) {
        if (reduced_array_in(s, own) != array)
            continue;
        EACH(other, s->accesses)
            if (reduced_array_in(s, other) != array &&
                (other.base == own.base || !is_fixed_base(function, other.base) ||
                 !is_fixed_base(function, own.base)))
                return format("it may reach '%s' through another pointer", array->name);
        EACH(read, headers)
            if (read.base == own.base || !is_fixed_base(function, read.base))
                return format("its bound or its step may depend on what it writes in '%s'",
                              array->name);
    }
    return NULL;
}

static const char *sort_arrays(const Symbol *function, const Marking *marking, Partition *s)
{
    EACH(reduction, marking->reductions) {
        Search search = {reduction.name, declared_in(s->body), NULL};
        walk(s->body, note_if_named, &search);
        Symbol *array = search.found;
        bool is_whole = array && array->type->kind == TY_ARRAY;
        if (!is_whole && !(array && reduction.bytes && is_pointer(array->type)))
            continue;
        Symbol *each =
            make_local(array->name, unqualified(innermost(array->type->base)), array->loc);
        Node *bytes =
            reduction.bytes ? reduction.bytes : make_number(&long_type, array->type->size, NOWHERE);
        const char *obstacle = obstacle_to_array_reduction(s->body, array, each, reduction.op);
        if (obstacle)
            return obstacle;
        PUSH(s->arrays, {array, bytes, {reduction.op, each}});
    }
    EACH(reduced, s->arrays) {
        const char *obstacle = check_other_ways(function, s, reduced.array);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

static const char *check_memory(Partition *s, const Marking *marking)
{
    Symbols own = declared_in(s->body);

    EACH(variable, s->privates)
        add_symbol(&own, variable);
    EACH(write, s->accesses) {
        if (!write.writes || reduced_array_in(s, write) ||
            (write.base && has_symbol(own, write.base) && !is_pointer(write.base->type)))
            continue;
        s->writes_memory = true;
        const char *obstacle = check_write(s, marking, write);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

static bool is_storage(const Node *node)
{
    return node->kind == N_STORAGE;
}

bool needs_scratch(const Symbol *function)
{
    return !function->is_shared && find_through_calls(function->body, is_storage);
}

bool has_marked_loop(const Symbol *function)
{
    return !function->is_shared && find_through_calls(function->body, is_marked);
}

static bool leads_to_pointer(const Node *node)
{
    return node->type && holds(is_pointer(node->type) ? node->type->base : node->type, is_pointer);
}

/* Nobody has promised that the writes of a loop which we mark leave its bound and its step alone.
 * So what those read counts among its accesses, which analysis/independence.h must tell apart. */
static void add_header_reads(Partition *s)
{
    Accesses headers = read_by_headers(s);

    EACH(read, headers)
        PUSH(s->accesses, read);
    EACH(count, s->counts)
        if (find_node(count.bound, leads_to_pointer) || find_node(count.step, leads_to_pointer))
            PUSH(s->accesses, {.node = count.bound});
}

/* Loops collapse while their ranges do not depend on each other. */
static void read_counts(Node *loop, int64_t depth, Partition *s)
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
        if (inner != loop && jumps_out(BODY(inner), N_BREAK))
            return;
        PUSH(s->counts, count);
        s->body = BODY(inner);
    }
}

const char *partition_with_arrays(const Symbol *function, Node *loop, const Marking *marking,
                                  int64_t depth, Partition *s)
{
    *s = (Partition){.scope = scope_of(function, loop)};
    read_counts(loop, depth, s);
    if (marking->obstacle)
        return marking->obstacle;
    if (s->counts.count == 0)
        return "it does not count an integer to a fixed bound";
    if (jumps_out(s->body, N_BREAK) || jumps_out(s->body, N_RETURN) || has_goto(s->body) ||
        has_label(s->body) || has_entry(s->body))
        return "it can be left early";
    if (find_through_calls(s->body, is_storage))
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
    if (marking->is_implied)
        add_header_reads(s);
    const char *obstacle = check_copies(function, s);
    if (!obstacle)
        obstacle = sort_arrays(function, marking, s);
    return obstacle ? obstacle : check_memory(s, marking);
}

const char *partition_loop(const Symbol *function, Node *loop, const Marking *marking,
                           int64_t depth, Partition *s)
{
    const char *obstacle = partition_with_arrays(function, loop, marking, depth, s);

    if (obstacle || s->arrays.count == 0)
        return obstacle;
    return format("it reduces the array '%s'", s->arrays.items[0].array->name);
}

const char *partition_for_threads(const Symbol *function, Node *loop, Partition *s)
{
    return partition_with_arrays(function, loop, loop->marking, 1, s);
}

const char *partition_for_team(const Symbol *function, Node *loop, Partition *s)
{
    return partition_with_arrays(function, loop, loop->marking, loop->marking->collapse, s);
}
