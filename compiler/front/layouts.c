/* Our layouts are libclang's. It and gcc agree on the usual uses of `packed` and `aligned`, but not
 * on all, so the user's compiler is asked about the types of a file that has any. */
#include "base/file.h"
#include "front/attributes.h"

static bool is_users(const Parse *parse, int offset)
{
    return !position_of((Loc){parse->unit->parsed, offset}).is_system;
}

static bool changes_layouts(Parse *parse, Attributes attributes)
{
    Pragmas pragmas = pragmas_of(parse);

    EACH(attribute, attributes)
        if (is_one_of(attribute.name, "aligned copy gcc_struct ms_struct packed") &&
            is_users(parse, attribute.offset))
            return true;
    EACH(pragma, pragmas)
        if (equal(pragma.words.items[0], "pack") && is_users(parse, pragma.offset))
            return true;
    return false;
}

static const char *complaint(int position)
{
    return format("uf_layout_%d_differs", position);
}

Declarations misread_layouts(Parse *parse, Attributes attributes, Diag *diag)
{
    Declarations misread = {0};
    Text questions = {0};
    const char *answers = "";

    if (!changes_layouts(parse, attributes))
        return misread;
    EACH(declaration, parse->declarations) {
        CXType type = clang_getCursorType(declaration->cursor);
        const char *name = take_string(clang_getTypeSpelling(type));
        enum CXCursorKind kind = declaration->cursor.kind;
        bool is_tagged =
            kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl || kind == CXCursor_EnumDecl;
        if (is_tagged && clang_isCursorDefinition(declaration->cursor) &&
            clang_Type_getSizeOf(type) >= 0 && !strchr(name, '(') &&
            is_users(parse, declaration->start))
            putf(&questions,
                 "extern char %s[sizeof(%s) == %lld && __alignof__(%s) == %lld ? 1 : -1];\n",
                 complaint(declaration_at), name, clang_Type_getSizeOf(type), name,
                 clang_Type_getAlignOf(type));
    }
    if (questions.length == 0 || compiler_accepts(parse, questions.chars, &answers, diag))
        return misread;
    EACH(declaration, parse->declarations)
        if (strstr(answers, complaint(declaration_at)))
            PUSH(misread, declaration);
    return misread;
}
