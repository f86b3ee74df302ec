/* Imports the types that have variable-length arrays in them. libclang's types do not lead to their
 * bounds, so those are read where a type is written, and expressions pass them on. */
#include "front/import.h"

/* A type as it is written. */
typedef struct Spelling {
    Cursors parts;     /* its bounds and the operand of its typeof, innermost first */
    const Type *value; /* of the initialiser, for __auto_type */
    Nodes *captures;   /* NULL to leave the bounds as they are written */
    Loc loc;
} Spelling;

bool is_variably_modified(CXType type)
{
    for (type = clang_getCanonicalType(type); type.kind != CXType_Invalid;
         type = type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                            : clang_getArrayElementType(type))
        if (type.kind == CXType_VariableArray)
            return true;
    return false;
}

bool has_variable_value(CXCursor expression)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(expression));
    return is_variably_modified(type.kind == CXType_VariableArray ? clang_getArrayElementType(type)
                                                                  : type);
}

/* libclang lists some of them twice. */
static Cursors parts_before(CXCursor cursor, int end)
{
    Cursors children = children_of(cursor), parts = {0};

    EACH(child, children) {
        bool wanted = clang_isExpression(child.kind) && start_of(child) < end;
        EACH(part, parts)
            wanted &= start_of(part) != start_of(child);
        if (wanted)
            PUSH(parts, child);
    }
    return parts;
}

/* A bound keeps the value that it has where it is written, so a variable captures that. */
static Node *next_bound(Importer *im, Spelling *spelling)
{
    if (spelling->parts.count == 0)
        return make_unsupported(spelling->loc, "this variable-length array");

    CXCursor cursor = spelling->parts.items[--spelling->parts.count];
    Node *bound = import_value(im, cursor);
    Node *constant = has_effects(bound) ? NULL : evaluate(im, cursor);
    if (constant || !spelling->captures)
        return constant ? constant : bound;

    Symbol *length = make_local("length", &long_type, bound->loc);
    Node *capture = make_assignment(make_reference(length, bound->loc), convert(bound, &long_type));
    PUSH(*spelling->captures, capture);
    PUSH(im->captures, capture);
    return make_reference(length, bound->loc);
}

static bool is_typeof_operand(const Spelling *spelling, CXType canonical)
{
    return spelling->parts.count == 1 &&
           clang_equalTypes(clang_getCanonicalType(clang_getCursorType(spelling->parts.items[0])),
                            canonical);
}

static const Type *read_type(Importer *im, CXType type, Spelling *spelling)
{
    CXType canonical = clang_getCanonicalType(type);
    const Type *result;

    if (!is_variably_modified(type))
        return import_type(im, type);
    if (type.kind == CXType_Elaborated) {
        result = read_type(im, clang_Type_getNamedType(type), spelling);
    } else if (type.kind == CXType_Typedef && find_local(im, clang_getTypeDeclaration(type))) {
        result = find_local(im, clang_getTypeDeclaration(type))->type;
    } else if (type.kind == CXType_Pointer) {
        result = pointer_to(read_type(im, clang_getPointeeType(type), spelling));
    } else if (type.kind == CXType_VariableArray) {
        Node *bound = next_bound(im, spelling);
        result = variable_array_of(read_type(im, clang_getArrayElementType(type), spelling), bound);
    } else if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray) {
        spelling->parts.count -= type.kind == CXType_ConstantArray && spelling->parts.count > 0;
        result = array_of(read_type(im, clang_getArrayElementType(type), spelling),
                          clang_getArraySize(type));
    } else if (type.kind == CXType_Auto && spelling->value) {
        result = spelling->value;
    } else if (is_typeof_operand(spelling, canonical)) {
        result = import_expression(im, spelling->parts.items[0])->type;
    } else {
        return read_type(im, canonical, spelling);
    }
    return qualified(result, innermost(result)->is_const || clang_isConstQualifiedType(canonical),
                     innermost(result)->is_volatile || clang_isVolatileQualifiedType(canonical));
}

const Type *written_type(Importer *im, CXCursor cursor, CXCursor value, Nodes *captures)
{
    CXType type = cursor.kind == CXCursor_TypedefDecl ? clang_getTypedefDeclUnderlyingType(cursor)
                                                      : clang_getCursorType(cursor);

    if (!is_variably_modified(type) || strstr(take_string(clang_getTypeSpelling(type)), "[*]"))
        return import_type(im, type);

    im->has_bounds = true;
    bool has_value = !clang_Cursor_isNull(value);
    Spelling spelling = {.parts = parts_before(cursor, has_value ? start_of(value) : INT32_MAX),
                         .captures = captures,
                         .loc = loc_at(im, offset_of(cursor))};
    if (has_value && type.kind == CXType_Auto)
        spelling.value = import_value(im, value)->type;
    return read_type(im, type, &spelling);
}

Node *after_captures(Nodes captures, Node *value)
{
    for (int i = captures.count - 1; i >= 0; i--)
        value = make_binary(OP_COMMA, value->type, captures.items[i], value);
    return value;
}

/* libclang does not give the type in sizeof(type). It does give that of a cast in its place, which
 * tells how many bounds there are, and the size of an element. */
static int probe_type(Importer *im, CXCursor size, int64_t *element_size)
{
    const char *source = im->parse->unit->parsed->text;
    int start = start_of(size), open = token_from(im, start).end, end = end_of(size), bounds = 0;
    CXTranslationUnit tu = parse_text(im->parse->unit, im->parse->binding,
                                      format("%.*s(long)(__typeof__%.*s *)0%s", start, source,
                                             end - open, source + open, source + end));

    if (!tu)
        return 0;
    CXType type = clang_getCursorType(cursor_at(tu, start + (int)strlen("(long)")));
    for (type = clang_getPointeeType(clang_getCanonicalType(type));
         type.kind == CXType_VariableArray; type = clang_getArrayElementType(type))
        bounds++;
    *element_size = clang_Type_getSizeOf(type);
    clang_disposeTranslationUnit(tu);
    return *element_size > 0 ? bounds : 0;
}

static const Type *measured_type(Importer *im, CXCursor size, Spelling *spelling)
{
    CXCursor name = child_of_kind(size, CXCursor_TypeRef);
    const Symbol *alias =
        clang_Cursor_isNull(name) ? NULL : find_local(im, clang_getCursorReferenced(name));
    int64_t element_size = 0;
    int bounds = probe_type(im, size, &element_size);
    const Type *type =
        alias && bounds > spelling->parts.count ? alias->type : array_of(&char_type, element_size);

    if (bounds == 0 || (!alias && bounds > spelling->parts.count))
        return NULL;
    EACH(part, spelling->parts)
        if (!token_is(token_from(im, end_of(part)), "]"))
            return NULL;
    while (bounds-- > 0 && spelling->parts.count > 0)
        type = variable_array_of(type, next_bound(im, spelling));
    return type;
}

Node *import_variable_size(Importer *im, CXCursor size)
{
    Nodes effects = {0};
    Spelling spelling = {.parts = parts_before(size, INT32_MAX),
                         .captures = &effects,
                         .loc = loc_at(im, start_of(size))};
    bool of_object = spelling.parts.count == 1 && end_of(spelling.parts.items[0]) == end_of(size);
    Node *object = of_object ? import_expression(im, spelling.parts.items[0]) : NULL;
    const Type *type = object ? object->type : measured_type(im, size, &spelling);

    if (!type || !is_variable_array(type))
        return make_unsupported(spelling.loc, "this sizeof");
    im->has_bounds = true;
    if (object && has_effects(object))
        PUSH(effects, convert(convert(object, decayed(type)), &void_type));
    Node *bytes = times(element_count(type, spelling.loc),
                        make_number(&long_type, flat_element(type)->size, spelling.loc));
    return after_captures(effects, convert(bytes, &size_type));
}
