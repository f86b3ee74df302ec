/* Makes signed arithmetic unsigned in all that kernels run: `a + b` becomes
 * `(int)((unsigned)a + (unsigned)b)`. */
#include "lower/lower.h"

/* Narrower operands have been promoted, so they cannot overflow. */
static bool may_overflow(const Type *type)
{
    return type->kind == TY_INT && !type->is_unsigned && type->size >= 4;
}

static Node *as_unsigned(Node *value, const Type *type)
{
    return convert(value, integer_type(type->size, true));
}

static Node *wrap_operator(Node *node)
{
    const Type *type = node->type;

    KID(node, 0) = as_unsigned(KID(node, 0), type);
    if (node->kind == N_BINARY && node->op != OP_SHIFT_LEFT)
        RIGHT(node) = as_unsigned(RIGHT(node), type);
    node->type = KID(node, 0)->type;
    return convert(node, type);
}

/* `a += b` becomes `a += (unsigned)b`, and `a++` becomes `(int)((unsigned)(a += 1U) - 1U)`. */
static Node *wrap_update(Node *node)
{
    Node *target = TARGET(node);
    Node *amount = node->kind == N_ASSIGN ? VALUE(node) : make_number(&int_type, 1, node->loc);
    Op op = applied_op(node);

    if (!is_integer(target->type) || !is_integer(amount->type) || !(op & OPS_RING))
        return node;
    const Type *common = common_type(target->type, amount->type);
    bool is_narrow =
        target->type->size < 4 || (target->kind == N_MEMBER && target->field->bits >= 0 &&
                                   target->field->bits < 8 * target->type->size);
    if (!may_overflow(common) || (is_narrow && node->kind != N_ASSIGN))
        return node;
    Node *update = make_node(N_ASSIGN, node->type, node->loc, target, as_unsigned(amount, common));
    update->op = op;
    if (node->kind != N_POSTFIX)
        return update;
    return wrap_operator(
        make_binary(op == OP_ADD ? OP_SUBTRACT : OP_ADD, common, update, copy_tree(amount)));
}

/* `abs(a)` becomes `a < 0 ? -a : a`, so that the least number stays negative. */
static Node *wrap_magnitude(Node *call)
{
    const Type *type = call->type;
    Symbol *value = make_local("value", type, call->loc);
    Node *is_negative =
        make_binary(OP_LESS, &int_type, refer_to(value), make_number(type, 0, call->loc));
    Node *choice =
        make_node(N_CHOICE, type, call->loc, is_negative,
                  wrap_operator(make_unary(OP_NEGATE, type, refer_to(value))), refer_to(value));

    return make_node(
        N_BLOCK_VALUE, type, call->loc,
        make_node(N_BLOCK, NULL, call->loc, make_declaration(value, ARGUMENT(call, 0)), choice));
}

static Node *wrap(Node *node)
{
    if (!node)
        return NULL;
    EACH(kid, node->kids)
        KID(node, kid_at) = wrap(kid);
    if (is_update(node))
        return wrap_update(node);
    if (calls_library(node, "abs labs llabs"))
        return wrap_magnitude(node);
    if (!(node->op & (OPS_RING | OPS_SIGN | OP_SHIFT_LEFT)))
        return node;
    /* The difference of two pointers is signed too. */
    return may_overflow(node->type) && is_integer(KID(node, 0)->type) ? wrap_operator(node) : node;
}

void wrap_signed_arithmetic(Program *program)
{
    Symbols reached = program->wraps ? reachable(program->device_roots) : (Symbols){0};

    /* Other forms of a function may share nodes with it. */
    EACH(symbol, reached)
        if (symbol->kind == SYM_FUNCTION && symbol->body)
            symbol->body = wrap(copy_tree(symbol->body));
}

void wrap_if_asked(Symbol *symbol)
{
    if (symbol->wraps)
        symbol->body = wrap(symbol->body);
}
