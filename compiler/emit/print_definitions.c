#include "emit/printer.h"

static int number_of_copy(const Printer *p, const Symbol *symbol)
{
    return symbol->scalar ? shape_number(p->shape) : 0;
}

static bool is_imported(const Printer *p, const Symbol *symbol)
{
    return p->unit && map_at(&p->unit->imported[number_of_copy(p, symbol)], symbol);
}

static bool is_exported(const Printer *p, const Symbol *symbol)
{
    return p->unit && map_at(&p->unit->exported[number_of_copy(p, symbol)], symbol);
}

static const char *linkage_of(const Printer *p, const Symbol *symbol)
{
    const char *thread = symbol->is_thread_local && !p->is_device ? "_Thread_local " : "";
    const char *external = is_imported(p, symbol) ? "extern " : "";

    if (symbol->is_shared)
        return format("%s__attribute__((weak)) %s", external, thread);
    if (is_imported(p, symbol) || is_exported(p, symbol))
        return format("%sUF_HIDDEN %s%s", external,
                      symbol->is_outlined[0] ? "__attribute__((noinline)) " : "",
                      symbol->scalar ? "UF_VECTOR_TARGET " : thread);
    if (!symbol->is_defined)
        return format("%s %s", symbol->link_name ? "extern" : "static", thread);
    if (symbol->is_outlined[p->is_device])
        return symbol->scalar ? "UF_VECTOR_OUTLINE " : "UF_OUTLINE ";
    if (symbol->scalar)
        return symbol->is_inlined ? "UF_VECTOR_INLINE " : "UF_VECTOR_HELPER ";
    if (symbol->variant == VARIANT_SIMD)
        return "UF_INLINE ";
    return symbol->kind == SYM_FUNCTION ? "UF_FUNCTION " : format("UF_TABLE %s", thread);
}

static const char *storage_of(const Printer *p, const Symbol *symbol)
{
    return symbol->attributes.count == 0
               ? linkage_of(p, symbol)
               : format("__attribute__((%s)) %s", join(symbol->attributes, ", "),
                        linkage_of(p, symbol));
}

/* What is the program's own goes by its real name, without meeting the headers' view of it. */
static const char *label_of(const Symbol *symbol)
{
    bool is_real = !symbol->is_defined || symbol->is_shared;
    return is_real && symbol->link_name
               ? format(" __asm__(%s)", quote(symbol->link_name, strlen(symbol->link_name)))
               : "";
}

void print_declaration(Printer *p, Symbol *symbol, const Type *type)
{
    putf(&p->out, "%s%s%s", storage_of(p, symbol),
         declarator(p, type, global_name(p->names, symbol)), label_of(symbol));
}

static Node *opened_with(Helper helper, Node *body)
{
    return make_node(N_BLOCK, NULL, body->loc,
                     with_helper(make_leaf(N_BUILTIN, &void_type, body->loc), helper), body);
}

static void print_function(Printer *p, Symbol *function)
{
    Strings params = {0};
    const char *name = global_name(p->names, function);

    if (function->scalar) {
        PUSH(p->scope, unique_name(&p->visible, "l"));
        PUSH(p->scope, unique_name(&p->visible, "p"));
        name = format("UF_COPY(%s)", name);
    }
    EACH(param, function->params)
        PUSH(params, declare_local(p, param, true));
    if (function->type->is_variadic)
        PUSH(params, "...");

    const char *head = format("%s(%s)", name, params.count > 0 ? join(params, ", ") : "void");
    putf(&p->out, "%s%s\n", storage_of(p, function),
         declarator(p, function->scalar ? &void_type : function->type->base, head));
    Node *body = function->body;
    if (map_at(&p->links.callers, function))
        body = opened_with(HELP_LINK_TABLES, body);
    if (p->is_device && function->is_outlined[true])
        body = opened_with(HELP_ONE_EXIT, body);
    if (is_imported(p, function)) {
        put(&p->out, ";");
    } else if (p->unit && function->scalar && !map_at(p->needs_sse2, function)) {
        put(&p->out, "#if UF_IS_SSE2\n{}\n#else\n");
        print_block(p, body);
        put(&p->out, "\n#endif");
    } else {
        print_block(p, body);
    }
    leave_scope(p, 0);
}

static void declare(Printer *p, Symbol *symbol)
{
    if (!map_add(&p->declared, symbol))
        return;
    print_declaration(p, symbol, symbol->type);
    put(&p->out, ";\n\n");
}

/* Definitions come before their uses, but for those that refer to each other. */
static void declare_if_ahead(Node *node, void *printer)
{
    Printer *p = printer;

    if (node->kind == N_SYMBOL && !node->symbol->scalar &&
        (node->symbol->kind == SYM_FUNCTION || (node->symbol->kind == SYM_GLOBAL && !p->is_device)))
        declare(p, node->symbol);
}

void print_definition(Printer *p, Symbol *symbol)
{
    static const char *const purposes[] = {
        [VARIANT_SOLO] = "with its local arrays in scratch memory",
        [VARIANT_SIMD] = "with its marked loops in vectors",
        [VARIANT_TEAM] = "as every thread of a team runs it: see <ufunc/support/team.h>"};
    bool is_elsewhere = !symbol->is_defined || (is_imported(p, symbol) && !symbol->scalar);

    if (is_elsewhere || (symbol->is_shared && symbol->kind == SYM_FUNCTION))
        declare(p, symbol);
    if (is_elsewhere)
        return;
    if (symbol->kind == SYM_FUNCTION || !p->is_device)
        map_add(&p->declared, symbol);
    if (!is_imported(p, symbol))
        walk(symbol->body, declare_if_ahead, p);
    if (symbol->original)
        putf(&p->out, "/* %s, %s. */\n", ascii_name(symbol->name), purposes[symbol->variant]);
    mark_line(p, symbol->loc);
    put(&p->out, "\n");
    if (!p->is_device)
        p->guards_products = symbol->guards_products;
    if (symbol->kind == SYM_FUNCTION)
        print_function(p, symbol);
    else
        print_table(p, symbol);
    put(&p->out, "\n\n");
    map_add(&p->declared, symbol);
}

/* Vectorised code calls scalar functions, and is called by the forms for marked loops. */
static void print_functions(Printer *p, Symbols symbols)
{
    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION && !symbol->scalar && symbol->variant != VARIANT_SIMD)
            print_definition(p, symbol);
    print_vector_functions(p, symbols);
    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION && symbol->variant == VARIANT_SIMD)
            print_definition(p, symbol);
}

const char *print_definitions(Printer *p, Symbols symbols)
{
    EACH(symbol, symbols)
        if (symbol->kind == SYM_GLOBAL)
            print_definition(p, symbol);
    print_links(p);
    print_functions(p, symbols);

    const char *records = record_definitions(p);
    return format("%s%s%s", records, join(p->called_math, ""), string_of(&p->out));
}
