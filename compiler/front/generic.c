/* libclang does not say which arm of a _Generic was selected. */
#include "front/import.h"

/* Parses the file again, with a _Generic beside this one whose arms are their own numbers. */
static int probe(Importer *im, CXCursor selection, Cursors children)
{
    const char *source = im->parse->unit->parsed->text;
    int start = start_of(selection), end = end_of(selection), copied = start, number = 0;
    Text text = {0};

    putf(&text, "%.*s __builtin_choose_expr(1 || ", start, source);
    int probe_offset = (int)text.length;
    for (int i = 1; i < children.count; i++) {
        putf(&text, "%.*s %d", start_of(children.items[i]) - copied, source + copied, i);
        copied = end_of(children.items[i]);
    }
    putf(&text, "), %.*s, 0)%s", end - start, source + start, source + end);

    CXTranslationUnit tu = parse_text(im->parse->unit, im->parse->binding, text.chars);
    if (!tu)
        return 0;
    CXEvalResult result = clang_Cursor_Evaluate(cursor_at(tu, probe_offset));
    if (result) {
        number =
            clang_EvalResult_getKind(result) == CXEval_Int ? clang_EvalResult_getAsInt(result) : 0;
        clang_EvalResult_dispose(result);
    }
    clang_disposeTranslationUnit(tu);
    return number;
}

/* Usually just one arm has the type of the whole, sugar and all. */
CXCursor selected_arm(Importer *im, CXCursor selection)
{
    Cursors children = children_of(selection);
    int chosen = 0, matches = 0;

    for (int i = 1; i < children.count; i++) {
        CXCursor arm = children.items[i];
        bool repeats = chosen > 0 && arm.kind == CXCursor_DeclRefExpr &&
                       clang_equalCursors(clang_getCursorReferenced(arm),
                                          clang_getCursorReferenced(children.items[chosen]));
        if (!repeats &&
            clang_equalTypes(clang_getCursorType(arm), clang_getCursorType(selection))) {
            chosen = i;
            matches++;
        }
    }
    if (matches != 1)
        chosen = probe(im, selection, children);
    return chosen > 0 && chosen < children.count ? children.items[chosen] : clang_getNullCursor();
}
