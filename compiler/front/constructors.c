/* No code names a constructor or a destructor, so they have to be looked for. */
#include "front/attributes.h"
#include "front/import.h"

static bool is_open_to_others(const Symbol *symbol)
{
    bool is_variable = symbol->kind == SYM_GLOBAL && !innermost(symbol->type)->is_const;
    return !symbol->is_defined || is_variable;
}

/* What the functions in an object are, if it is put where the loader finds them; else NULL. */
static const char *hook_of_section(Attributes attributes)
{
    const Attribute *section = find_attribute(attributes, "section");
    const char *name = section ? string_argument(section) : "";

    if (strstr(name, "init_array") || starts_with(name, ".ctors"))
        return "constructor";
    return starts_with(name, ".fini_array") || starts_with(name, ".dtors") ? "destructor" : NULL;
}

static void add_hook(Node *node, void *hook)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_FUNCTION)
        PUSH(node->symbol->hooks, hook);
}

/* The external definitions of a file, by which a program can be seen to link it. */
static Strings external_names(Parse *parse)
{
    Strings names = {0};

    EACH(declaration, parse->declarations) {
        CXCursor cursor = declaration->cursor;
        if (map_get(&parse->definitions, name_of(cursor)) == declaration &&
            clang_getCursorLinkage(cursor) == CXLinkage_External &&
            !clang_Cursor_isFunctionInlined(cursor))
            PUSH(names, name_of(cursor));
    }
    return names;
}

static void import_from(Reader *reader, Parse *parse)
{
    Importer im = {.reader = reader, .parse = parse, .binding = UF_FLOAT64};

    EACH(declaration, parse->declarations) {
        const char *name = name_of(declaration->cursor);
        if (map_get(&parse->definitions, name) != declaration)
            continue;
        Attributes attributes = attributes_of(parse, name);
        const char *hook = hook_of_section(attributes);
        if (!hook && !find_attribute(attributes, "constructor destructor"))
            continue;
        Symbol *symbol = import_global(&im, declaration->cursor);
        import_pending(reader);
        if (hook && symbol->kind == SYM_GLOBAL)
            walk(symbol->body, add_hook, (void *)hook);
    }

    Strings neighbours = external_names(parse);
    EACH(symbol, reader->program->symbols)
        if (symbol->hooks.count > 0 && symbol->loc.source == parse->unit->parsed)
            symbol->neighbours = neighbours;
}

void import_constructors(Reader *reader)
{
    bool has_state = false;

    EACH(symbol, reader->program->symbols)
        has_state |= is_open_to_others(symbol);
    EACH(unit, reader->units) {
        const char *text = unit->parsed->text;
        if (!has_state || !(strstr(text, "structor") || strstr(text, "section")))
            continue;
        Attributes all = attributes_within(text, 0, unit->parsed->length);
        Parse *parse = find_attribute(all, "constructor destructor section")
                           ? parse_unit(unit, UF_FLOAT64, reader->diag)
                           : NULL;
        if (parse)
            import_from(reader, parse);
    }
}
