#include "tree/formula.h"

#include <inttypes.h>

static int precedence_of(const Node *node)
{
    static const char *const levels[] = {"||", "&&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

    for (int i = 0; node->kind == N_BINARY && i < COUNT_OF(levels); i++)
        if (is_one_of(node->text, levels[i]))
            return i + 1;
    return node->kind == N_CHOICE || node->kind == N_BINARY ? 0 : COUNT_OF(levels) + 1;
}

Node *as_formula(const Node *node, Node *(*meaning)(const Symbol *, void *), void *context)
{
    if (!node || !node->type || !is_integer(node->type))
        return NULL;
    if (node->kind == N_SYMBOL)
        return meaning(node->symbol, context);
    if (node->kind == N_INT)
        return make_number(&long_type, node->integer, node->loc);
    if ((node->kind == N_CAST && node->type->kind == TY_INT) || is_op(node, N_UNARY, "+"))
        return as_formula(KID(node, 0), meaning, context);

    bool negates = is_op(node, N_UNARY, "-");
    if (!negates && node->kind != N_CHOICE && (node->kind != N_BINARY || precedence_of(node) == 0))
        return NULL;
    Node *formula =
        with_text(make_leaf(negates ? N_BINARY : node->kind, &long_type, node->loc), node->text);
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
        return format("%s?%s:%s", text_within(KID(formula, 0), 1), text_within(KID(formula, 1), 1),
                      formula_text(KID(formula, 2)));
    default:
        return format("%s%s%s", text_within(KID(formula, 0), own), formula->text,
                      text_within(KID(formula, 1), own + 1));
    }
}
