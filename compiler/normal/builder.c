/* Writing statements and expressions of the normal form. */
#include "normal/normaliser.h"

void add(Normaliser *n, Node *statement)
{
    PUSH(n->block->kids, statement);
}

void assign(Normaliser *n, const Node *target, Node *value)
{
    add(n, make_assignment(copy_tree(target), convert(value, target->type)));
}

Symbol *new_local(Normaliser *n, const char *name, const Type *type, Loc loc)
{
    Symbol *local = make_local(name, type, loc);

    PUSH(n->locals, local);
    return local;
}

Node *snapshot(Normaliser *n, const char *name, Node *value)
{
    Node *local = refer_to(new_local(n, name, unqualified(value->type), value->loc));

    copy_object(n, copy_tree(local), value);
    return local;
}

Node *named(Normaliser *n, const char *name, Node *value)
{
    bool is_local = value->kind == N_SYMBOL && value->symbol->kind == SYM_LOCAL;

    return is_constant(value) || is_local ? value : snapshot(n, name, value);
}

Node *open_block(Normaliser *n, Loc loc)
{
    Node *outer = n->block;

    n->block = make_leaf(N_BLOCK, NULL, loc);
    return outer;
}

Node *close_block(Normaliser *n, Node *outer)
{
    Node *block = n->block;

    n->block = outer;
    return block;
}

const char *new_label(Normaliser *n, const char *name)
{
    return unique_name(&n->labels, name);
}

Node *make_goto(const char *label, Loc loc)
{
    return with_text(make_leaf(N_GOTO, NULL, loc), label);
}

Node *make_label(const char *label, Loc loc)
{
    return with_text(make_node(N_LABEL, NULL, loc, make_leaf(N_BLOCK, NULL, loc)), label);
}

Node *make_guarded(Node *condition, Node *statement)
{
    Loc loc = statement->loc;

    if (statement->kind != N_BLOCK)
        statement = make_node(N_BLOCK, NULL, loc, statement);
    return make_node(N_IF, NULL, loc, condition, statement, make_leaf(N_BLOCK, NULL, loc));
}

Node *arithmetic(const Node *left, Op op, const Node *right)
{
    return make_binary(op, unqualified(left->type), copy_tree(left), copy_tree(right));
}

Node *test(const Node *left, Op op, const Node *right)
{
    return make_binary(op, &int_type, copy_tree(left), copy_tree(right));
}

Node *choice(const Node *condition, const Node *yes, const Node *no)
{
    return make_node(N_CHOICE, unqualified(yes->type), condition->loc, copy_tree(condition),
                     copy_tree(yes), copy_tree(no));
}

Node *negation(Node *condition)
{
    if (is_unary(condition, OP_NOT))
        return OPERAND(condition);
    return make_unary(OP_NOT, &int_type, condition);
}

Node *math_call(const char *name, const Node *x, const Node *y)
{
    Nodes arguments = {0};

    name = format("%s%s", name, math_suffix(x->type));
    PUSH(arguments, copy_tree(x));
    if (y)
        PUSH(arguments, copy_tree(y));
    return make_builtin(name, find_library_function(name), unqualified(x->type), x->loc, arguments);
}
