/* Imports each function and object, once for each binding. */
#include "front/attributes.h"
#include "front/import.h"

#include <stdlib.h>

static int requested_alignment(Importer *im, CXCursor declaration)
{
    CXCursor attribute = child_of_kind(declaration, CXCursor_AlignedAttr);

    if (clang_Cursor_isNull(attribute))
        return 0;
    /* libclang does not give the value. Anything but a number gets what is ample for a vector. */
    Token value = token_from(im, token_from(im, token_from(im, start_of(attribute)).end).end);
    bool literal = value.kind == TOKEN_NUMBER && token_is(token_from(im, value.end), ")");
    int asked = literal ? (int)strtol(value.start, NULL, 0) : 0;
    return asked > 64 ? asked : 64;
}

static const char *local_key(CXCursor declaration)
{
    return format("%d", offset_of(declaration));
}

Symbol *import_local(Importer *im, CXCursor declaration, Nodes *captures)
{
    const Type *type =
        written_type(im, declaration, clang_Cursor_getVarDeclInitializer(declaration), captures);
    Symbol *local = make_local(name_of(declaration),
                               declaration.kind == CXCursor_ParmDecl ? decayed(type) : type,
                               loc_at(im, offset_of(declaration)));

    if (!captures || declaration.kind == CXCursor_TypedefDecl)
        local->type = type;
    local->align = requested_alignment(im, declaration);
    map_put(&im->locals, local_key(declaration), local);
    return local;
}

Symbol *find_local(Importer *im, CXCursor declaration)
{
    return map_get(&im->locals, local_key(declaration));
}

/* An old-style definition has no prototype, but we call it as if it had. */
static const Type *defined_function_type(Importer *im, CXCursor definition)
{
    Type *type = NEW(Type);

    *type = *type_of(im, definition);
    type->params = (Types){0};
    type->lacks_prototype = false;
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++)
        PUSH(type->params,
             unqualified(decayed(type_of(im, clang_Cursor_getArgument(definition, (unsigned)i)))));
    return type;
}

/* Keeps the attributes that generated code must repeat. */
static void keep_attributes(Importer *im, Symbol *symbol)
{
    Attributes attributes = attributes_of(im->parse, symbol->name);

    EACH(attribute, attributes) {
        const char *arguments = join(attribute.arguments, " ");
        const char *spelling =
            *arguments ? format("%s(%s)", attribute.name, arguments) : attribute.name;
        if (is_one_of(attribute.name, "constructor destructor") &&
            !has_string(symbol->hooks, spelling))
            PUSH(symbol->hooks, spelling);
    }
    if (find_attribute(attributes, "threadprivate") &&
        has_string(im->parse->unit->options->flags, "-fopenmp"))
        symbol->is_thread_local = true;
    if (symbol->is_defined)
        return;
    if (find_attribute(attributes, "weakref"))
        symbol->link_name = aliased_name(im->parse, symbol->name);
    if (find_attribute(attributes, "weak weakref"))
        PUSH(symbol->attributes, "weak");
    /* The C compiler knows the library's by their names, which generated code hides. */
    if (find_attribute(attributes, "returns_twice") ||
        is_one_of(symbol->name, "setjmp _setjmp sigsetjmp __sigsetjmp getcontext vfork"))
        PUSH(symbol->attributes, "returns_twice");
}

static Symbol *new_global(Importer *im, CXCursor cursor, const char *name, bool is_defined)
{
    Symbol *symbol = NEW(Symbol);
    bool is_function = cursor.kind == CXCursor_FunctionDecl;

    *symbol = (Symbol){
        .kind = is_function ? SYM_FUNCTION : SYM_GLOBAL,
        .name = name,
        .type = is_function && is_defined ? defined_function_type(im, cursor) : type_of(im, cursor),
        .loc = loc_at(im, offset_of(cursor)),
        .align = is_function ? 0 : requested_alignment(im, cursor),
        .is_defined = is_defined,
        .is_thread_local = !is_function && clang_getCursorTLSKind(cursor) != CXTLS_None,
        .is_original = im->parse->binding == UF_FLOAT64 ||
                       (!is_function && !is_generic(clang_getCursorType(cursor))),
        .treatment = is_defined && !is_function ? treatment_of(im->reader, name) : AS_IN_C,
        .link_name = is_external(cursor) ? label_of(cursor) : NULL,
        .binding = im->binding,
        .earlier = map_get(&im->reader->latest, name),
    };
    if (clang_getCursorLinkage(cursor) != CXLinkage_NoLinkage)
        keep_attributes(im, symbol);
    map_put(&im->reader->latest, name, symbol);
    PUSH(im->reader->program->symbols, symbol);
    return symbol;
}

Symbol *import_global(Importer *im, CXCursor declaration)
{
    bool in_function = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
    Importer home = {.reader = im->reader, .parse = im->parse, .binding = im->binding};
    const Declaration *definition =
        in_function ? NULL : find_definition(im, declaration, &home.parse);
    bool is_defined = in_function || definition;
    CXCursor cursor = definition ? definition->cursor : declaration;

    home.parse = is_defined ? home.parse : im->parse;
    const char *key =
        is_defined ? format("%p %d %d", (void *)home.parse->unit, offset_of(cursor), im->binding)
                   : format("%s %d", name_of(cursor), im->binding);
    Symbol *symbol = map_get(&im->reader->symbols, key);
    if (!symbol) {
        symbol = new_global(&home, cursor, name_of(cursor), is_defined);
        map_put(&im->reader->symbols, key, symbol);
        if (in_function)
            PUSH(symbol->users, im->owner);
        if (is_defined)
            PUSH(im->reader->pending,
                 {symbol, home.parse, cursor, im->owner && in_function ? im->owner : symbol});
    }
    /* An alias has opened a static function, and so its state, to the whole program. */
    if (!symbol->link_name && symbol->kind == SYM_FUNCTION && home.parse != im->parse)
        symbol->link_name = label_of(declaration);
    return symbol;
}

/* What stands in for the body of a definition that is at fault; NULL if it is sound. */
static Node *fault_of(Importer *im, CXCursor definition)
{
    int start = start_of(definition), end = end_of(definition);
    const Fault *fault = fault_within(im->parse, start, end);
    const char *rival =
        im->owner->link_name ? map_get(&im->reader->rivals, im->owner->link_name) : NULL;

    if (fault && im->parse->unit->uses_uf_t && im->binding != UF_FLOAT64)
        return make_fault(loc_at(im, fault->offset),
                          format("%s (with uf_t as %s)", fault->message, dtype_name(im->binding)));
    if (fault)
        return make_fault(loc_at(im, fault->offset), fault->message);
    if (rival && !equal(rival, im->parse->unit->source->path))
        return make_fault(im->owner->loc,
                          format("'%s' is also defined in '%s'", im->owner->name, rival));
    if ((fault = extension_within(im->parse, start, end, im->reader->diag)))
        return make_unsupported(loc_at(im, fault->offset), fault->message);
    EACH(warning, im->parse->faults)
        if (warning.offset >= start && warning.offset < end)
            PUSH(im->owner->warnings,
                 {loc_at(im, warning.offset), warning.message, warning.is_caution});
    return foreign_directive(im, start, end);
}

/* A wide string, or a compound literal outside a function, is a static object with no name. */
static void name_literal(Node *node, void *importer)
{
    Importer *im = importer;

    if (node->kind != N_LITERAL || !(im->is_static || is_string(node)))
        return;
    Symbol *object = NEW(Symbol);
    *object = (Symbol){.kind = SYM_GLOBAL,
                       .name = format("%s_literal", im->owner->name),
                       .type = node->type,
                       .loc = node->loc,
                       .body = INITIALISER(node),
                       .is_defined = true,
                       .binding = im->binding};
    PUSH(im->reader->program->symbols, object);
    *node = *make_reference(object, node->loc);
    walk(object->body, name_literal, im);
}

/* Whether a static stays constant, and what shares its state if not, depends on all the code that
 * names it, and on the code that names the static functions among that. */
static void import_users(Importer *im, Symbol *symbol)
{
    Symbols used = {0};

    PUSH(used, symbol);
    EACH(next, used) {
        if (next->link_name || next->users.count > 0)
            continue;
        Declarations mentions = mentions_of(im->parse, next->name);
        EACH(mention, mentions) {
            Symbol *user = import_global(im, mention->cursor);
            PUSH(next->users, user);
            if (user->kind == SYM_FUNCTION)
                PUSH(used, user);
        }
    }
}

/* The same for an external object, which any file may name. One mention is only its declaration. */
static void import_users_everywhere(Importer *im, Symbol *object)
{
    EACH(unit, im->reader->units) {
        const char *first = strstr(unit->parsed->text, object->name);
        Importer other = {.reader = im->reader, .binding = im->binding};
        if (first && strstr(first + 1, object->name))
            other.parse = parse_unit(unit, im->binding, im->reader->diag);
        Declarations mentions =
            other.parse ? mentions_of(other.parse, object->name) : (Declarations){0};
        EACH(mention, mentions)
            PUSH(object->users, import_global(&other, mention->cursor));
    }
}

static enum CXChildVisitResult add_named(CXCursor cursor, CXCursor parent, CXClientData importer)
{
    Importer *im = importer;
    CXCursor named =
        cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;

    (void)parent;
    if (cursor.kind == CXCursor_DeclRefExpr && named.kind != CXCursor_EnumConstantDecl &&
        clang_getCursorLinkage(named) > CXLinkage_NoLinkage && !starts_with(name_of(named), "__"))
        add_symbol(&im->owner->named, import_global(im, named));
    return CXChildVisit_Recurse;
}

/* libclang drops what has an error, so the text is searched too. */
static void import_all_named(Importer *im, CXCursor definition)
{
    int end = end_of(definition);

    clang_visitChildren(definition, add_named, im);
    for (Token token = token_from(im, start_of(definition)); token.offset < end;
         token = token_from(im, token.end)) {
        const Declaration *named = map_get(&im->parse->definitions, token_text(token));
        if (named)
            add_symbol(&im->owner->named, import_global(im, named->cursor));
    }
}

static void import_function_body(Importer *im, CXCursor definition)
{
    Symbol *function = im->owner;
    Nodes statements = {0};

    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++)
        PUSH(function->params,
             import_local(im, clang_Cursor_getArgument(definition, (unsigned)i), &statements));
    Node *body = fault_of(im, definition);
    if (!body)
        body = import_statement(im, child_of_kind(definition, CXCursor_CompoundStmt));
    /* Only assembly can tell which register a variable is in. */
    if (im->named_register.source && find_node(body, is_assembly))
        body = make_unsupported(im->named_register, "a variable in a named register");
    function->body = body;
    function->wraps = asks_to_wrap(im->parse, function->name, start_of(definition));
    if (find_node(body, is_unsupported))
        import_all_named(im, definition);
    walk(body, name_literal, im);
    if (!im->has_bounds || body->kind != N_BLOCK)
        return;
    EACH(statement, body->kids)
        PUSH(statements, statement);
    body->kids = statements;
    flatten_arrays(im);
}

static void import_object_body(Importer *im, CXCursor definition, Symbol *scope)
{
    Symbol *object = im->owner;
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(definition);

    object->body = fault_of(im, definition);
    if (!innermost(object->type)->is_const || holds(object->type, is_pointer))
        import_users(im, scope);
    if (object->link_name && (object->treatment == AS_CONSTANT || is_open_table(object)))
        import_users_everywhere(im, object);
    im->owner = scope;
    im->is_static = true;
    if (!object->body && !clang_Cursor_isNull(initialiser))
        object->body = import_initialiser(im, object->type, initialiser);
    walk(object->body, name_literal, im);
}

void import_pending(Reader *reader)
{
    while (reader->imported < reader->pending.count) {
        Pending next = reader->pending.items[reader->imported++];
        Importer im = {.reader = reader,
                       .parse = next.parse,
                       .binding = next.symbol->binding,
                       .owner = next.symbol};
        if (next.symbol->kind == SYM_FUNCTION)
            import_function_body(&im, next.definition);
        else
            import_object_body(&im, next.definition, next.scope);
    }
}
