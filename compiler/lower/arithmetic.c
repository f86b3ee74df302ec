/* Rewrites arithmetic into what C and CUDA C++ both have and mean the same by: complex numbers
 * become structs, and integer division becomes a helper that cannot trap. */
#include "lower/lower.h"
#include "tree/effects.h"

#include <complex.h>

static Node *lower(Node *node);

static bool is_complex(const Node *node)
{
    return node && node->type && node->type->kind == TY_COMPLEX;
}

static bool is_complex_constant(const Node *node)
{
    return node->kind == N_COMPLEX && is_constant(REAL_PART(node)) &&
           is_constant(IMAGINARY_PART(node));
}

static Node *helper(Helper which, const Type *result, Node *first, Node *second)
{
    Node *call = make_helper(which, result, first->loc, first);

    if (second)
        PUSH(call->kids, second);
    return call;
}

static Node *part_of(Node *number, int part)
{
    return is_complex_constant(number) ? KID(number, part) : complex_member(number, part);
}

static Node *truth(Node *node)
{
    return is_complex(node) ? helper(HELP_CNONZERO, &int_type, node, NULL) : node;
}

static Node *lower_cast(Node *node)
{
    Node *from = OPERAND(node);
    const Type *to = node->type;

    if (!is_complex(from))
        return is_complex(node)
                   ? make_complex(convert(from, to->base), make_number(to->base, 0, node->loc))
                   : node;
    if (to->kind == TY_VOID)
        return node;
    if (to->kind != TY_COMPLEX)
        return convert(to->kind == TY_BOOL ? truth(from) : part_of(from, 0), to);
    if (from->kind == N_COMPLEX)
        return make_complex(convert(REAL_PART(from), to->base),
                            convert(IMAGINARY_PART(from), to->base));
    return make_helper(to->size > from->type->size ? HELP_CWIDEN : HELP_CNARROW, to, node->loc,
                       from);
}

static double complex value_of(const Node *number)
{
    double parts[2] = {number->real, 0};
    double complex value;

    for (int k = 0; k < 2 && is_complex(number); k++)
        parts[k] = KID(number, k)->real;
    memcpy(&value, parts, sizeof value);
    return value;
}

/* A macro, since a real operand must stay real: that decides the signs of zeros. */
#define APPLY(op, a, b)                \
    ((op) == OP_ADD        ? (a) + (b) \
     : (op) == OP_SUBTRACT ? (a) - (b) \
     : (op) == OP_MULTIPLY ? (a) * (b) \
                           : (a) / (b))

/* Static initialisers need this: they cannot call a helper. */
static Node *fold_complex(Op op, const Node *left, const Node *right, const Type *type)
{
    double complex x = value_of(left), y = value_of(right);

    if (!is_complex(right))
        x = APPLY(op, x, right->real);
    else if (!is_complex(left) && op != OP_DIVIDE)
        x = APPLY(op, left->real, y);
    else
        x = APPLY(op, x, y);
    return make_complex(make_real(type->base, creal(x), left->loc),
                        make_real(type->base, cimag(x), left->loc));
}

/* clang widens an integer operand all the way to complex; gcc, and the standard, keep it real. */
static Node *lower_operand(Node *operand, const Type *type)
{
    if (operand->kind == N_CAST && operand->is_implicit && !is_complex(OPERAND(operand)))
        operand = OPERAND(operand);
    return lower(convert(operand, is_complex(operand) ? type : type->base));
}

static Node *lower_complex_binary(Node *node)
{
    const Type *type = common_type(LEFT(node)->type, RIGHT(node)->type);
    Node *left = lower_operand(LEFT(node), type), *right = lower_operand(RIGHT(node), type);
    Op op = node->op;

    if (op & OPS_EQUALITY) {
        left = is_complex(left) ? left : lower_cast(convert(left, type));
        Node *same = helper(HELP_CEQUAL, &int_type, left,
                            is_complex(right) ? right : lower_cast(convert(right, type)));
        return op == OP_EQUAL ? same : make_unary(OP_NOT, &int_type, same);
    }
    if ((is_complex_constant(left) || is_constant(left)) &&
        (is_complex_constant(right) || is_constant(right)))
        return fold_complex(op, left, right, type);

    if (is_complex(left))
        return helper(complex_helper(op, !is_complex(right)), type, left, right);
    if (op == OP_DIVIDE)
        return helper(HELP_CDIV, type, lower_cast(convert(left, type)), right);
    if (op == OP_SUBTRACT)
        return helper(HELP_CADD_REAL, type, helper(HELP_CNEG, type, right, NULL), left);
    return helper(complex_helper(op, true), type, right, left);
}

static Node *lower_unary(Node *node)
{
    Node *operand = OPERAND(node);
    Op op = node->op;

    if (op == OP_REAL)
        return is_complex(operand) ? part_of(operand, 0) : operand;
    if (op == OP_IMAGINARY)
        return is_complex(operand)
                   ? part_of(operand, 1)
                   : make_binary(OP_COMMA, node->type, operand,
                                 convert(make_number(&int_type, 0, node->loc), node->type));
    if (!is_complex(operand) || op == OP_ADDRESS)
        return node;
    if (op == OP_PLUS || op == OP_NOT)
        return op == OP_PLUS ? operand : make_unary(OP_NOT, &int_type, truth(operand));
    if (!is_complex_constant(operand))
        return op == OP_NEGATE ? helper(HELP_CNEG, node->type, operand, NULL)
                               : helper(HELP_CONJ, node->type, operand, NULL);
    REAL_PART(operand)->real *= op == OP_NEGATE ? -1 : 1;
    IMAGINARY_PART(operand)->real *= -1;
    return operand;
}

static bool may_trap(Op op, const Type *type, const Node *divisor)
{
    return op & OPS_DIVISION && is_integer(type) &&
           (divisor->kind != N_INT || divisor->integer == 0 || divisor->integer == -1);
}

static Node *lower_binary(Node *node)
{
    Node *left = LEFT(node), *right = RIGHT(node);

    if (may_trap(node->op, node->type, right))
        return make_helper(node->op == OP_DIVIDE ? HELP_DIV : HELP_MOD, node->type, node->loc, left,
                           right);
    /* GNU C steps a void pointer by bytes. */
    for (int i = 0; i < 2 && node->op & OPS_SUM; i++)
        if (KID(node, i)->type->kind == TY_POINTER && KID(node, i)->type->base->kind == TY_VOID)
            KID(node, i) = convert(KID(node, i), pointer_to(&char_type));
    if (node->type->kind != TY_POINTER || node->type->base->kind != TY_VOID || node->op == OP_COMMA)
        return node;
    const Type *type = node->type;
    node->type = pointer_to(&char_type);
    return convert(node, type);
}

static bool needs_expanding(const Node *update)
{
    const Type *type = TARGET(update)->type;
    const Node *amount = update->kind == N_ASSIGN ? VALUE(update) : NULL;

    if (is_assignment(update))
        return false;
    if (type->kind == TY_BOOL || type->kind == TY_COMPLEX || is_complex(amount) ||
        (type->kind == TY_POINTER && type->base->kind == TY_VOID))
        return true;
    /* The printer guards a real product, quotient or narrowing, so it must see each by itself. */
    bool is_guarded = update->op & (OP_MULTIPLY | OP_DIVIDE) || is_integer(type) ||
                      (amount && amount->type->size > type->size);
    return amount && (may_trap(update->op, amount->type, amount) ||
                      (is_guarded && amount->type->kind == TY_FLOAT));
}

/* `a op= b` becomes `a = a op b`, by way of a pointer if `a` must be evaluated only once. */
static Node *expand_update(Node *update)
{
    Node *target = TARGET(update), *block = make_leaf(N_BLOCK, NULL, update->loc);
    Node **object = &target;
    const Type *type = unqualified(target->type);

    while ((*object)->kind == N_MEMBER || is_unary(*object, OPS_PART))
        object = &OPERAND(*object);
    if ((*object)->kind != N_SYMBOL && has_effects(*object)) {
        Symbol *pointer = make_local("place", pointer_to((*object)->type), update->loc);
        PUSH(block->kids, make_declaration(pointer, make_address(*object)));
        *object = make_unary(OP_DEREFERENCE, (*object)->type, make_reference(pointer, update->loc));
    }
    /* A call in `b` comes before `a` is read, which matters if it can change `a`. */
    bool is_private = (*object)->kind == N_SYMBOL && (*object)->symbol->kind == SYM_LOCAL;
    if (update->kind == N_ASSIGN &&
        (is_private ? effects_of(VALUE(update)) & EFFECT_LENDS : has_effects(VALUE(update)))) {
        Symbol *amount = make_local("amount", VALUE(update)->type, update->loc);
        PUSH(block->kids, make_declaration(amount, VALUE(update)));
        VALUE(update) = make_reference(amount, update->loc);
    }
    Node *old = copy_tree(target);
    if (update->kind == N_POSTFIX) {
        Symbol *before = make_local("before", type, update->loc);
        PUSH(block->kids, make_declaration(before, old));
        old = make_reference(before, update->loc);
    }
    PUSH(block->kids, make_assignment(target, updated_value(update, old)));
    if (update->kind == N_POSTFIX)
        PUSH(block->kids, copy_tree(old));
    return block->kids.count == 1 ? KID(block, 0)
                                  : make_node(N_BLOCK_VALUE, type, update->loc, block);
}

/* Takes the ranges out of a switch's own labels. Returns `chosen`, but for a `value` in one of them
 * that range's first. */
static Node *choose_range(Node *node, Symbol *value, Node *chosen)
{
    if (!node || node->kind == N_SWITCH)
        return chosen;
    if (node->kind == N_CASE && LAST_VALUE(node)) {
        Node *first = convert(VALUE(node), value->type),
             *last = convert(LAST_VALUE(node), value->type);
        Node *inside = make_binary(
            OP_AND, &int_type,
            make_binary(OP_AT_LEAST, &int_type, make_reference(value, node->loc), first),
            make_binary(OP_AT_MOST, &int_type, make_reference(value, node->loc), last));
        chosen = make_node(N_CHOICE, value->type, node->loc, inside, copy_tree(first), chosen);
        LAST_VALUE(node) = NULL;
    }
    EACH(kid, node->kids)
        chosen = choose_range(kid, value, chosen);
    return chosen;
}

/* nvcc takes `case 2 ... 5` for `case 2`, without a word. */
static void lower_ranges(Node *node)
{
    Symbol *value = make_local("value", VALUE(node)->type, node->loc);
    Node *chosen = choose_range(BODY(node), value, make_reference(value, node->loc));

    if (chosen->kind == N_CHOICE)
        VALUE(node) = make_node(
            N_BLOCK_VALUE, value->type, node->loc,
            make_node(N_BLOCK, NULL, node->loc, make_declaration(value, VALUE(node)), chosen));
}

/* Whether kid i is tested for zero. */
static bool is_condition(const Node *node, int i)
{
    if (is_binary(node, OPS_LOGICAL))
        return true;
    return node->kind == N_IF || node->kind == N_CHOICE
               ? i == 0
               : (node->kind == N_LOOP || node->kind == N_DO) && i == 1;
}

static Node *lower(Node *node)
{
    if (!node)
        return NULL;
    if (node->kind == N_SWITCH)
        lower_ranges(node);
    if (is_update(node) && needs_expanding(node))
        return lower(expand_update(node));
    if (is_binary(node, OPS_ARITHMETIC | OPS_EQUALITY) &&
        (is_complex(LEFT(node)) || is_complex(RIGHT(node))))
        return lower_complex_binary(node);
    EACH(kid, node->kids)
        KID(node, kid_at) = is_condition(node, kid_at) ? truth(lower(kid)) : lower(kid);
    return node->kind == N_CAST     ? lower_cast(node)
           : node->kind == N_UNARY  ? lower_unary(node)
           : node->kind == N_BINARY ? lower_binary(node)
                                    : node;
}

void lower_arithmetic(Symbol *symbol)
{
    symbol->body = lower(symbol->body);
}
