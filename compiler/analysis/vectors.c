#include "analysis/vectors.h"

bool is_vector_math(const Node *node)
{
    return node->kind == N_BUILTIN && node->library && node->library->libmvec &&
           !is_long_double(node->type);
}

bool has_vector_builtin(const Node *call)
{
    if (!call->library)
        return call->helper == HELP_BITS || call->helper == HELP_UNLIKELY ||
               call->helper == HELP_HALF || is_integer_division(call) || is_prepared_division(call);

    int flags = call->library->flags;
    if (flags & (LIB_WRITES | LIB_GENERIC) || calls_library(call, "bswap16"))
        return false;
    return flags & (LIB_INLINE | LIB_BUILTIN) || is_vector_math(call);
}

static bool is_local(const Node *node)
{
    return node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL;
}

static bool defeats_c_compiler(const Node *node)
{
    switch (node->kind) {
    case N_CALL:
        return !callee_of(node) || !callee_of(node)->body;
    case N_BUILTIN:
        if (!node->library)
            return is_complex_product(node) || (is_integer_division(node) && node->type->size > 4);
        return !(node->library->flags & LIB_INLINE) && find_node(node, is_local);
    case N_INDEX:
        return INDEX(node)->kind != N_INT;
    case N_DO:
        return CONDITION(node)->kind != N_INT || CONDITION(node)->integer != 0;
    case N_LOOP:
    case N_SWITCH:
    case N_GOTO:
        return true;
    default:
        return node->type && is_real(node->type) && !fits_a_variable(node->type);
    }
}

bool is_plain_arithmetic(const Node *node)
{
    return !find_through_calls(node, defeats_c_compiler);
}
