/* Holds a function to the rules of the normal form, which normal/normal.h gives. */
#include "tree/effects.h"
#include "tree/inspect.h"

typedef struct Checker {
    Strings regions; /* the labels of those that we are in */
    Breach breach;
} Checker;

static void refuse(Checker *c, const Node *node, const char *why)
{
    if (!c->breach.node)
        c->breach = (Breach){node, why};
}

static bool is_whole(const Node *node)
{
    return is_aggregate(node->type) || node->type->kind == TY_COMPLEX;
}

static bool may_skip(const Node *node, int kid)
{
    return kid > 0 && (node->kind == N_CHOICE || is_binary(node, OPS_LOGICAL));
}

static void check_expression(Checker *c, const Node *node);

static void check_operands(Checker *c, const Node *node)
{
    bool wants_object = node->kind == N_MEMBER || takes_address(node);

    EACH(kid, node->kids) {
        if (wants_object && is_variable(kid))
            refuse(c, node, "wants the address of a variable");
        if (!wants_object && is_whole(kid))
            refuse(c, node, "uses an object whole");
        if (may_skip(node, kid_at) && effects_of(kid) & ~EFFECT_VOLATILE)
            refuse(c, node, "may skip what is not harmless");
        check_expression(c, kid);
    }
}

static void check_expression(Checker *c, const Node *node)
{
    bool is_foreign = node->kind == N_COMPLEX || node->kind == N_INIT || node->kind == N_LITERAL ||
                      is_binary(node, OP_COMMA);

    if (is_foreign || own_effects(node) & (EFFECTS_LASTING | EFFECT_STATEMENTS | EFFECT_ALLOCATES))
        refuse(c, node, "may not be inside an expression");
    else if (is_variable(node) && !fits_a_variable(node->type))
        refuse(c, node, "is too large for a variable");
    else
        check_operands(c, node);
}

/* An argument or a result, which may be all of a local. */
static void check_passed(Checker *c, const Node *node)
{
    if (is_whole(node) && (node->kind != N_SYMBOL || !node->symbol->is_in_memory))
        refuse(c, node, "is passed whole, but is no local in memory");
    check_expression(c, node);
}

static void check_call(Checker *c, const Node *call)
{
    EACH(kid, call->kids)
        check_passed(c, kid);
}

static void check_assignment(Checker *c, const Node *node)
{
    if (!is_assignment(node)) {
        refuse(c, node, "is not a plain assignment");
    } else if (stands_alone(VALUE(node))) {
        check_passed(c, TARGET(node));
        check_call(c, VALUE(node));
    } else {
        check_operands(c, node);
    }
}

static void check_statement(Checker *c, const Node *node);

static void check_block(Checker *c, const Node *owner, const Node *block)
{
    if (!block || block->kind != N_BLOCK) {
        refuse(c, owner, "lacks a block");
        return;
    }
    EACH(statement, block->kids)
        check_statement(c, statement);
}

static void check_statement(Checker *c, const Node *node)
{
    switch (node->kind) {
    case N_ASSIGN:
        check_assignment(c, node);
        break;
    case N_CALL:
    case N_BUILTIN:
        check_call(c, node);
        break;
    case N_IF:
        check_expression(c, CONDITION(node));
        check_block(c, node, THEN(node));
        check_block(c, node, ELSE(node));
        break;
    case N_LOOP:
        if (START(node) || CONDITION(node) || STEP(node))
            refuse(c, node, "has a header");
        check_block(c, node, BODY(node));
        break;
    case N_REGION:
        PUSH(c->regions, node->text);
        check_block(c, node, BODY(node));
        c->regions.count--;
        break;
    case N_GOTO:
        if (!has_string(c->regions, node->text))
            refuse(c, node, "does not leave a region that it is in");
        break;
    default:
        refuse(c, node, "may not stand here");
    }
}

Breach check_normal_form(const Symbol *function)
{
    const Node *body = function->body;
    Checker c = {0};
    bool only_declared = true;

    EACH(statement, body->kids) {
        only_declared &= statement->kind == N_DECLARE && !INITIALISER(statement);
        bool is_last = statement_at == body->kids.count - 1;
        if (statement->kind == N_RETURN && is_last && VALUE(statement))
            check_passed(&c, VALUE(statement));
        else if (!only_declared)
            check_statement(&c, statement);
    }
    return c.breach;
}
