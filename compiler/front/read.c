/* Makes a loop of each annotation and each of its types. */
#include "front/annotation.h"
#include "front/import.h"

CXCursor marked_function(Importer *im, Loc mark, int end, const char *what)
{
    CXCursor function = function_after(im->parse, end);

    if (clang_Cursor_isNull(function)) {
        diag_error(im->reader->diag, mark, "%s must stand right before a function", what);
        return function;
    }
    const Fault *fault = clang_isInvalidDeclaration(function)
                             ? fault_within(im->parse, start_of(function), end_of(function))
                             : NULL;
    if (fault)
        diag_error(im->reader->diag, loc_at(im, fault->offset), "%s", fault->message);
    return fault ? clang_getNullCursor() : function;
}

/* A number or a string; NULL if it is neither. */
static Node *read_default(Importer *im, WrittenValue written)
{
    const Declaration *constant = constant_for(im->parse, written);

    if (!constant || fault_within(im->parse, constant->start, constant->end))
        return NULL;
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(constant->cursor);
    if (is_real(type_of(im, initialiser)))
        return evaluate(im, initialiser);
    Node *value = import_value(im, initialiser);
    while (value->kind == N_CAST)
        value = OPERAND(value);
    return value->kind == N_STRING ? value : NULL;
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
    uf_dtype binding = binding_of(dtype);
    Importer im = {
        .reader = reader, .parse = parse_unit(unit, binding, reader->diag), .binding = binding};

    if (!im.parse)
        return;
    CXCursor function = marked_function(&im, annotation->loc, annotation->end, "an annotation");
    if (clang_Cursor_isNull(function))
        return;

    Loop *loop = NEW(Loop);
    *loop = (Loop){.annotation = annotation,
                   .directions = annotation->directions,
                   .binding = dtype,
                   .function = library_wrapper(&im, function)};
    if (!loop->function) {
        loop->function = import_named(&im, function);
        /* An alias, a label or UF_REPLACE may have led to a function with another name. */
        if (!annotation->name && !equal(loop->function->name, name_of(function)))
            annotation->name = name_of(function);
    }
    im.owner = loop->function;
    read_prototype(&im, loop, function);
    loop->doc = find_doc(&im, loop, function);
    if (annotation->identity.loc.source) {
        const Declaration *identity = constant_for(im.parse, annotation->identity);
        if (identity)
            loop->identity = import_global(&im, identity->cursor);
        else
            diag_error(reader->diag, annotation->identity.loc,
                       "the identity must be a constant number");
    }
    EACH(written, annotation->defaults)
        PUSH(loop->defaults, read_default(&im, written.value));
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
    if (diag->errors == 0)
        gather_directives(&reader);
    bool has_sound_annotations = diag->errors == 0;
    EACH(unit, reader.units)
        if (has_sound_annotations)
            read_unit(&reader, unit);
    if (diag->errors == 0) {
        import_initialisers(&reader);
        import_derivatives(&reader);
        import_pending(&reader);
        import_constructors(&reader);
        import_stand_ins(&reader, index, options);
        check_directives(&reader);
    }
    EACH(unit, reader.units)
        close_unit(unit);
    clang_disposeIndex(index);
    return diag->errors == 0;
}
