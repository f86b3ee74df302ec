#include "tree/op.h"

#include "base/text.h"

typedef struct Operator {
    Op op;
    Precedence precedence;
    const char *spelling;
} Operator;

static const Operator operators[] = {
    {OP_COMMA, BINDS_COMMA, ","},
    {OP_OR, BINDS_OR, "||"},
    {OP_AND, BINDS_AND, "&&"},
    {OP_BIT_OR, BINDS_BIT_OR, "|"},
    {OP_BIT_XOR, BINDS_BIT_XOR, "^"},
    {OP_BIT_AND, BINDS_BIT_AND, "&"},
    {OP_EQUAL, BINDS_EQUALITY, "=="},
    {OP_NOT_EQUAL, BINDS_EQUALITY, "!="},
    {OP_LESS, BINDS_ORDER, "<"},
    {OP_GREATER, BINDS_ORDER, ">"},
    {OP_AT_MOST, BINDS_ORDER, "<="},
    {OP_AT_LEAST, BINDS_ORDER, ">="},
    {OP_SHIFT_LEFT, BINDS_SHIFT, "<<"},
    {OP_SHIFT_RIGHT, BINDS_SHIFT, ">>"},
    {OP_ADD, BINDS_SUM, "+"},
    {OP_SUBTRACT, BINDS_SUM, "-"},
    {OP_MULTIPLY, BINDS_PRODUCT, "*"},
    {OP_DIVIDE, BINDS_PRODUCT, "/"},
    {OP_REMAINDER, BINDS_PRODUCT, "%"},
    {OP_ASSIGN, BINDS_ASSIGN, "="},
    {OP_PLUS, BINDS_PREFIX, "+"},
    {OP_NEGATE, BINDS_PREFIX, "-"},
    {OP_NOT, BINDS_PREFIX, "!"},
    {OP_COMPLEMENT, BINDS_PREFIX, "~"},
    {OP_ADDRESS, BINDS_PREFIX, "&"},
    {OP_DEREFERENCE, BINDS_PREFIX, "*"},
    {OP_INCREMENT, BINDS_PREFIX, "++"},
    {OP_DECREMENT, BINDS_PREFIX, "--"},
    {OP_REAL, BINDS_PREFIX, "__real__"},
    {OP_IMAGINARY, BINDS_PREFIX, "__imag__"},
};

/* The table is in the order of the bits. */
static const Operator *operator_of(Op op)
{
    return &operators[__builtin_ctz(op)];
}

const char *op_spelling(Op op)
{
    return operator_of(op)->spelling;
}

Precedence op_precedence(Op op)
{
    return operator_of(op)->precedence;
}

static Op find(const char *spelling, bool is_unary)
{
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (equal(operators[i].spelling, spelling) &&
            (operators[i].precedence == BINDS_PREFIX) == is_unary)
            return operators[i].op;
    return OP_NONE;
}

Op binary_op(const char *spelling)
{
    return find(spelling, false);
}

Op unary_op(const char *spelling)
{
    return find(spelling, true);
}
