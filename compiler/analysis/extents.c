/* Runs the function with what is known of its values, and follows the pointer through variables,
 * structs, arrays and calls. So `copy(&c, p, 1)` is told from `copy(t, p, sizeof t)`, and `*c.p++`
 * from `while (*c.p++)`. An input that nothing has tested may be any number.
 *
 * What is not known is never blamed. Nor is a value that had to be traced, after a test whose
 * outcome is not known: that test may be what keeps it in bounds. */
#include "analysis/follower.h"
#include "analysis/places.h"

static Known apply(Follower *f, Op op, const Type *type, Known left, Known right)
{
    if (op & OPS_SUM && is_pointer(type)) {
        int64_t step = op == OP_ADD ? step_of_pointer(type) : -step_of_pointer(type);
        return is_address(right) ? known_step(right, left, step) : known_step(left, right, step);
    }
    if (op & (OPS_EQUALITY | OPS_ORDER))
        f->now.compared |=
            (left.kind == INPUT ? left.value : 0) | (right.kind == INPUT ? right.value : 0);
    return known_cast(known_result(op, left, right), type);
}

static Known follow_logical(Follower *f, const Node *node)
{
    Known left = follow_test(f, LEFT(node));
    Knowledge before = f->now;
    bool decisive = node->op == OP_OR;

    if (left.kind == NUMBER)
        return left.value == decisive ? left
                                      : traced_if(left.is_traced, follow_test(f, RIGHT(node)));
    f->now.is_doubtful |= left.kind == NOTHING;
    Known right = follow_test(f, RIGHT(node));
    f->now = knowledge_of_both(before, f->now);
    f->now.is_doubtful = before.is_doubtful;
    if (right.kind == NUMBER)
        return right.value == decisive ? traced_if(true, right) : left;
    return left.kind == TRUTH && right.kind == TRUTH
               ? (Known){TRUTH, .value = left.value | right.value}
               : (Known){0};
}

static Known follow_binary(Follower *f, const Node *node)
{
    if (node->op & OPS_LOGICAL)
        return follow_logical(f, node);
    Known left = follow_value(f, LEFT(node)), right = follow_value(f, RIGHT(node));
    return node->op == OP_COMMA ? right : apply(f, node->op, node->type, left, right);
}

static Known follow_update(Follower *f, const Node *update)
{
    const Node *target = TARGET(update);
    Known value = update->kind == N_ASSIGN ? follow_value(f, VALUE(update)) : known_number(1);
    Known address = follow_place(f, target, true), old = {0};

    if (!is_assignment(update)) {
        old = follow_load(f, target, address);
        value = apply(f, applied_op(update), target->type, old, value);
    }
    follow_store(f, target, address, value);
    return traced_if(true, update->kind == N_POSTFIX ? old : value);
}

static Known follow_unary(Follower *f, const Node *node)
{
    if (node->op == OP_NOT)
        return known_result(OP_EQUAL, follow_test(f, OPERAND(node)), known_number(0));
    Known operand = follow_value(f, OPERAND(node));
    return node->op == OP_NEGATE ? apply(f, OP_SUBTRACT, node->type, known_number(0), operand)
                                 : (Known){0};
}

Known follow_value(Follower *f, const Node *node)
{
    f->steps++;
    if (names_function(node))
        return (Known){FUNCTION, .object = node->symbol};
    if (node->type && node->type->kind == TY_FUNCTION && node->kind == N_UNARY)
        return follow_value(f, OPERAND(node));
    if (takes_address(node) && OPERAND(node)->type->kind == TY_FUNCTION)
        return follow_value(f, OPERAND(node));
    if (takes_address(node))
        return follow_place(f, OPERAND(node), false);
    if (is_update(node))
        return follow_update(f, node);
    if (node->kind == N_SYMBOL || is_part_of_whole(node) || is_behind_pointer(node))
        return follow_load(f, node, follow_place(f, node, true));
    switch (node->kind) {
    case N_INT:
        return known_number(node->integer);
    case N_CAST:
        return known_cast(follow_value(f, OPERAND(node)), node->type);
    case N_UNARY:
        return follow_unary(f, node);
    case N_BINARY:
        return follow_binary(f, node);
    case N_CHOICE:
        return follow_choice(f, node);
    case N_CALL:
    case N_BUILTIN:
        return follow_call(f, node);
    case N_INIT:
        return follow_initialiser(f, node);
    case N_LITERAL:
        return INITIALISER(node) ? traced_if(true, follow_value(f, INITIALISER(node))) : (Known){0};
    default:
        EACH(kid, node->kids)
            follow(f, kid);
        if (node->kind == N_UNSUPPORTED)
            f->now.cells = (Cells){0};
        return (Known){0};
    }
}

/* Another pointer leads to an operand of its own, for which a new object stands. */
static Known argument_for(const Symbol *param, int position)
{
    if (is_pointer(param->type))
        return (Known){WITHIN, .object = make_local(param->name, param->type->base, param->loc)};
    return position < 63 ? known_cast((Known){INPUT, .value = (int64_t)1 << position}, param->type)
                         : (Known){0};
}

Overreach find_overreach(const Symbol *function, const Symbol *pointer, bool is_input)
{
    Follower f = {.size = pointer->type->base->size, .now.is_reached = true};

    EACH(param, function->params) {
        follow_definition(
            &f, param, param == pointer ? (Known){.kind = ADDRESS} : argument_for(param, param_at));
        if (param == pointer && is_input && param_at < 63)
            f.contents = (Known){INPUT, .value = (int64_t)1 << param_at};
    }
    follow_function(&f, function);
    return f.found;
}
