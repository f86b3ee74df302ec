#include "emit/printer.h"

static const char *linkage_of(const Printer *p, const Symbol *symbol)
{
    const char *thread = symbol->is_thread_local && !p->is_device ? "_Thread_local " : "";

    if (symbol->is_shared)
        return format("__attribute__((weak)) %s", thread);
    if (!symbol->is_defined)
        return format("%s %s", symbol->link_name ? "extern" : "static", thread);
    if (symbol->scalar || symbol->variant == VARIANT_SIMD)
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

void print_declaration(Printer *p, Symbol *symbol)
{
    putf(&p->out, "%s%s%s", storage_of(p, symbol),
         declarator(p, symbol->type, global_name(p->names, symbol)), label_of(symbol));
}

static void print_function(Printer *p, Symbol *function)
{
    Strings params = {0};

    p->math_calls = 0;
    if (function->scalar || function->original)
        PUSH(p->scope, unique_name(&p->visible, "l"));
    EACH(param, function->params)
        PUSH(params, declare_local(p, param, true));
    if (function->type->is_variadic)
        PUSH(params, "...");

    const char *head = format("%s(%s)", global_name(p->names, function),
                              params.count > 0 ? join(params, ", ") : "void");
    putf(&p->out, "%s%s\n", storage_of(p, function),
         declarator(p, function->scalar ? &void_type : function->type->base, head));
    Node *body = function->body;
    if (map_get(&p->is_linked, global_name(p->names, function)))
        body = make_node(N_BLOCK, NULL, body->loc,
                         with_helper(make_leaf(N_BUILTIN, &void_type, body->loc), HELP_LINK_TABLES),
                         body);
    print_block(p, body);
    leave_scope(p, 0);
}

typedef struct Declaring {
    Printer *printer;
    int mark;    /* of the symbols that have been declared */
    Map guarded; /* those whose products are printed as uf_mul */
} Declaring;

static void declare(Declaring *d, Symbol *symbol)
{
    if (symbol->mark == d->mark)
        return;
    symbol->mark = d->mark;
    print_declaration(d->printer, symbol);
    put(&d->printer->out, ";\n\n");
}

/* Definitions come before their uses, but for those that refer to each other. */
static void declare_if_ahead(Node *node, void *declaring)
{
    Declaring *d = declaring;

    if (node->kind == N_SYMBOL && (node->symbol->kind == SYM_FUNCTION ||
                                   (node->symbol->kind == SYM_GLOBAL && !d->printer->is_device)))
        declare(d, node->symbol);
}

static void define(Declaring *d, Symbol *symbol)
{
    static const char *const purposes[] = {
        [VARIANT_SOLO] = "with its local arrays in scratch memory",
        [VARIANT_SIMD] = "with UF_LANES iterations of a marked loop at once",
        [VARIANT_TEAM] = "as every thread of a team runs it: see <ufunc/support/team.h>"};
    Printer *p = d->printer;

    if (!symbol->is_defined || (symbol->is_shared && symbol->kind == SYM_FUNCTION))
        declare(d, symbol);
    if (!symbol->is_defined)
        return;
    if (symbol->kind == SYM_FUNCTION || !p->is_device)
        symbol->mark = d->mark;
    walk(symbol->body, declare_if_ahead, d);
    if (symbol->scalar)
        putf(&p->out,
             "/* %s, on UF_LANES elements at once: each of its variables is an array. */\n",
             ascii_name(symbol->name));
    if (symbol->original)
        putf(&p->out, "/* %s, %s. */\n", ascii_name(symbol->name), purposes[symbol->variant]);
    mark_line(p, symbol->loc);
    put(&p->out, "\n");
    if (!p->is_device)
        p->guards_products = map_get(&d->guarded, key_of(symbol)) != NULL;
    if (symbol->kind == SYM_FUNCTION)
        print_function(p, symbol);
    else
        print_table(p, symbol, d->mark);
    put(&p->out, "\n\n");
    symbol->mark = d->mark;
}

static bool has_neighbours(const Node *node)
{
    if (!node->type)
        return false;
    bool moves = (node->kind == N_BINARY || is_update(node)) && is_pointer(node->type);
    return moves || node->kind == N_INDEX || node->type->kind == TY_COMPLEX ||
           is_aggregate(node->type);
}

/* Whether a C compiler could make a difference of it, or of a sum with it. */
static bool may_subtract(const Node *node)
{
    if (node->kind == N_SYMBOL)
        return node->symbol->kind == SYM_GLOBAL;
    if (!node->type || (node->type->kind != TY_FLOAT && node->type->kind != TY_COMPLEX))
        return false;
    if (node->kind == N_BUILTIN)
        return node->helper != HELP_SELECT;
    if (node->kind == N_FLOAT)
        return node->real < 0;
    if (node->kind == N_CAST)
        return is_integer(OPERAND(node)->type);
    return node->op & (OP_SUBTRACT | OP_NEGATE | OP_DECREMENT);
}

static bool any_has(Symbols symbols, bool (*matches)(const Node *))
{
    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION && find_node(symbol->body, matches))
            return true;
    return false;
}

/* On the host, products need a guard only in code that can put a difference beside a sum: see
 * uf_mul in support/arith.h. */
static Map find_guarded(Symbols roots)
{
    Map guarded = {0};

    EACH(root, roots) {
        Symbols reached = reachable((Symbols){.items = &root, .count = 1});
        if (any_has(reached, has_neighbours) && any_has(reached, may_subtract))
            EACH(symbol, reached)
                map_put(&guarded, key_of(symbol), symbol);
    }
    return guarded;
}

const char *print_definitions(Printer *p, Symbols roots)
{
    Symbols symbols = reachable(roots), declared = {0};
    Map guarded = p->is_device ? (Map){0} : find_guarded(roots);
    Declaring declaring = {p, fresh_mark(), guarded};

    EACH(symbol, symbols)
        if (symbol->kind == SYM_GLOBAL)
            define(&declaring, symbol);
    print_links(p);

    /* The search takes the marks for itself. */
    EACH(symbol, symbols)
        if (symbol->mark == declaring.mark)
            PUSH(declared, symbol);
    EACH(root, roots)
        if (needs_links(p, root))
            map_put(&p->is_linked, global_name(p->names, root), root);
    EACH(symbol, declared)
        symbol->mark = declaring.mark;

    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION)
            define(&declaring, symbol);
    const char *records = record_definitions(p), *lane_math = join(p->lane_math, "\n");
    return format("%s%s%s%s", lane_math, *lane_math ? "\n\n" : "", records, string_of(&p->out));
}
