/* Imports types. Records are shared by structure, so that files and bindings agree on them. */
#include "front/import.h"

static const Type *unsupported(const char *what)
{
    Type *type = NEW(Type);

    *type = (Type){.kind = TY_UNSUPPORTED, .size = 1, .what = what};
    return type;
}

static const char *spelling_of(CXType type)
{
    return take_string(clang_getTypeSpelling(type));
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    PUSH(*(Cursors *)fields, field);
    return CXVisit_Continue;
}

static Cursors fields_of(CXType record)
{
    Cursors fields = {0};

    clang_Type_visitFields(record, collect_field, &fields);
    return fields;
}

const char *if_identifier(const char *name)
{
    return strpbrk(name, " (") ? "" : name;
}

static const char *tag_of(CXType record)
{
    CXCursor declaration = clang_getTypeDeclaration(record);
    const char *tag = if_identifier(name_of(declaration));

    return *tag ? tag : if_identifier(spelling_of(clang_getCursorType(declaration)));
}

/* Writes a text that is equal for compatible types. `seen` numbers the records written so far. */
static void describe(Text *key, CXType type, Map *seen)
{
    type = clang_getCanonicalType(type);
    putf(key, "%u", clang_isConstQualifiedType(type) + 2 * clang_isVolatileQualifiedType(type));
    if (type.kind == CXType_Pointer) {
        put(key, "*");
        describe(key, clang_getPointeeType(type), seen);
    } else if (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray) {
        putf(key, "[%lld]", clang_getArraySize(type));
        describe(key, clang_getArrayElementType(type), seen);
    } else if (type.kind == CXType_FunctionProto) {
        for (int i = 0; i < clang_getNumArgTypes(type); i++)
            describe(key, clang_getArgType(type, (unsigned)i), seen);
        put(key, "->");
        describe(key, clang_getResultType(type), seen);
    } else if (type.kind == CXType_Record) {
        CXCursor declaration = clang_getTypeDeclaration(type);
        const char *identity = format("%p", declaration.data[0]), *number = map_get(seen, identity);
        if (number) {
            put(key, number);
            return;
        }
        map_put(seen, identity, (void *)format("#%zu;", seen->count));
        putf(key, "%d %s %lld %lld{", declaration.kind, tag_of(type), clang_Type_getSizeOf(type),
             clang_Type_getAlignOf(type));
        Cursors fields = fields_of(type);
        EACH(field, fields) {
            putf(key, "%s@%lld:%d ", if_identifier(name_of(field)),
                 clang_Cursor_getOffsetOfField(field), clang_getFieldDeclBitWidth(field));
            describe(key, clang_getCursorType(field), seen);
        }
        put(key, "}");
    } else {
        putf(key, "%s;", spelling_of(type));
    }
}

static int64_t round_up(int64_t value, int64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Gives `field` the attributes that put it at bit `offset`, where `end` is the end of the one
 * before. `packed`, `aligned` and `#pragma pack` all come down to this. */
static bool place_field(Record *record, Field *field, int64_t natural, int64_t offset, int64_t end,
                        int64_t most)
{
    if (field->bits >= 0) {
        bool straddles =
            field->bits == 0 || end / (8 * natural) != (end + field->bits - 1) / (8 * natural);
        int64_t expected = straddles ? round_up(end, 8 * natural) : end;
        record->is_packed |= offset != expected || (natural > most && *field->name);
        return offset == expected || offset == end;
    }
    if (natural <= most && round_up(end, 8 * natural) == offset)
        return true;
    for (field->align = (int)most; field->align > 0; field->align /= 2)
        if (round_up(end, 8 * (int64_t)field->align) == offset)
            return true;
    return false;
}

static bool import_fields(Importer *im, CXType type, Record *record)
{
    Cursors cursors = fields_of(type);
    int64_t end = 0, align = clang_Type_getAlignOf(type), strictest = 1;
    bool placed = true;

    EACH(cursor, cursors) {
        CXType declared = clang_getCanonicalType(clang_getCursorType(cursor));
        CXType measured = declared.kind == CXType_IncompleteArray
                              ? clang_getArrayElementType(declared)
                              : declared;
        Field field = {if_identifier(name_of(cursor)), without_const(import_type(im, declared)),
                       clang_getFieldDeclBitWidth(cursor), 0,
                       clang_Cursor_getOffsetOfField(cursor) / 8};
        int64_t offset = clang_Cursor_getOffsetOfField(cursor),
                natural = clang_Type_getAlignOf(measured);

        if (natural <= 0 || innermost(field.type)->kind == TY_UNSUPPORTED)
            return false;
        /* Only the code that follows such a pointer needs to know what it points to. */
        if (field.type->kind == TY_POINTER && innermost(field.type->base)->kind == TY_UNSUPPORTED)
            field.type = pointer_to(&void_type);
        placed &= place_field(record, &field, natural, offset, record->is_union ? 0 : end, align);
        end = offset + (field.bits >= 0 ? field.bits : 8 * field.type->size);
        if (field.bits < 0 && (field.align ? field.align : natural) > strictest)
            strictest = field.align ? field.align : natural;
        PUSH(record->fields, field);
    }
    record->alignment = (int)align;
    record->align = strictest < align || record->is_packed ? (int)align : 0;
    return placed;
}

typedef struct Naming {
    CXCursor declaration;
    Record *record;
} Naming;

static enum CXChildVisitResult note_typedef(CXCursor cursor, CXCursor parent, CXClientData naming)
{
    Naming *n = naming;

    (void)parent;
    if (cursor.kind != CXCursor_TypedefDecl)
        return CXChildVisit_Continue;
    CXType named = clang_getCanonicalType(clang_getCursorType(cursor));
    if (named.kind == CXType_Record &&
        clang_equalCursors(clang_getTypeDeclaration(named), n->declaration) &&
        !has_string(n->record->typedefs, name_of(cursor)))
        PUSH(n->record->typedefs, name_of(cursor));
    return CXChildVisit_Continue;
}

static const Type *import_record(Importer *im, CXType canonical)
{
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    CXType bare = clang_getCanonicalType(clang_getCursorType(declaration));
    Text key = {0};

    if (clang_isInvalidDeclaration(declaration))
        return unsupported(format("'%s', whose definition has an error,", spelling_of(bare)));
    describe(&key, bare, &(Map){0});
    Type *type = map_get(&im->reader->records, key.chars);
    if (type)
        return type;

    int64_t size = clang_Type_getSizeOf(bare);
    type = NEW(Type);
    *type = (Type){.kind = TY_RECORD, .size = size < 0 ? 0 : size, .record = NEW(Record)};
    *type->record = (Record){.tag = tag_of(bare),
                             .is_union = declaration.kind == CXCursor_UnionDecl,
                             .is_complete = size >= 0};
    map_put(&im->reader->records, key.chars, type);
    clang_visitChildren(
        clang_getTranslationUnitCursor(clang_Cursor_getTranslationUnit(declaration)), note_typedef,
        &(Naming){declaration, type->record});
    if (size >= 0 && !import_fields(im, bare, type->record)) {
        type->record->is_complete = false;
        *type = *unsupported(format("'%s', with its fields or its layout,", spelling_of(bare)));
    }
    return type;
}

static const Type *import_function(Importer *im, CXType canonical)
{
    Type *type = NEW(Type);

    *type = (Type){.kind = TY_FUNCTION,
                   .size = 1,
                   .base = unqualified(import_type(im, clang_getResultType(canonical)))};
    type->lacks_prototype = canonical.kind == CXType_FunctionNoProto;
    type->is_variadic = !type->lacks_prototype && clang_isFunctionTypeVariadic(canonical);
    for (int i = 0; i < clang_getNumArgTypes(canonical); i++)
        PUSH(type->params,
             unqualified(decayed(import_type(im, clang_getArgType(canonical, (unsigned)i)))));
    return type;
}

static const Type *import_flat(Importer *im, CXType canonical)
{
    const Type *type = import_type(im, canonical);
    return canonical.kind == CXType_VariableArray ? type->base : type;
}

static const Type *import_unqualified(Importer *im, CXType type)
{
    switch (type.kind) {
    case CXType_Void:
        return &void_type;
    case CXType_Bool:
        return &bool_type;
    case CXType_Char_S:
        return &char_type;
    case CXType_Char_U:
        return &unsigned_char_type;
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong:
    case CXType_UInt128:
        return integer_type(clang_Type_getSizeOf(type), true);
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong:
    case CXType_Int128:
        return integer_type(clang_Type_getSizeOf(type), false);
    case CXType_Float:
        return &float_type;
    case CXType_Double:
        return &double_type;
    case CXType_LongDouble:
        return &long_double_type;
    case CXType_Complex: {
        enum CXTypeKind part = clang_getElementType(type).kind;
        if (part == CXType_Float || part == CXType_Double)
            return complex_type(import_type(im, clang_getElementType(type)));
        break;
    }
    case CXType_Enum:
        return import_type(im, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    case CXType_NullPtr:
        return pointer_to(&void_type);
    case CXType_Pointer:
        return pointer_to(import_flat(im, clang_getPointeeType(type)));
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return array_of(import_flat(im, clang_getArrayElementType(type)), clang_getArraySize(type));
    case CXType_Record:
        return import_record(im, type);
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return import_function(im, type);
    default:
        break;
    }
    return unsupported(format("the type '%s'", spelling_of(type)));
}

static const Type *with_qualifiers_of(CXType canonical, const Type *type)
{
    return qualified(type, clang_isConstQualifiedType(canonical),
                     clang_isVolatileQualifiedType(canonical));
}

const Type *import_type(Importer *im, CXType type)
{
    char key[32];

    type = clang_getCanonicalType(type);
    snprintf(key, sizeof key, "%p", type.data[0]);
    const Type *imported = map_get(&im->parse->types, key);
    if (!imported) {
        imported = with_qualifiers_of(type, import_unqualified(im, type));
        map_put(&im->parse->types, format("%s", key), (void *)imported);
    }
    return imported;
}

const Type *type_of(Importer *im, CXCursor cursor)
{
    return import_type(im, clang_getCursorType(cursor));
}

bool is_generic(CXType type)
{
    for (;;) {
        if (type.kind == CXType_Typedef && equal(take_string(clang_getTypedefName(type)), "uf_t"))
            return true;
        if (type.kind == CXType_Typedef)
            type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
        else if (type.kind == CXType_Elaborated)
            type = clang_Type_getNamedType(type);
        else if (type.kind == CXType_Pointer)
            type = clang_getPointeeType(type);
        else if ((type = clang_getArrayElementType(type)).kind == CXType_Invalid)
            return false;
    }
}

bool find_field(const Record *record, const char *name, FieldPath *path)
{
    EACH(field, record->fields) {
        PUSH(*path, field_at);
        if (equal(field.name, name) || (!*field.name && field.type->kind == TY_RECORD &&
                                        find_field(field.type->record, name, path)))
            return true;
        path->count--;
    }
    return false;
}
