/* gcc makes one fused instruction of a difference and a sum of products that stand side by side,
 * even where fusing is turned off. In code that could have such a pair, `a * b` is printed as
 * `uf_mul(a, b)`, which prevents that: see support/arith.h. Other code is spared the cost. */
#include "lower/lower.h"

static bool has_neighbours(const Node *node)
{
    if (!node->type)
        return false;
    bool moves = (node->kind == N_BINARY || is_update(node)) && is_pointer(node->type);
    return moves || node->kind == N_INDEX || node->type->kind == TY_COMPLEX ||
           is_aggregate(node->type);
}

/* Whether a C compiler could make a difference of it, or of a sum with it. */
static bool may_subtract(const Node *node)
{
    if (node->kind == N_SYMBOL)
        return node->symbol->kind == SYM_GLOBAL;
    if (!node->type || (node->type->kind != TY_FLOAT && node->type->kind != TY_COMPLEX))
        return false;
    if (node->kind == N_BUILTIN)
        return true;
    if (node->kind == N_FLOAT)
        return node->real < 0;
    if (node->kind == N_CAST)
        return is_integer(OPERAND(node)->type);
    return node->op & (OP_SUBTRACT | OP_NEGATE | OP_DECREMENT);
}

static bool any_has(Symbols symbols, bool (*matches)(const Node *))
{
    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION && find_node(symbol->body, matches))
            return true;
    return false;
}

void guard_products(Program *program)
{
    EACH(root, program->host_roots) {
        Symbols reached = reachable_from(root);
        if (any_has(reached, has_neighbours) && any_has(reached, may_subtract))
            EACH(symbol, reached)
                symbol->guards_products = true;
    }
}
