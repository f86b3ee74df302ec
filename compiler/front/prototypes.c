/* Lists the functions of a header, for --wrap. */
#include "front/unit.h"

/* Its tokens, with a space wherever they had anything between them. libclang's own spelling would
 * lose the bounds of an array. */
static const char *as_written(const Parse *parse, CXCursor cursor)
{
    const char *text = parse->unit->parsed->text;
    int end = end_of(cursor), last = start_of(cursor);
    Text written = {0};

    for (Token token = token_at(text, last); token.offset < end;
         token = token_at(text, token.end)) {
        putf(&written, "%s%s", token.offset > last ? " " : "", token_text(token));
        last = token.end;
    }
    return string_of(&written);
}

static Prototype prototype_of(const Parse *parse, CXCursor function, const char *file)
{
    const char *result = take_string(clang_getTypeSpelling(clang_getCursorResultType(function)));
    CXType type = clang_getCursorType(function);
    Strings params = {0};

    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor param = clang_Cursor_getArgument(function, (unsigned)i);
        /* Those of a function that is declared by a typedef are not written anywhere. */
        const char *text = start_of(param) > offset_of(function) ? as_written(parse, param) : "";
        PUSH(params, *text ? text : take_string(clang_getTypeSpelling(clang_getCursorType(param))));
    }
    if (clang_getCanonicalType(type).kind == CXType_FunctionProto) {
        if (clang_isFunctionTypeVariadic(type))
            PUSH(params, "...");
        else if (params.count == 0)
            PUSH(params, "void");
    }
    /* The name of a pointer to a function or to an array would go inside its type. */
    if (strchr(result, '('))
        result = format("__typeof__(%s)", result);
    return (Prototype){format("%s%s", result, ends_with(result, "*") ? "" : " "), name_of(function),
                       join(params, ", "), file};
}

Prototypes list_prototypes(const Source *source, const ReadOptions *options, Diag *diag)
{
    CXIndex index = clang_createIndex(0, 0);
    Unit *unit = new_unit(source, index, options, diag);
    const Parse *parse = parse_unit(unit, UF_FLOAT64, diag);
    Declarations declarations = parse ? parse->declarations : (Declarations){0};
    Prototypes found = {0};
    Map seen = {0};

    EACH(declaration, declarations) {
        const char *name = name_of(declaration->cursor);
        Position position = position_of((Loc){source, offset_of(declaration->cursor)});
        if (declaration->cursor.kind != CXCursor_FunctionDecl || map_get(&seen, name) ||
            starts_with(name, "uf_") || clang_isInvalidDeclaration(declaration->cursor) ||
            position.is_system)
            continue;
        map_put(&seen, name, &seen);
        PUSH(found, prototype_of(parse, declaration->cursor, position.file));
    }
    close_unit(unit);
    clang_disposeIndex(index);
    return found;
}
