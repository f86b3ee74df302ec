/* Proves that a function stores to every element of an output before it reads any, so that the
 * output need not be zeroed first. It knows one way: a nest of loops over the whole block. */
#include "passes/access.h"
#include "passes/lanes.h"

typedef struct Nest {
    Symbol *output;
    LIST(Count) counts;
    Node *store;
} Nest;

static bool is_jump(const Node *node)
{
    return node->kind == N_GOTO || node->kind == N_LABEL || node->kind == N_RETURN;
}

static bool may_leave(const Node *node)
{
    return find_node(node, is_jump) || jumps_out(node, N_BREAK) || jumps_out(node, N_CONTINUE);
}

/* Follows the first mention of the output down to a store that every iteration makes. */
static bool descend(Nest *nest, Node *node)
{
    Count count;

    if (node->kind == N_BLOCK) {
        EACH(statement, node->kids) {
            if (mentions(statement, nest->output))
                return descend(nest, statement);
            if (may_leave(statement))
                return false;
        }
        return false;
    }
    if (is_op(node, N_ASSIGN, "=")) {
        nest->store = node;
        return mentions(node, nest->output) == 1 && KID(node, 0)->kind != N_MEMBER;
    }
    if (!read_count(node, &count) || may_leave(KID(node, 3)) || count.goes_down ||
        count.includes_bound || count.start->kind != N_INT || count.start->integer != 0 ||
        count.step->kind != N_INT || count.step->integer != 1)
        return false;
    PUSH(nest->counts, count);
    return descend(nest, KID(node, 3));
}

static void name_parameter(Node *size, void *loop)
{
    const Loop *l = loop;

    EACH(parameter, l->sizes)
        if (size->kind == N_SYMBOL && equal(size->symbol->name, parameter.name))
            size->symbol = l->function->params.items[parameter.param];
}

static bool block_bytes(Scope *scope, const Loop *loop, Operand operand, Sum *bytes)
{
    *bytes = constant_sum(innermost(loop->function->params.items[operand.param]->type->base)->size);
    EACH(i, operand.shape) {
        Dimension dimension = loop->signature->dimensions.items[i];
        Node *formula =
            dimension.formula ? copy_tree(dimension.formula)
            : dimension.fixed
                ? make_number(&long_type, dimension.fixed, NOWHERE)
                : make_reference(make_local(dimension.name, &long_type, NOWHERE), NOWHERE);
        Sum length;
        walk(formula, name_parameter, (void *)loop);
        if (!as_sum(scope, formula, &length))
            return false;
        *bytes = product(*bytes, length);
    }
    return true;
}

/* Each counter must step over exactly what the counters before it fill. */
static bool fills(Scope *scope, const Nest *nest, Access store, Sum whole)
{
    Sum filled = constant_sum(store.node->type->size), rest = store.bytes, bound, counter;
    Symbols used = {0};

    for (int round = 0; round < nest->counts.count; round++) {
        EACH(count, nest->counts) {
            if (has_symbol(used, count.counter) ||
                !same_sum(coefficient_of(rest, count.counter), filled) ||
                !as_sum(scope, count.bound, &bound) ||
                !as_sum(scope, make_reference(count.counter, NOWHERE), &counter))
                continue;
            rest = difference(rest, product(filled, counter));
            filled = product(filled, bound);
            PUSH(used, count.counter);
        }
    }
    return used.count == nest->counts.count && rest.count == 0 && same_sum(filled, whole);
}

bool is_overwritten(const Loop *loop, Operand operand)
{
    const Symbol *function = loop->function;

    if (!function->body)
        return false;
    Nest nest = {.output = function->params.items[operand.param]};
    if ((nest.output->own.bits & ~USE_READ) || !descend(&nest, function->body))
        return false;
    EACH(size, loop->sizes)
        if (function->params.items[size.param]->own.bits & (USE_WRITE | USE_ESCAPE))
            return false;

    int first = 0;
    while (!mentions(KID(function->body, first), nest.output))
        first++;
    Node *outermost = KID(function->body, first);
    Scope scope = scope_of(function, outermost);
    Accesses all = accesses_in(&scope, outermost), stores = accesses_in(&scope, KID(nest.store, 0));
    Sum whole;
    int alike = 0;
    if (stores.count == 0 || stores.items[0].base != nest.output || !stores.items[0].is_known)
        return false;
    EACH(access, all)
        alike += access.base == nest.output && access.is_known && !access.is_lent &&
                 same_sum(access.bytes, stores.items[0].bytes);
    return alike == mentions(outermost, nest.output) &&
           block_bytes(&scope, loop, operand, &whole) &&
           fills(&scope, &nest, stores.items[0], whole);
}
