/* Imports expressions. Only the kinds of cursor that are listed here are accepted. */
#include "front/import.h"

Node *evaluate(Importer *im, CXCursor cursor)
{
    const Type *type = unqualified(type_of(im, cursor));
    CXEvalResult result = is_real(type) && !is_int128(type) ? clang_Cursor_Evaluate(cursor) : NULL;
    Loc loc = loc_at(im, offset_of(cursor));
    Node *value = NULL;

    if (!result)
        return NULL;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = make_number(type, clang_EvalResult_getAsLongLong(result), loc);
    else if (clang_EvalResult_getKind(result) == CXEval_Float)
        value = make_real(type, clang_EvalResult_getAsDouble(result), loc);
    clang_EvalResult_dispose(result);
    return value;
}

static Node *refuse(Importer *im, CXCursor cursor, const char *what)
{
    return make_unsupported(loc_at(im, start_of(cursor)), what);
}

static Node *constant(Importer *im, CXCursor cursor, const char *otherwise)
{
    Node *value = evaluate(im, cursor);
    return value ? value : refuse(im, cursor, otherwise);
}

/* libclang reports the type of an array parameter as it was written, also in expressions. */
static const Type *value_type(Importer *im, CXCursor cursor)
{
    return unqualified(decayed(type_of(im, cursor)));
}

/* A variably modified result has the bounds of the first of these operands that has any. */
static const Type *result_type(Importer *im, CXCursor cursor, const Node *first, const Node *second)
{
    if (!im->has_bounds || !has_variable_value(cursor))
        return value_type(im, cursor);
    return unqualified(find_type(first->type, is_variable_array) ? first->type : second->type);
}

Node *import_value(Importer *im, CXCursor cursor)
{
    Node *node = import_expression(im, cursor);
    return convert(node, decayed(node->type));
}

static Node *import_reference(Importer *im, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Symbol *symbol = NULL;

    if (declaration.kind == CXCursor_EnumConstantDecl)
        return constant(im, cursor, "this enumerator");
    if (declaration.kind == CXCursor_FunctionDecl)
        symbol = library_wrapper(im, declaration);
    else if (!(symbol = find_local(im, declaration)) &&
             clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1)
        return refuse(im, cursor, "this use of a name");
    Node *node = make_reference(symbol ? symbol : import_named(im, declaration),
                                loc_at(im, offset_of(cursor)));

    /* Another file may define it with a record that is opaque in this one, or the reverse. */
    const Type *declared = node->symbol->kind == SYM_GLOBAL ? type_of(im, declaration) : node->type;
    if (same_type(innermost(node->type), innermost(declared)))
        return node;
    return make_unary(OP_DEREFERENCE, declared, convert(make_address(node), pointer_to(declared)));
}

static Node *dereference(Node *pointer)
{
    if (pointer->type->kind != TY_POINTER)
        return pointer; /* it is an N_UNSUPPORTED, or has such a type */
    return make_unary(OP_DEREFERENCE, pointer->type->base, pointer);
}

static Node *import_member(Importer *im, CXCursor cursor, CXCursor base)
{
    Node *node = import_expression(im, base);
    FieldPath path = {0};

    if (node->type->kind != TY_RECORD)
        node = dereference(convert(node, decayed(node->type)));
    /* The step to an anonymous member is taken again with the one that names a field. */
    if (node->type->kind != TY_RECORD || !*if_identifier(name_of(cursor)))
        return node;
    if (!find_field(node->type->record, name_of(cursor), &path))
        return refuse(im, cursor, "this member");
    EACH(position, path) {
        const Field *field = &node->type->record->fields.items[position];
        const Type *type =
            qualified(field->type, node->type->is_const,
                      node->type->is_volatile || innermost(field->type)->is_volatile);
        node = make_node(N_MEMBER, type, loc_at(im, offset_of(cursor)), node);
        node->field = field;
    }
    return node;
}

static Node *import_index(Importer *im, Cursors children)
{
    Node *left = import_value(im, children.items[0]), *right = import_value(im, children.items[1]);
    Node *pointer = right->type->kind == TY_POINTER ? right : left;

    if (pointer->type->kind != TY_POINTER)
        return pointer;
    return make_node(N_INDEX, pointer->type->base, left->loc, pointer,
                     pointer == left ? right : left);
}

static Node *import_operator(Importer *im, CXCursor cursor, const char *op, Node *operand)
{
    const char *spelling = is_one_of(op, "__real __imag") ? format("%s__", op) : op;
    return make_unary(unary_op(spelling), result_type(im, cursor, operand, operand), operand);
}

static Node *import_unary(Importer *im, CXCursor cursor, CXCursor child)
{
    int start = start_of(cursor);
    bool postfix = start == start_of(child);
    Token token = token_from(im, postfix ? end_of(child) : start);
    const char *op = token_text(token);
    Node *node;

    if (equal(op, "__extension__"))
        return import_expression(im, child);
    if (equal(op, "*"))
        node = dereference(import_value(im, child));
    else if (equal(op, "&"))
        node = make_address(import_expression(im, child));
    else
        node = import_operator(im, cursor, op, import_value(im, child));
    if (postfix)
        node->kind = N_POSTFIX;
    if (node->kind != N_UNSUPPORTED)
        node->loc = loc_at(im, token.offset);
    return node;
}

static Node *import_binary(Importer *im, CXCursor cursor, Cursors children)
{
    Token token = token_from(im, end_of(children.items[0]));
    bool is_compound = cursor.kind == CXCursor_CompoundAssignOperator;
    Op op = binary_op(substring(token.start, (size_t)(token.end - token.offset - is_compound)));
    Node *left = import_value(im, children.items[0]), *right = import_value(im, children.items[1]);

    if (left->kind == N_INT && op == (left->integer ? OP_OR : OP_AND))
        return make_number(&int_type, left->integer != 0, left->loc);
    if (op == OP_ASSIGN)
        right = convert(right, left->type);

    Node *node = make_node(is_compound || op == OP_ASSIGN ? N_ASSIGN : N_BINARY,
                           result_type(im, cursor, op == OP_COMMA ? right : left, right),
                           loc_at(im, token.offset), left, right);
    node->op = op;
    return node;
}

static Node *import_choice(Importer *im, CXCursor cursor, Cursors children)
{
    Node *condition = import_value(im, children.items[0]);
    Node *yes = import_value(im, children.items[1]), *no = import_value(im, children.items[2]);
    const Type *type = result_type(im, cursor, yes, no);

    if (condition->kind == N_INT)
        return convert(condition->integer ? yes : no, type);
    return make_node(N_CHOICE, type, condition->loc, condition, convert(yes, type),
                     convert(no, type));
}

/* a ?: b */
static Node *import_elvis(Importer *im, CXCursor cursor, CXCursor first, CXCursor second)
{
    Node *value = import_value(im, first);
    const Type *type = result_type(im, cursor, value, value);
    Loc loc = value->loc;
    Symbol *kept = make_local("value", value->type, loc);
    Node *choice = make_node(N_CHOICE, type, loc, make_reference(kept, loc),
                             convert(make_reference(kept, loc), type),
                             convert(import_value(im, second), type));

    return make_node(N_BLOCK_VALUE, type, loc,
                     make_node(N_BLOCK, NULL, loc, make_declaration(kept, value), choice));
}

/* Whether a C compiler may take its width from a bit-field, and so promote it to int. */
static bool is_bit_field(const Node *value)
{
    if (value->kind == N_MEMBER)
        return value->field->bits >= 0;
    if (value->kind == N_BLOCK_VALUE)
        return is_integer(value->type);
    if (is_binary(value, OP_COMMA))
        return is_bit_field(RIGHT(value));
    return is_update(value) && is_bit_field(TARGET(value));
}

static Node *import_cast(Importer *im, CXCursor cursor, CXCursor child)
{
    Nodes captures = {0};
    const Type *type = unqualified(written_type(im, cursor, child, &captures));
    Node *operand = import_value(im, child), *node = convert(operand, type);

    if (node == operand && is_bit_field(operand))
        node = make_node(N_CAST, type, operand->loc, operand);
    if (node != operand && node->kind == N_CAST)
        node->is_implicit = false;
    return after_captures(captures, node);
}

static Node *import_conversion(Importer *im, CXCursor cursor, CXCursor child)
{
    Node *operand = import_value(im, child);
    bool keeps_bounds = find_type(operand->type, is_variable_array) && has_variable_value(cursor);

    return keeps_bounds ? operand : convert(operand, value_type(im, cursor));
}

/* libclang gives implicit conversions, and whatever it has no name for, this one kind. */
static Node *import_unexposed(Importer *im, CXCursor cursor, Cursors children)
{
    Token first = token_from(im, start_of(cursor));

    if (children.count == 1 && clang_equalRanges(clang_getCursorExtent(cursor),
                                                 clang_getCursorExtent(children.items[0]))) {
        bool is_function_name = token_is(first, "__func__") || token_is(first, "__FUNCTION__") ||
                                token_is(first, "__PRETTY_FUNCTION__");
        if (is_function_name && children.items[0].kind == CXCursor_StringLiteral)
            return with_text(make_leaf(N_STRING,
                                       array_of(&char_type, (int64_t)strlen(im->owner->name) + 1),
                                       loc_at(im, first.offset)),
                             im->owner->name);
        return import_conversion(im, cursor, children.items[0]);
    }
    if (token_is(first, "__builtin_choose_expr") && children.count == 3) {
        const Node *condition = evaluate(im, children.items[0]);
        return import_expression(im, children.items[condition && condition->integer ? 1 : 2]);
    }
    if (children.count == 4 && token_is(token_from(im, end_of(children.items[0])), "?"))
        return import_elvis(im, cursor, children.items[0], children.items[3]);
    if (token_is(first, "__builtin_offsetof") || token_is(first, "__builtin_types_compatible_p"))
        return constant(im, cursor, "an offsetof that is not constant");
    if (token_is(first, "__builtin_va_arg") && children.count > 0)
        return import_next_argument(im, cursor, children.items[children.count - 1]);
    return refuse(im, cursor, format("'%s'", token_text(first)));
}

static Node *import_float(Importer *im, CXCursor cursor)
{
    Node *node = constant(im, cursor, "a number of this type");

    if (is_long_double(node->type))
        node->text = token_text(token_from(im, offset_of(cursor)));
    return node;
}

static Node *import_imaginary(Importer *im, CXCursor cursor, CXCursor child)
{
    const Type *type = value_type(im, cursor);
    Node *part = import_value(im, child);

    if (type->kind != TY_COMPLEX)
        return refuse(im, cursor, "an imaginary number that is neither float nor double");
    return make_complex(make_number(type->base, 0, part->loc), part);
}

static Node *import_by_kind(Importer *im, CXCursor cursor)
{
    if (cursor.kind == CXCursor_CallExpr)
        return import_call(im, cursor);

    Cursors children = children_of(cursor);
    CXCursor last = children.count > 0 ? children.items[children.count - 1] : clang_getNullCursor();
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr: /* C23 has these two of C++'s */
        return constant(im, cursor, "a number of this type");
    case CXCursor_CXXNullPtrLiteralExpr:
        return convert(make_number(&int_type, 0, loc_at(im, start_of(cursor))),
                       type_of(im, cursor));
    case CXCursor_FloatingLiteral:
        return import_float(im, cursor);
    case CXCursor_ImaginaryLiteral:
        return import_imaginary(im, cursor, last);
    case CXCursor_StringLiteral:
        return import_string(im, cursor);
    case CXCursor_UnaryExpr: {
        Node *size = evaluate(im, cursor);
        return size ? size : import_variable_size(im, cursor);
    }
    case CXCursor_DeclRefExpr:
        return import_reference(im, cursor);
    case CXCursor_MemberRefExpr:
        return import_member(im, cursor, last);
    case CXCursor_ArraySubscriptExpr:
        return import_index(im, children);
    case CXCursor_ParenExpr:
        return import_expression(im, last);
    case CXCursor_UnaryOperator:
        return import_unary(im, cursor, last);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return import_binary(im, cursor, children);
    case CXCursor_ConditionalOperator:
        return import_choice(im, cursor, children);
    case CXCursor_CStyleCastExpr:
        return import_cast(im, cursor, last);
    case CXCursor_UnexposedExpr:
        return import_unexposed(im, cursor, children);
    case CXCursor_CompoundLiteralExpr: {
        const Type *type = without_const(type_of(im, cursor));
        return make_node(N_LITERAL, type, loc_at(im, start_of(cursor)),
                         import_initialiser(im, type, last));
    }
    case CXCursor_StmtExpr:
        return make_node(N_BLOCK_VALUE, value_type(im, cursor), loc_at(im, start_of(cursor)),
                         import_statement(im, last));
    case CXCursor_GenericSelectionExpr: {
        CXCursor arm = selected_arm(im, cursor);
        return clang_Cursor_isNull(arm) ? refuse(im, cursor, "this _Generic")
                                        : import_expression(im, arm);
    }
    case CXCursor_AddrLabelExpr:
        return refuse(im, cursor, "the address of a label");
    default:
        return refuse(
            im, cursor,
            format("this expression (%s)", take_string(clang_getCursorKindSpelling(cursor.kind))));
    }
}

static bool is_not_constant(const Node *node)
{
    bool is_operator = node->kind == N_UNARY || node->kind == N_BINARY || node->kind == N_CAST ||
                       node->kind == N_CHOICE;
    return !is_real(node->type) || !(is_operator || is_constant(node));
}

/* Integer constants are folded, and so is long double, which a GPU lacks: gcc's <float.h> uses it.
 * In a function, other real arithmetic stays as it was written, but for a sign. */
static bool should_fold(const Importer *im, const Node *node)
{
    bool worthwhile = im->is_static || is_integer(node->type) || is_unary(node, OP_NEGATE);

    if (node->kids.count == 0 || !is_real(node->type) || is_long_double(node->type) ||
        is_not_constant(node))
        return false;
    EACH(kid, node->kids) {
        if (is_long_double(kid->type) ? find_node(kid, is_not_constant) != NULL : !is_constant(kid))
            return false;
        if (kid->kind == N_FLOAT && kid->text && !is_long_double(kid->type))
            return false; /* a NaN's payload would not survive */
        worthwhile |= is_long_double(kid->type);
    }
    return worthwhile;
}

Node *import_expression(Importer *im, CXCursor cursor)
{
    if (im->depth >= MAX_NESTING)
        return refuse(im, cursor, format("nesting more than %d deep", MAX_NESTING));

    im->depth++;
    Node *node = import_by_kind(im, cursor);
    im->depth--;
    if (decayed(node->type)->kind == TY_POINTER && cursor.kind != CXCursor_UnexposedExpr &&
        !find_type(node->type, is_variable_array) && has_variable_value(cursor))
        return refuse(im, cursor, "this use of a variable-length array");

    Node *folded = should_fold(im, node) ? evaluate(im, cursor) : NULL;
    return folded ? folded : node;
}
