/* The plain formula for a complex product has no branch, and is either right or a NaN in both
 * parts. If a function can only hand a NaN on to its results, then a block that is computed
 * with the plain formulas needs just one test, at the end.
 *
 *     return uf_cmul(a, b);    =>    return uf_cproduct(a, b);
 *
 * The loop over blocks does a block again, with the original, if it finds a NaN among the results.
 */
#include "analysis/vectors.h"
#include "simd/simd.h"

static bool is_inexact(const Node *node)
{
    return node && node->type && (node->type->kind == TY_FLOAT || node->type->kind == TY_COMPLEX);
}

/* Of a node with a floating operand. */
static bool hands_on_nan(const Node *node)
{
    switch (node->kind) {
    case N_BUILTIN:
        return complex_op(node) || is_complex_conversion(node) || node->helper == HELP_CNEG ||
               is_conjugate(node) || calls_library(node, "creal cimag") ||
               (calls_library(node, "fabs sqrt") && !is_long_double(node->type));
    case N_UNARY:
    case N_BINARY:
    case N_ASSIGN:
    case N_CAST:
    case N_MEMBER:
    case N_COMPLEX:
        return is_inexact(node) || is_pointer(node->type);
    case N_CHOICE:
        return !is_inexact(CONDITION(node));
    default:
        return node->kind == N_CALL || node->kind == N_BLOCK || node->kind == N_DECLARE ||
               node->kind == N_RETURN || node->kind == N_INIT;
    }
}

/* Whether it could see a number as bits. */
static bool reinterprets(const Node *node)
{
    if (node->kind == N_CAST && is_pointer(node->type)) {
        const Type *from = decayed(OPERAND(node)->type);
        return !is_pointer(from) || !same_type(from->base, node->type->base);
    }
    return node->kind == N_MEMBER && WHOLE(node)->type->record &&
           WHOLE(node)->type->record->is_union;
}

static bool may_lose_nan(const Node *node)
{
    if (node->kind == N_CALL && (!callee_of(node) || !callee_of(node)->body ||
                                 find_node(callee_of(node)->body, may_lose_nan)))
        return true;
    EACH(kid, node->kids)
        if (is_inexact(kid) && !hands_on_nan(node))
            return true;
    return reinterprets(node);
}

/* A quotient is left as it is, and so goes to the vectoriser, which does it faster. */
static bool is_product(const Node *node)
{
    return node->kind == N_BUILTIN && node->helper == HELP_CMUL;
}

static bool reaches_product(const Node *node)
{
    return is_product(node) ||
           (node->kind == N_CALL && find_node(callee_of(node)->body, reaches_product));
}

static Symbol *with_plain_formulas(const Symbol *function);

static void visit(Node *node, void *unused)
{
    (void)unused;
    if (is_product(node))
        node->helper = HELP_CPRODUCT;
    else if (reaches_product(node))
        CALLEE(node) = refer_to(with_plain_formulas(callee_of(node)));
}

static Symbol *with_plain_formulas(const Symbol *function)
{
    Symbol *copy = clone_function(function, format("%s_quick", function->name), (Symbols){0});

    walk(copy->body, visit, NULL);
    return copy;
}

Symbol *with_plain_products(const Loop *loop)
{
    const Node *body = loop->function->body;

    EACH(operand, loop->operands)
        if (operand.role & UF_WRITES && operand.dtype < UF_FLOAT32)
            return NULL;
    if (loop->status || find_node(body, may_lose_nan) || !find_node(body, reaches_product))
        return NULL;
    Symbol *fast_path = with_plain_formulas(loop->function);
    return is_plain_arithmetic(fast_path->body) ? fast_path : NULL;
}
