/* Makes a loop of each annotation and each of its types. */
#include "front/annotation.h"
#include "front/import.h"

/* The function that is declared right after the annotation, or a null cursor. */
static CXCursor annotated_function(const Parse *parse, const Annotation *annotation)
{
    int low = 0, high = parse->declarations.count;

    while (low < high) {
        int middle = low + (high - low) / 2;
        if (parse->declarations.items[middle]->end > annotation->end)
            high = middle;
        else
            low = middle + 1;
    }
    /* The function's own declaration may first declare a type. */
    for (int i = low; i < parse->declarations.count; i++) {
        const Declaration *next = parse->declarations.items[i];
        if (next->start > parse->declarations.items[low]->start)
            break;
        if (next->cursor.kind == CXCursor_FunctionDecl &&
            offset_of(next->cursor) >= annotation->end)
            return next->cursor;
    }
    return clang_getNullCursor();
}

static void read_prototype(Importer *im, Loop *loop, CXCursor function)
{
    PUSH(loop->is_generic, is_generic(clang_getCursorResultType(function)));
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        PUSH(loop->declared, import_local(im, parameter, NULL));
        PUSH(loop->is_generic, is_generic(clang_getCursorType(parameter)));
    }
}

static const char *find_doc(Importer *im, const Loop *loop, CXCursor function)
{
    const char *doc = doc_comment_before(loop->annotation->loc);

    if (!doc)
        doc = doc_comment_before(loc_at(im, start_of(function)));
    return doc ? doc : doc_comment_before(loop->function->loc);
}

static void read_loop(Reader *reader, Unit *unit, Annotation *annotation, uf_dtype dtype)
{
    /* The half types compute as float, and share its code. */
    uf_dtype binding = dtype ? dtype_of(type_of_dtype(dtype)) : UF_FLOAT64;
    Importer im = {
        .reader = reader, .parse = parse_unit(unit, binding, reader->diag), .binding = binding};

    if (!im.parse)
        return;
    CXCursor function = annotated_function(im.parse, annotation);
    if (clang_Cursor_isNull(function)) {
        diag_error(reader->diag, annotation->loc,
                   "an annotation must stand right before a function");
        return;
    }
    const Fault *fault = clang_isInvalidDeclaration(function)
                             ? fault_within(im.parse, start_of(function), end_of(function))
                             : NULL;
    if (fault) {
        diag_error(reader->diag, loc_at(&im, fault->offset), "%s", fault->message);
        return;
    }

    Loop *loop = NEW(Loop);
    *loop = (Loop){
        .annotation = annotation, .binding = dtype, .function = library_wrapper(&im, function)};
    if (!loop->function)
        loop->function = import_global(&im, function);
    im.owner = loop->function;
    read_prototype(&im, loop, function);
    loop->doc = find_doc(&im, loop, function);
    if (annotation->identity.source) {
        const Declaration *identity = map_get(&im.parse->definitions, identity_name(annotation));
        if (identity)
            loop->identity = import_global(&im, identity->cursor);
        else
            diag_error(reader->diag, annotation->identity,
                       "the identity must be a constant number");
    }
    PUSH(reader->program->loops, loop);
}

static void read_unit(Reader *reader, Unit *unit)
{
    EACH(annotation, unit->annotations) {
        int errors = reader->diag->errors;
        if (annotation->types.count == 0)
            read_loop(reader, unit, annotation, UF_NO_DTYPE);
        EACH(dtype, annotation->types)
            if (reader->diag->errors == errors)
                read_loop(reader, unit, annotation, dtype);
    }
}

bool read_program(Program *program, Sources sources, const ReadOptions *options, Diag *diag)
{
    Reader reader = {.program = program, .diag = diag};
    CXIndex index = clang_createIndex(0, 0);
    int annotations = 0;

    EACH(source, sources) {
        PUSH(reader.units, new_unit(source, index, options, diag));
        annotations += reader.units.items[source_at]->annotations.count;
    }
    if (annotations == 0 && diag->errors == 0)
        diag_error(
            diag, NOWHERE,
            "no annotation in %s: put UF_VECTORIZE() before a function, and include <ufunc.h>",
            sources.count == 1 ? format("'%s'", sources.items[0]->path) : "any of the sources");
    bool has_sound_annotations = diag->errors == 0;
    EACH(unit, reader.units)
        if (has_sound_annotations)
            read_unit(&reader, unit);
    if (diag->errors == 0) {
        import_pending(&reader);
        import_constructors(&reader);
    }
    EACH(unit, reader.units)
        close_unit(unit);
    clang_disposeIndex(index);
    return diag->errors == 0;
}
