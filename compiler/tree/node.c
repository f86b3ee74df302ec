#include "tree/node.h"

Node *make_leaf(NodeKind kind, const Type *type, Loc loc)
{
    Node *node = NEW(Node);

    node->kind = kind;
    node->type = type;
    node->loc = loc;
    return node;
}

Node *node_with(NodeKind kind, const Type *type, Loc loc, Node *const kids[], int count)
{
    Node *node = make_leaf(kind, type, loc);

    for (int i = 0; i < count; i++)
        PUSH(node->kids, kids[i]);
    return node;
}

Node *with_text(Node *node, const char *text)
{
    node->text = text;
    return node;
}

Node *make_real(const Type *type, double value, Loc loc)
{
    Node *node = make_leaf(N_FLOAT, type, loc);

    node->real = type->size == 4 ? (float)value : value;
    return node;
}

Node *make_number(const Type *type, int64_t value, Loc loc)
{
    if (type->kind == TY_FLOAT)
        return make_real(type, type->size == 4 ? (float)value : (double)value, loc);

    Node *node = make_leaf(N_INT, type, loc);
    int spare = 64 - 8 * (int)type->size;
    uint64_t top = (uint64_t)value << spare;
    node->integer = type->kind == TY_BOOL ? value != 0
                    : type->is_unsigned   ? (int64_t)(top >> spare)
                                          : (int64_t)top >> spare;
    return node;
}

Node *make_zero(const Type *type)
{
    if (type->kind == TY_COMPLEX)
        return make_complex(make_zero(type->base), make_zero(type->base));
    if (is_pointer(type))
        return convert(make_zero(&int_type), type);
    return make_number(type, 0, NOWHERE);
}

Node *make_zero_initialiser(const Type *type, Loc loc)
{
    if (is_aggregate(type))
        return make_leaf(N_INIT, type, loc);
    return is_int128(type) ? convert(make_zero(&int_type), type) : make_zero(unqualified(type));
}

Node *make_reference(Symbol *symbol, Loc loc)
{
    Node *node = make_leaf(N_SYMBOL, symbol->type, loc);

    node->symbol = symbol;
    return node;
}

Node *refer_to(Symbol *symbol)
{
    return make_reference(symbol, symbol->loc);
}

static Node *with_op(Node *node, Op op)
{
    node->op = op;
    return node;
}

Node *make_unary(Op op, const Type *type, Node *operand)
{
    return with_op(make_node(N_UNARY, type, operand->loc, operand), op);
}

Node *make_binary(Op op, const Type *type, Node *left, Node *right)
{
    return with_op(make_node(N_BINARY, type, left->loc, left, right), op);
}

Node *make_update(Op op, Node *target, Node *value)
{
    return with_op(make_node(N_ASSIGN, unqualified(target->type), value->loc, target, value), op);
}

Node *make_assignment(Node *target, Node *value)
{
    return make_update(OP_ASSIGN, target, value);
}

Node *make_complex(Node *real, Node *imaginary)
{
    return make_node(N_COMPLEX, complex_type(real->type), real->loc, real, imaginary);
}

Node *make_address(Node *object)
{
    return make_unary(OP_ADDRESS, pointer_to(object->type), object);
}

Node *make_pointee(Node *pointer)
{
    return make_unary(OP_DEREFERENCE, pointer->type->base, pointer);
}

Node *make_declaration(Symbol *symbol, Node *initialiser)
{
    Node *node = make_node(N_DECLARE, NULL, symbol->loc, initialiser);

    node->symbol = symbol;
    return node;
}

Node *make_member(Node *whole, const Field *field)
{
    Node *member = make_node(N_MEMBER, field->type, whole->loc, whole);

    member->field = field;
    return member;
}

Node *make_call(Symbol *function, Nodes arguments, Loc loc)
{
    Node *call = make_node(N_CALL, function->type->base, loc, make_reference(function, loc));

    EACH(argument, arguments)
        PUSH(call->kids, argument);
    return call;
}

Node *make_counted_loop(Symbol *counter, Node *end, Node *body)
{
    return make_node(N_LOOP, NULL, counter->loc,
                     make_declaration(counter, make_number(counter->type, 0, counter->loc)),
                     make_binary(OP_LESS, &int_type, refer_to(counter), end),
                     make_unary(OP_INCREMENT, counter->type, refer_to(counter)), body);
}

static Node *element_at(Node *array, Symbol *counter)
{
    Node *pointer = convert(array, decayed(array->type));
    return make_node(N_INDEX, pointer->type->base, array->loc, pointer, refer_to(counter));
}

Node *make_copying(Node *to, Node *from, const Type *type)
{
    if (type->kind != TY_ARRAY)
        return make_assignment(to, from);
    Symbol *counter = make_local("i", &int_type, to->loc);
    return make_counted_loop(
        counter, make_number(&int_type, type->length, to->loc),
        make_copying(element_at(to, counter), element_at(from, counter), type->base));
}

Node *make_builtin(const char *name, const LibraryFunction *library, const Type *type, Loc loc,
                   Nodes arguments)
{
    Node *call = make_leaf(N_BUILTIN, type, loc);

    call->library = library;
    call->kids = arguments;
    return with_text(call, name);
}

Node *with_helper(Node *call, Helper helper)
{
    call->helper = helper;
    return call;
}

Node *make_fault(Loc loc, const char *message)
{
    return with_text(make_leaf(N_UNSUPPORTED, &int_type, loc), message);
}

Node *make_unsupported(Loc loc, const char *what)
{
    Node *node = make_fault(loc, format("%s is not supported in a ufunc", what));

    node->is_valid_c = true;
    return node;
}

Node *convert(Node *node, const Type *type)
{
    if (same_type(node->type, type))
        return node;
    bool foldable = is_real(type) && type->size <= 8 && !is_long_double(node->type);
    bool huge = node->type->is_unsigned && node->kind == N_INT && node->integer < 0;
    if (foldable && node->kind == N_INT && !(huge && type->kind == TY_FLOAT))
        return make_number(unqualified(type), node->integer, node->loc);
    if (foldable && node->kind == N_FLOAT && type->kind == TY_FLOAT)
        return make_real(unqualified(type), node->real, node->loc);

    Node *cast = make_node(N_CAST, unqualified(type), node->loc, node);
    cast->is_implicit = true;
    return cast;
}

Node *without_widening(Node *node)
{
    while (node->kind == N_CAST && holds_all_of(node->type, OPERAND(node)->type))
        node = OPERAND(node);
    return node;
}

Symbol *make_local(const char *name, const Type *type, Loc loc)
{
    Symbol *symbol = NEW(Symbol);

    *symbol = (Symbol){.kind = SYM_LOCAL, .name = name, .type = without_const(type), .loc = loc};
    return symbol;
}

Node *copy_tree(const Node *node)
{
    if (!node)
        return NULL;

    Node *copy = NEW(Node);
    *copy = *node;
    copy->kids = (Nodes){0};
    EACH(kid, node->kids)
        PUSH(copy->kids, copy_tree(kid));
    return copy;
}

bool are_alike(const Node *a, const Node *b)
{
    if (!a || !b || !a->type || !b->type)
        return false;
    if (a->kind != b->kind || a->op != b->op || a->helper != b->helper ||
        a->integer != b->integer || a->kids.count != b->kids.count || !same_type(a->type, b->type))
        return false;
    EACH(kid, a->kids)
        if (!are_alike(kid, KID(b, kid_at)))
            return false;
    return a->text == b->text ||
           (a->text && b->text && a->kind != N_STRING && equal(a->text, b->text));
}

bool calls_library(const Node *node, const char *names)
{
    if (node->kind != N_BUILTIN || !node->library)
        return false;
    bool has_suffix =
        node->library->flags & LIB_FAMILY && strchr("fl", node->text[strlen(node->text) - 1]);
    return is_one_of(node->text, names) ||
           (has_suffix && is_one_of(substring(node->text, strlen(node->text) - 1), names));
}

bool is_update(const Node *node)
{
    return node->kind == N_ASSIGN || node->op & OPS_STEP;
}

Op applied_op(const Node *node)
{
    if (node->op & OPS_STEP)
        return node->op == OP_INCREMENT ? OP_ADD : OP_SUBTRACT;
    return node->op;
}

bool takes_address(const Node *node)
{
    return is_unary(node, OP_ADDRESS) ||
           (node->kind == N_CAST && OPERAND(node)->type->kind == TY_ARRAY);
}

Symbol *callee_of(const Node *call)
{
    const Node *function = CALLEE(call);
    return function->kind == N_SYMBOL && function->symbol->kind == SYM_FUNCTION ? function->symbol
                                                                                : NULL;
}

const Node *find_node(const Node *node, bool (*matches)(const Node *))
{
    if (!node || matches(node))
        return node;
    EACH(kid, node->kids) {
        const Node *found = find_node(kid, matches);
        if (found)
            return found;
    }
    return NULL;
}

static const Node *find_unseen(const Node *node, bool (*matches)(const Node *), Map *seen)
{
    if (!node || matches(node))
        return node;

    Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    const Node *found = NULL;
    if (callee && !callee->is_shared && map_add(seen, callee))
        found = find_unseen(callee->body, matches, seen);
    for (int i = 0; !found && i < node->kids.count; i++)
        found = find_unseen(KID(node, i), matches, seen);
    return found;
}

const Node *find_through_calls(const Node *node, bool (*matches)(const Node *))
{
    return find_unseen(node, matches, &(Map){0});
}

bool is_place(const Node *node)
{
    if (node->kind == N_SYMBOL)
        return !is_variable(node);
    return node->kind == N_STRING || node->kind == N_MEMBER || node->kind == N_INDEX ||
           is_unary(node, OP_DEREFERENCE);
}

bool changes(const Node *node, const Symbol *local)
{
    if (!node)
        return false;
    if ((is_update(node) || is_unary(node, OP_ADDRESS)) && TARGET(node)->kind == N_SYMBOL &&
        TARGET(node)->symbol == local)
        return true;
    EACH(kid, node->kids)
        if (changes(kid, local))
            return true;
    return false;
}

static bool is_entered(const Node *node, bool inside_switch)
{
    if (!node || node->type)
        return false;
    if (node->kind == N_LABEL || (node->kind == N_CASE && !inside_switch))
        return true;
    EACH(kid, node->kids)
        if (is_entered(kid, inside_switch || node->kind == N_SWITCH))
            return true;
    return false;
}

bool has_entry(const Node *statement)
{
    return is_entered(statement, false);
}

bool jumps_out(const Node *node, NodeKind kind)
{
    if (!node || node->kind == kind)
        return node != NULL;
    if (kind != N_RETURN &&
        (node->kind == N_LOOP || node->kind == N_DO || (node->kind == N_SWITCH && kind == N_BREAK)))
        return false;
    EACH(kid, node->kids)
        if (jumps_out(kid, kind))
            return true;
    return false;
}

static bool is_label(const Node *node)
{
    return node->kind == N_LABEL;
}

static bool is_goto(const Node *node)
{
    return node->kind == N_GOTO;
}

bool has_label(const Node *node)
{
    return find_node(node, is_label) != NULL;
}

bool has_goto(const Node *node)
{
    return find_node(node, is_goto) != NULL;
}

bool may_leave(const Node *statement)
{
    return jumps_out(statement, N_RETURN) || jumps_out(statement, N_BREAK) ||
           jumps_out(statement, N_CONTINUE) || has_goto(statement);
}

void walk(Node *node, void (*visit)(Node *, void *), void *context)
{
    if (!node)
        return;
    visit(node, context);
    EACH(kid, node->kids)
        walk(kid, visit, context);
}

int count_nodes(const Node *node)
{
    int count = 1;

    if (!node)
        return 0;
    EACH(kid, node->kids)
        count += count_nodes(kid);
    return count;
}

bool is_unsupported(const Node *node)
{
    const Type *type = node->kind == N_DECLARE ? node->symbol->type : node->type;
    return node->kind == N_UNSUPPORTED || (type && find_type(type, is_unsupported_type));
}

Node *updated_value(const Node *update, Node *old)
{
    const Type *type = unqualified(old->type);
    bool steps = update->kind != N_ASSIGN;
    Op op = applied_op(update);
    Node *amount = steps ? make_number(&int_type, 1, update->loc) : VALUE(update);

    if (op == OP_ASSIGN)
        return amount;
    if (type->kind == TY_POINTER)
        return make_binary(op, type, old, amount);

    bool promotes_to_int = old->kind == N_MEMBER && old->field->bits >= 0 && old->field->bits < 32;
    const Type *own = promotes_to_int ? &int_type : type;
    bool shifts = op & OPS_SHIFT;
    const Type *common = common_type(own, shifts ? own : amount->type);
    return convert(
        make_binary(op, common, convert(old, common), shifts ? amount : convert(amount, common)),
        type);
}

static const Field PARTS[2][2] = {
    {{"re", &float_type, -1, 0, 0}, {"im", &float_type, -1, 0, 4}},
    {{"re", &double_type, -1, 0, 0}, {"im", &double_type, -1, 0, 8}},
};

Node *complex_member(Node *number, int part)
{
    return make_member(number, &PARTS[number->type->base->size == 8][part]);
}
