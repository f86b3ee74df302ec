/* C's operators. Each is one bit, so that `op & (OP_ADD | OP_SUBTRACT)` tests for several. */
#ifndef TREE_OP_H
#define TREE_OP_H

typedef enum Op {
    OP_NONE = 0,

    /* Of two operands. A compound assignment has the operator that it applies. */
    OP_COMMA = 1 << 0,
    OP_OR = 1 << 1,
    OP_AND = 1 << 2,
    OP_BIT_OR = 1 << 3,
    OP_BIT_XOR = 1 << 4,
    OP_BIT_AND = 1 << 5,
    OP_EQUAL = 1 << 6,
    OP_NOT_EQUAL = 1 << 7,
    OP_LESS = 1 << 8,
    OP_GREATER = 1 << 9,
    OP_AT_MOST = 1 << 10,
    OP_AT_LEAST = 1 << 11,
    OP_SHIFT_LEFT = 1 << 12,
    OP_SHIFT_RIGHT = 1 << 13,
    OP_ADD = 1 << 14,
    OP_SUBTRACT = 1 << 15,
    OP_MULTIPLY = 1 << 16,
    OP_DIVIDE = 1 << 17,
    OP_REMAINDER = 1 << 18,
    OP_ASSIGN = 1 << 19, /* a plain = */

    /* Of one */
    OP_PLUS = 1 << 20,
    OP_NEGATE = 1 << 21,
    OP_NOT = 1 << 22,
    OP_COMPLEMENT = 1 << 23,
    OP_ADDRESS = 1 << 24,
    OP_DEREFERENCE = 1 << 25,
    OP_INCREMENT = 1 << 26,
    OP_DECREMENT = 1 << 27,
    OP_REAL = 1 << 28,
    OP_IMAGINARY = 1 << 29,

    /* Sets */
    OPS_LOGICAL = OP_AND | OP_OR,
    OPS_BITWISE = OP_BIT_AND | OP_BIT_OR | OP_BIT_XOR,
    OPS_EQUALITY = OP_EQUAL | OP_NOT_EQUAL,
    OPS_BELOW = OP_LESS | OP_AT_MOST,
    OPS_ORDER = OPS_BELOW | OP_GREATER | OP_AT_LEAST,
    OPS_SHIFT = OP_SHIFT_LEFT | OP_SHIFT_RIGHT,
    OPS_SUM = OP_ADD | OP_SUBTRACT,
    OPS_RING = OPS_SUM | OP_MULTIPLY, /* those that give the same low bits, signed or unsigned */
    OPS_ARITHMETIC = OPS_RING | OP_DIVIDE,
    OPS_DIVISION = OP_DIVIDE | OP_REMAINDER,
    OPS_SIGN = OP_PLUS | OP_NEGATE,
    OPS_STEP = OP_INCREMENT | OP_DECREMENT,
    OPS_PART = OP_REAL | OP_IMAGINARY,
    OPS_TEST = OPS_EQUALITY | OPS_ORDER | OPS_LOGICAL | OP_NOT, /* those that give 0 or 1 */
} Op;

/* How tightly C's operators bind. */
typedef enum Precedence {
    BINDS_COMMA = 1,
    BINDS_ASSIGN,
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Precedence;

const char *op_spelling(Op op);
Precedence op_precedence(Op op);

/* The operator that is spelled so, of two operands or of one; OP_NONE if there is none. */
Op binary_op(const char *spelling);
Op unary_op(const char *spelling);

#endif
