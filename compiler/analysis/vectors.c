#include "analysis/vectors.h"

#include "analysis/uses.h"
#include "tree/tuning.h"

static bool is_variable(const Node *node)
{
    return node->kind == N_SYMBOL &&
           (node->symbol->kind == SYM_LOCAL || node->symbol->kind == SYM_FUNCTION);
}

static bool is_vector_math(const Node *node)
{
    if (is_polar(node))
        return find_node(node, is_variable);
    if (node->kind != N_BUILTIN || !node->library || !node->library->libmvec ||
        is_long_double(node->type))
        return false;
    /* Compilers make a product of a square, and a number of a call on numbers. */
    bool squares = calls_library(node, "pow") && ARGUMENT(node, 1)->kind == N_FLOAT &&
                   ARGUMENT(node, 1)->real == 2;
    return !squares && find_node(node, is_variable);
}

bool is_lane_call(const Node *node)
{
    if (node->kind == N_CALL)
        return callee_of(node) && callee_of(node)->suits_lanes;
    return is_vector_math(node) || is_complex_product(node) || is_prepared_division(node);
}

void judge_for_lanes(Symbol *function)
{
    Symbols callees_first = reachable_from(function);

    EACH(symbol, callees_first)
        if (symbol->kind == SYM_FUNCTION)
            symbol->suits_lanes =
                symbol->body && !obstacle_to_lanes(symbol) && needs_lanes(symbol->body);
}

static bool repeats(const Node *node)
{
    bool once =
        node->kind == N_DO && CONDITION(node)->kind == N_INT && CONDITION(node)->integer == 0;
    return node->kind == N_LOOP || (node->kind == N_DO && !once);
}

static bool has_lane_work(const Node *node, bool counts_products)
{
    if (!node || node->kind == N_SWITCH || node->kind == N_BLOCK_VALUE)
        return false;
    if ((is_lane_call(node) && (counts_products || !is_complex_product(node))) ||
        (repeats(node) && !obstacle_to_vectors(node, true)))
        return true;
    EACH(kid, node->kids)
        if (has_lane_work(kid, counts_products))
            return true;
    return false;
}

bool needs_lanes(const Node *node)
{
    return has_lane_work(node, true);
}

bool gains_from_lanes(const Node *node)
{
    return has_lane_work(node, false);
}

static bool blocks_lanes(const Node *node)
{
    if (node->kind == N_SWITCH || node->kind == N_BLOCK_VALUE)
        return jumps_out(node, N_RETURN) || jumps_out(node, N_CONTINUE) || jumps_out(node, N_BREAK);
    return node->kind == N_LABEL || node->kind == N_STORAGE ||
           (node->kind == N_DECLARE && node->symbol->align) ||
           (node->kind == N_DECLARE && node->symbol->type->size > MAX_LANE_OBJECT &&
            node->symbol->own.bits & ~(USE_READ | USE_OFFSET));
}

const char *obstacle_to_lanes(const Symbol *function)
{
    const Node *node = find_node(function->body, blocks_lanes);

    if (function->type->is_variadic || function->params.count >= 64)
        return "many arguments";
    if (!node)
        return NULL;
    return node->kind == N_LABEL     ? "a goto"
           : node->kind == N_DECLARE ? "a large or aligned local array"
           : node->kind == N_STORAGE ? "a local array of variable length"
           : node->kind == N_SWITCH  ? "a jump out of a switch"
                                     : "a jump out of a statement expression";
}

/* A table that is read by name is the same for every lane. */
static bool reads_table(const Node *index)
{
    const Node *array = POINTER(index)->kind == N_CAST ? OPERAND(POINTER(index)) : NULL;

    if (array && array->kind == N_INDEX)
        return reads_table(array);
    return array && array->kind == N_SYMBOL && never_changes(array->symbol);
}

static bool is_floating(const Node *node)
{
    return node->type && node->type->kind == TY_FLOAT;
}

static bool is_wide_variable(const Node *node)
{
    return node->kind == N_SYMBOL && node->type->kind == TY_INT && node->type->size > 4;
}

static bool tests_change_in(const Node *condition, const Node *body)
{
    if (!condition)
        return false;
    EACH(kid, condition->kids)
        if (tests_change_in(kid, body))
            return true;
    return is_wide_variable(condition) && changes(body, condition->symbol);
}

/* Few such integers fit a vector, and each takes a processor a cycle. Lanes that must wait for the
 * slowest of them lose more than they gain. */
static bool runs_on_wide_integers(const Node *loop)
{
    const Node *condition = CONDITION(loop);
    bool is_for = loop->kind == N_LOOP, has_counter = is_for && START(loop);

    return !find_node(loop, is_floating) &&
           (tests_change_in(condition, BODY(loop)) ||
            (is_for && !has_counter && tests_change_in(condition, STEP(loop))));
}

static const char *own_obstacle(const Node *node, bool in_lanes)
{
    if (node->kind == N_CALL && !(in_lanes && is_lane_call(node)))
        return callee_of(node) && callee_of(node)->body
                   ? obstacle_to_vectors(callee_of(node)->body, false)
                   : "a call that cannot be inlined";
    if (node->kind == N_BUILTIN && !node->library)
        return is_integer_division(node) && node->type->size > 4 ? "division of 64-bit integers"
               : is_complex_product(node) && !in_lanes ? "complex multiplication or division"
                                                       : NULL;
    if (node->kind == N_BUILTIN && !(node->library->flags & LIB_INLINE) &&
        find_node(node, is_variable) &&
        (is_vector_math(node) ? !in_lanes : !calls_library(node, "pow")))
        return format("a call of %s", node->text);
    if (node->kind == N_INDEX && !node->is_in_step && INDEX(node)->kind != N_INT &&
        !reads_table(node))
        return "indexing through a pointer or into a local array";
    if (repeats(node) && runs_on_wide_integers(node))
        return "a loop that ends on a 64-bit integer's value";
    if (node->type && is_long_double(node->type))
        return "long double";
    return node->kind == N_SWITCH       ? "a switch"
           : node->kind == N_GOTO       ? "a goto"
           : repeats(node) && !in_lanes ? "a loop"
                                        : NULL;
}

const char *obstacle_to_vectors(const Node *node, bool in_lanes)
{
    const char *obstacle = node ? own_obstacle(node, in_lanes) : NULL;

    for (int i = 0; node && !obstacle && i < node->kids.count; i++)
        obstacle = obstacle_to_vectors(KID(node, i), in_lanes);
    return obstacle;
}
