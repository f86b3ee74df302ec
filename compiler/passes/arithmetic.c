/* Rewrites arithmetic into what C and CUDA C++ both have and mean the same by: complex numbers
 * become structs, and integer division becomes a helper that cannot trap. */
#include "passes/arithmetic.h"

#include <complex.h>

static const Field PARTS[2][2] = {
    {{"re", &float_type, -1, 0}, {"im", &float_type, -1, 0}},
    {{"re", &double_type, -1, 0}, {"im", &double_type, -1, 0}},
};

static Node *lower(Node *node);

static bool is_complex(const Node *node)
{
    return node && node->type && node->type->kind == TY_COMPLEX;
}

static bool is_complex_constant(const Node *node)
{
    return node->kind == N_COMPLEX && is_constant(KID(node, 0)) && is_constant(KID(node, 1));
}

/* A helper of complex.h, for the precision of its first argument. */
static Node *helper(const char *name, const Type *result, Node *first, Node *second)
{
    Node *call = make_node(N_BUILTIN, result, first->loc, first);

    if (second)
        PUSH(call->kids, second);
    return with_text(call, format("uf_%s%s", name, math_suffix(first->type)));
}

bool is_helper(const Node *node, const char *names)
{
    if (node->kind != N_BUILTIN || !starts_with(node->text, "uf_c"))
        return false;
    const char *name = node->text + strlen("uf_");
    return is_one_of(ends_with(name, "f") ? substring(name, strlen(name) - 1) : name, names);
}

Node *complex_member(Node *number, int part)
{
    Node *member = make_node(N_MEMBER, number->type->base, number->loc, number);

    member->field = &PARTS[number->type->base->size == 8][part];
    return member;
}

static Node *part_of(Node *number, int part)
{
    return is_complex_constant(number) ? KID(number, part) : complex_member(number, part);
}

static Node *truth(Node *node)
{
    return is_complex(node) ? helper("cnonzero", &int_type, node, NULL) : node;
}

static Node *lower_cast(Node *node)
{
    Node *from = KID(node, 0);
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
        return make_complex(convert(KID(from, 0), to->base), convert(KID(from, 1), to->base));
    return with_text(make_node(N_BUILTIN, to, node->loc, from),
                     to->size > from->type->size ? "uf_cwiden" : "uf_cnarrow");
}

/* Static initialisers need this: they cannot call a helper. */
static Node *fold_complex(char op, const Node *left, const Node *right, const Type *type)
{
    double a = is_complex(left) ? KID(left, 0)->real : left->real,
           b = is_complex(left) ? KID(left, 1)->real : 0;
    double c = is_complex(right) ? KID(right, 0)->real : right->real,
           d = is_complex(right) ? KID(right, 1)->real : 0;
    double parts[2] = {a, b};
    double complex x, y;

    memcpy(&x, parts, sizeof x);
    parts[0] = c, parts[1] = d;
    memcpy(&y, parts, sizeof y);
    if (!is_complex(right))
        x = op == '+' ? x + c : op == '-' ? x - c : op == '*' ? x * c : x / c;
    else if (!is_complex(left) && op != '/')
        x = op == '+' ? a + y : op == '-' ? a - y : a * y;
    else
        x = op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : x / y;
    return make_complex(make_real(type->base, creal(x), left->loc),
                        make_real(type->base, cimag(x), left->loc));
}

/* clang widens an integer operand all the way to complex; gcc, and the standard, keep it real. */
static Node *lower_operand(Node *operand, const Type *type)
{
    if (operand->kind == N_CAST && operand->is_implicit && !is_complex(KID(operand, 0)))
        operand = KID(operand, 0);
    return lower(convert(operand, is_complex(operand) ? type : type->base));
}

static Node *lower_complex_binary(Node *node)
{
    const Type *type = common_type(KID(node, 0)->type, KID(node, 1)->type);
    Node *left = lower_operand(KID(node, 0), type), *right = lower_operand(KID(node, 1), type);
    char op = node->text[0];

    if (op == '=' || op == '!') {
        left = is_complex(left) ? left : lower_cast(convert(left, type));
        Node *same = helper("cequal", &int_type, left,
                            is_complex(right) ? right : lower_cast(convert(right, type)));
        return op == '=' ? same : make_unary("!", &int_type, same);
    }
    if ((is_complex_constant(left) || is_constant(left)) &&
        (is_complex_constant(right) || is_constant(right)))
        return fold_complex(op, left, right, type);

    const char *name = op == '+' ? "cadd" : op == '-' ? "csub" : op == '*' ? "cmul" : "cdiv";
    if (is_complex(left) && is_complex(right))
        return helper(name, type, left, right);
    if (is_complex(left))
        return helper(format("%s_real", name), type, left, right);
    if (op == '/')
        return helper(name, type, lower_cast(convert(left, type)), right);
    return op == '-' ? helper("cadd_real", type, helper("cneg", type, right, NULL), left)
                     : helper(format("%s_real", name), type, right, left);
}

static Node *lower_unary(Node *node)
{
    Node *operand = KID(node, 0);
    const char *op = node->text;

    if (equal(op, "__real__"))
        return is_complex(operand) ? part_of(operand, 0) : operand;
    if (equal(op, "__imag__"))
        return is_complex(operand)
                   ? part_of(operand, 1)
                   : make_binary(",", node->type, operand,
                                 convert(make_number(&int_type, 0, node->loc), node->type));
    if (!is_complex(operand) || equal(op, "&"))
        return node;
    if (equal(op, "+") || equal(op, "!"))
        return equal(op, "+") ? operand : make_unary("!", &int_type, truth(operand));
    if (!is_complex_constant(operand))
        return equal(op, "-") ? helper("cneg", node->type, operand, NULL)
                              : helper("conj", node->type, operand, NULL);
    KID(operand, 0)->real *= equal(op, "-") ? -1 : 1;
    KID(operand, 1)->real *= -1;
    return operand;
}

static bool may_trap(const char *op, const Type *type, const Node *divisor)
{
    return (*op == '/' || *op == '%') && is_integer(type) &&
           (divisor->kind != N_INT || divisor->integer == 0 || divisor->integer == -1);
}

bool is_integer_division(const Node *node)
{
    return node->kind == N_BUILTIN && !node->library && node->kids.count == 2 &&
           (starts_with(node->text, "uf_div_") || starts_with(node->text, "uf_mod_"));
}

static Node *lower_binary(Node *node)
{
    Node *left = KID(node, 0), *right = KID(node, 1);

    if (may_trap(node->text, node->type, right))
        return with_text(make_node(N_BUILTIN, node->type, node->loc, left, right),
                         format("uf_%s_%sint%d", *node->text == '/' ? "div" : "mod",
                                node->type->is_unsigned ? "u" : "", 8 * (int)node->type->size));
    /* GNU C steps a void pointer by bytes. */
    for (int i = 0; i < 2 && is_one_of(node->text, "+ -"); i++)
        if (KID(node, i)->type->kind == TY_POINTER && KID(node, i)->type->base->kind == TY_VOID)
            KID(node, i) = convert(KID(node, i), pointer_to(&char_type));
    if (node->type->kind != TY_POINTER || node->type->base->kind != TY_VOID ||
        equal(node->text, ","))
        return node;
    const Type *type = node->type;
    node->type = pointer_to(&char_type);
    return convert(node, type);
}

Node *updated_value(const Node *update, Node *old)
{
    const Type *type = unqualified(old->type);
    bool steps = update->kind != N_ASSIGN;
    const char *op = substring(update->text, strlen(update->text) - 1);
    Node *amount = steps ? make_number(&int_type, 1, update->loc) : KID(update, 1);

    if (!*op)
        return amount;
    if (type->kind == TY_POINTER)
        return make_binary(op, type, old, amount);

    bool promotes_to_int = old->kind == N_MEMBER && old->field->bits >= 0 && old->field->bits < 32;
    const Type *own = promotes_to_int ? &int_type : type;
    bool shifts = is_one_of(op, "<< >>");
    const Type *common = common_type(own, shifts ? own : amount->type);
    return convert(
        make_binary(op, common, convert(old, common), shifts ? amount : convert(amount, common)),
        type);
}

static bool needs_expanding(const Node *update)
{
    const Type *type = KID(update, 0)->type;
    const Node *amount = update->kind == N_ASSIGN ? KID(update, 1) : NULL;

    if (equal(update->text, "="))
        return false;
    if (type->kind == TY_BOOL || type->kind == TY_COMPLEX || is_complex(amount) ||
        (type->kind == TY_POINTER && type->base->kind == TY_VOID))
        return true;
    /* The printer guards a real product, quotient or truncation, so it must see each by itself. */
    bool is_guarded = is_one_of(update->text, "*= /=") || is_integer(type);
    return amount && (may_trap(update->text, amount->type, amount) ||
                      (is_guarded && amount->type->kind == TY_FLOAT));
}

/* `a op= b` becomes `a = a op b`, by way of a pointer if `a` must be evaluated only once. */
static Node *expand_update(Node *update)
{
    Node *target = KID(update, 0), *block = make_leaf(N_BLOCK, NULL, update->loc);
    Node **object = &target;
    const Type *type = unqualified(target->type);

    while ((*object)->kind == N_MEMBER ||
           ((*object)->kind == N_UNARY && !equal((*object)->text, "*")))
        object = &KID(*object, 0);
    if ((*object)->kind != N_SYMBOL && has_effects(*object)) {
        Symbol *pointer = make_local("place", pointer_to((*object)->type), update->loc);
        PUSH(block->kids, make_declaration(pointer, make_address(*object)));
        *object = make_unary("*", (*object)->type, make_reference(pointer, update->loc));
    }
    /* A call in `b` comes before `a` is read, which matters if it can change `a`. */
    bool is_private = (*object)->kind == N_SYMBOL && (*object)->symbol->kind == SYM_LOCAL;
    if (update->kind == N_ASSIGN && (is_private ? lends_pointer : has_effects)(KID(update, 1))) {
        Symbol *amount = make_local("amount", KID(update, 1)->type, update->loc);
        PUSH(block->kids, make_declaration(amount, KID(update, 1)));
        KID(update, 1) = make_reference(amount, update->loc);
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
    if (node->kind == N_CASE && KID(node, 1)) {
        Node *first = convert(KID(node, 0), value->type),
             *last = convert(KID(node, 1), value->type);
        Node *inside = make_binary(
            "&&", &int_type, make_binary(">=", &int_type, make_reference(value, node->loc), first),
            make_binary("<=", &int_type, make_reference(value, node->loc), last));
        chosen = make_node(N_CHOICE, value->type, node->loc, inside, copy_tree(first), chosen);
        KID(node, 1) = NULL;
    }
    EACH(kid, node->kids)
        chosen = choose_range(kid, value, chosen);
    return chosen;
}

/* nvcc takes `case 2 ... 5` for `case 2`, without a word. */
static void lower_ranges(Node *node)
{
    Symbol *value = make_local("value", KID(node, 0)->type, node->loc);
    Node *chosen = choose_range(KID(node, 1), value, make_reference(value, node->loc));

    if (chosen->kind == N_CHOICE)
        KID(node, 0) = make_node(
            N_BLOCK_VALUE, value->type, node->loc,
            make_node(N_BLOCK, NULL, node->loc, make_declaration(value, KID(node, 0)), chosen));
}

/* Whether kid i is tested for zero. */
static bool is_condition(const Node *node, int i)
{
    if (is_op(node, N_BINARY, "&&") || is_op(node, N_BINARY, "||"))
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
    if (node->kind == N_BINARY && is_one_of(node->text, "+ - * / == !=") &&
        (is_complex(KID(node, 0)) || is_complex(KID(node, 1))))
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
