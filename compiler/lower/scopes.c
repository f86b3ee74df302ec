/* C++ refuses a jump past an initialiser, and ends the life of a compound literal with its
 * expression. The rewriting for lanes cuts expressions up, which would end that of any temporary.
 * All are cured by declaring an object first and giving it its value afterwards. */
#include "lower/lower.h"

/* Gives `object` the bytes of a variable that starts as `initialiser`. */
static Node *copy_bytes(Node *object, Node *initialiser)
{
    Loc loc = initialiser->loc;
    Symbol *value = make_local("value", unqualified(initialiser->type), loc);
    const Type *address = pointer_to(&void_type);
    int64_t size = value->type->size < object->type->size ? value->type->size : object->type->size;
    Node *copy =
        make_node(N_BUILTIN, address, loc, convert(make_address(object), address),
                  make_address(make_reference(value, loc)), make_number(&size_type, size, loc));

    copy->library = find_library_function("memcpy");
    return make_node(N_BLOCK_VALUE, &void_type, loc,
                     make_node(N_BLOCK, NULL, loc, make_declaration(value, initialiser),
                               convert(with_text(copy, "memcpy"), &void_type)));
}

Node *initialise_later(Node *object, Node *initialiser)
{
    if (object->type->kind == TY_ARRAY)
        return copy_bytes(object, initialiser);
    return make_assignment(
        object, initialiser->kind == N_INIT
                    ? make_node(N_LITERAL, unqualified(object->type), initialiser->loc, initialiser)
                    : initialiser);
}

/* A cast to a union, or between two files' views of one struct. */
static void reinterpret(Node *cast)
{
    Symbol *object = make_local("object", cast->type, cast->loc);
    Node *block = make_node(N_BLOCK, NULL, cast->loc, make_declaration(object, NULL),
                            copy_bytes(make_reference(object, cast->loc), OPERAND(cast)),
                            make_reference(object, cast->loc));

    *cast = *make_node(N_BLOCK_VALUE, cast->type, cast->loc, block);
}

/* After a label, nvcc also fails to zero what an initialiser leaves out: it does that on the way
 * into the block. */
static void split_declarations(Node *block)
{
    int last_entry = block->kids.count - 1;
    Nodes statements = {0};

    while (last_entry >= 0 && !has_entry(KID(block, last_entry)))
        last_entry--;
    if (last_entry < 0)
        return;
    EACH(statement, block->kids) {
        Node *initialiser = statement->kind == N_DECLARE ? INITIALISER(statement) : NULL;
        PUSH(statements, statement);
        if (!initialiser || initialiser->kind == N_STORAGE ||
            (statement_at > last_entry && initialiser->kind != N_INIT))
            continue;
        PUSH(statements,
             initialise_later(make_reference(statement->symbol, statement->loc), initialiser));
        INITIALISER(statement) = NULL;
    }
    block->kids = statements;
}

/* A `for` declares its variables in a block of their own, unless it has one and is not jumped into.
 */
static void split_loop(Node *loop)
{
    Node *start = START(loop), *inner = NEW(Node);

    if (!start || start->type || (start->kind == N_DECLARE && !has_entry(loop)))
        return;
    *inner = *loop;
    START(inner) = NULL;
    *loop = *(start->kind == N_BLOCK ? start : make_node(N_BLOCK, NULL, inner->loc, start));
    loop->is_scopeless = false;
    PUSH(loop->kids, inner);
}

/* Whether an expression has an address that lasts: a literal or a function's result has none. */
static bool is_lasting(const Node *object)
{
    return object->kind == N_SYMBOL || object->kind == N_INDEX || object->kind == N_STRING ||
           is_unary(object, OP_DEREFERENCE);
}

/* Gives a value whose address is needed a variable of its own. `total(make(x).a)` becomes
 * `total((*(temporary = make(x), &temporary)).a)`. */
static void keep_value(Node *value, Nodes *declarations)
{
    bool is_literal = value->kind == N_LITERAL;
    Symbol *object = make_local(is_literal ? "literal" : "temporary", value->type, value->loc);
    Node *address = make_address(make_reference(object, value->loc)), *moved = NEW(Node);

    *moved = is_literal ? *INITIALISER(value) : *value;
    object->own.bits = USE_READ | USE_WRITE | USE_ESCAPE;
    PUSH(*declarations, make_declaration(object, NULL));
    Node *filled = initialise_later(make_reference(object, value->loc), moved);
    *value = *make_unary(OP_DEREFERENCE, object->type,
                         make_binary(OP_COMMA, address->type, filled, address));
}

/* C++ cannot copy to or from a volatile struct. */
static Node *copyable(Node *object)
{
    const Type *type = object ? object->type : NULL;

    if (!type || !type->is_volatile || (type->kind != TY_RECORD && type->kind != TY_COMPLEX) ||
        object->kind == N_INIT)
        return object;
    type = qualified(type, type->is_const, false);
    return make_unary(OP_DEREFERENCE, type, convert(make_address(object), pointer_to(type)));
}

/* nvcc fails on a member of a statement expression, so the member is taken inside it. */
static void move_member_inside(Node *member)
{
    Node *outer = WHOLE(member), *block = BODY(outer), **value = &KID(block, block->kids.count - 1);

    while ((*value)->kind == N_LABEL)
        value = &BODY(*value);
    Node *inner = make_node(N_MEMBER, member->type, member->loc, *value);
    inner->field = member->field;
    *value = inner;
    *member = *make_node(N_BLOCK_VALUE, member->type, outer->loc, block);
    if (WHOLE(inner)->kind == N_BLOCK_VALUE)
        move_member_inside(inner);
}

static void lower(Node *node, Nodes *declarations);

/* The body of a function or of a loop, which declares the variables that its values are kept in.
 * So each iteration of a marked loop has its own. */
static Node *lower_body(Node *body)
{
    Nodes statements = {0};

    lower(body, &statements);
    if (statements.count == 0)
        return body;
    if (body->kind != N_BLOCK)
        body = make_node(N_BLOCK, NULL, body->loc, body);
    EACH(statement, body->kids)
        PUSH(statements, statement);
    body->kids = statements;
    return body;
}

static void lower(Node *node, Nodes *declarations)
{
    if (!node)
        return;
    if (node->kind == N_LOOP)
        split_loop(node);
    EACH(kid, node->kids) {
        if (node->kind != N_MEMBER && !is_unary(node, OP_ADDRESS))
            KID(node, kid_at) = copyable(kid);
        if (node->kind == N_LOOP && kid_at == body_position(node))
            KID(node, kid_at) = lower_body(KID(node, kid_at));
        else
            lower(KID(node, kid_at), declarations);
    }
    if (node->kind == N_BLOCK)
        split_declarations(node);
    if (node->kind == N_CAST && node->type->kind == TY_RECORD)
        reinterpret(node);
    if (node->kind == N_MEMBER && WHOLE(node)->kind == N_BLOCK_VALUE &&
        node->type->kind != TY_ARRAY)
        move_member_inside(node);

    Node *object = takes_address(node) || is_update(node) ? OPERAND(node) : NULL;
    while (object && object->kind == N_MEMBER)
        object = WHOLE(object);
    if (object && !is_lasting(object))
        keep_value(object, declarations);
}

void lower_scopes(Symbol *symbol)
{
    if (symbol->kind == SYM_FUNCTION && symbol->body)
        symbol->body = lower_body(symbol->body);
}
