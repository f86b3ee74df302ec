#include "tree/formula.h"

#include <inttypes.h>

static int precedence_of(const Node *node)
{
    if (node->kind == N_BINARY)
        return op_precedence(node->op);
    return node->kind == N_CHOICE ? BINDS_CHOICE : BINDS_POSTFIX;
}

Node *as_formula(const Node *node, Node *(*meaning)(const Symbol *, void *), void *context)
{
    if (!node || !node->type || !is_integer(node->type))
        return NULL;
    if (node->kind == N_SYMBOL)
        return meaning(node->symbol, context);
    if (node->kind == N_INT)
        return make_number(&long_type, node->integer, node->loc);
    if ((node->kind == N_CAST && node->type->kind == TY_INT) || is_unary(node, OP_PLUS))
        return as_formula(OPERAND(node), meaning, context);

    bool negates = is_unary(node, OP_NEGATE);
    if (!negates && node->kind != N_CHOICE && !is_binary(node, ~(OP_COMMA | OPS_BITWISE)))
        return NULL;
    Node *formula = make_leaf(negates ? N_BINARY : node->kind, &long_type, node->loc);
    formula->op = negates ? OP_SUBTRACT : node->op;
    if (negates)
        PUSH(formula->kids, make_number(&long_type, 0, node->loc));
    EACH(kid, node->kids) {
        PUSH(formula->kids, as_formula(kid, meaning, context));
        if (!KID(formula, formula->kids.count - 1))
            return NULL;
    }
    return formula;
}

static const char *text_within(const Node *node, int least)
{
    return format(precedence_of(node) < least ? "(%s)" : "%s", formula_text(node));
}

const char *formula_text(const Node *formula)
{
    int own = precedence_of(formula);

    switch (formula->kind) {
    case N_SYMBOL:
        return formula->symbol->name;
    case N_INT:
        return format(formula->integer < 0 ? "(%" PRId64 ")" : "%" PRId64, formula->integer);
    case N_CHOICE:
        return format("%s?%s:%s", text_within(CONDITION(formula), BINDS_OR),
                      text_within(THEN(formula), BINDS_OR), formula_text(ELSE(formula)));
    default:
        return format("%s%s%s", text_within(LEFT(formula), own), op_spelling(formula->op),
                      text_within(RIGHT(formula), own + 1));
    }
}
