/* Finds the definition that a linker would give each name. What counts is the name in the object
 * file, which an `__asm__` label changes, and of which an alias gives a definition a second. */
#include "front/attributes.h"
#include "front/import.h"
#include "tree/library.h"

/* What a file offers under one name. */
typedef struct Export {
    Parse *parse;
    const Declaration *definition; /* NULL if it must be left to the linker */
    bool is_weak;                  /* it gives way to one that is firm */
    bool is_firm;                  /* of inline functions and tentative objects, any will do */
} Export;

bool is_external(CXCursor declaration)
{
    return clang_getCursorLinkage(declaration) == CXLinkage_External;
}

const char *label_of(CXCursor declaration)
{
    CXCursor label = child_of_kind(declaration, CXCursor_AsmLabelAttr);
    return name_of(clang_Cursor_isNull(label) ? declaration : label);
}

static bool has_attribute(Parse *parse, const char *name, const char *attributes)
{
    return find_attribute(attributes_of(parse, name), attributes) != NULL;
}

static bool is_in_system_header(const Parse *parse, const Declaration *declaration)
{
    return position_of((Loc){parse->unit->parsed, declaration->start}).is_system;
}

/* Within one file */

const char *aliased_name(Parse *parse, const char *name)
{
    Attributes attributes = attributes_of(parse, name);

    EACH(attribute, attributes)
        if (is_one_of(attribute.name, "alias weakref") && attribute.arguments.count > 0)
            return string_argument(&attribute);
    return NULL;
}

/* The name in C of what the file defines under a label. */
static const char *labelled(Parse *parse, const char *label)
{
    for (int i = 0; !parse->has_labels && i < parse->declarations.count; i++) {
        const Declaration *declaration = parse->declarations.items[i];
        if (is_in_system_header(parse, declaration))
            continue;
        const char *name = name_of(declaration->cursor), *own = label_of(declaration->cursor);
        if (!equal(own, name) && (map_get(&parse->definitions, name) || aliased_name(parse, name)))
            map_put(&parse->labels, own, (void *)name);
    }
    parse->has_labels = true;
    const char *name = map_get(&parse->labels, label);
    return name ? name : label;
}

/* By way of any aliases. NULL if the file has none. */
static const Declaration *definition_in(Parse *parse, const char *name)
{
    for (Map seen = {0}; aliased_name(parse, name) && !map_get(&seen, name);) {
        map_put(&seen, name, &seen);
        name = labelled(parse, aliased_name(parse, name));
    }
    return map_get(&parse->definitions, name);
}

/* A variable with two names could be written under one, and taken for constant under the other. */
static bool can_have_alias(CXCursor definition)
{
    return definition.kind == CXCursor_FunctionDecl ||
           clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(definition)));
}

static const Export *export_of(Parse *parse, const char *label)
{
    const char *name = labelled(parse, label);
    const Declaration *declared = last_declaration(parse, name);
    const Declaration *definition = definition_in(parse, name);
    bool is_alias = aliased_name(parse, name) != NULL;
    bool is_ifunc = has_attribute(parse, name, "ifunc");

    if (!(definition || is_ifunc) ||
        (declared && !(is_external(declared->cursor) && equal(label_of(declared->cursor), label))))
        return NULL;
    if (is_alias && definition && !can_have_alias(definition->cursor))
        definition = NULL;
    /* To be refused. With no source, the loader would give it the C library's function. */
    if (is_ifunc && find_library_function(name) &&
        !has_string(parse->unit->options->linked_names, name))
        definition = declared;

    Export *export = NEW(Export);
    *export = (Export){
        .parse = parse, .definition = definition, .is_weak = has_attribute(parse, name, "weak")};
    export->is_firm = !export->is_weak && (is_alias || is_ifunc ||
                                           (clang_isCursorDefinition(definition->cursor) &&
                                            !clang_Cursor_isFunctionInlined(definition->cursor)));
    return export;
}

/* Among all the files */

static Units possible_definers(Reader *reader, const char *name)
{
    Units unread = reader->definers.count == 0 ? reader->units : (Units){0};

    EACH(unit, unread) {
        Strings names = possible_definitions(unit->parsed);
        EACH(other, names) {
            Units *units = map_get(&reader->definers, other);
            if (!units)
                map_put(&reader->definers, other, units = NEW(Units));
            if (units->count == 0 || units->items[units->count - 1] != unit)
                PUSH(*units, unit);
        }
    }
    const Units *units = map_get(&reader->definers, name);
    return units ? *units : (Units){0};
}

/* NULL if no source has it. A system header's labels are not skimmed, so `name` helps to find it.
 */
static const Export *find_export(Reader *reader, uf_dtype binding, const char *name,
                                 const char *label)
{
    const Export *best = map_get(&reader->externals[binding], label);
    Units units = best ? (Units){0} : possible_definers(reader, label);

    if (!best && units.count == 0)
        units = possible_definers(reader, name);
    EACH(unit, units) {
        Parse *parse = parse_unit(unit, binding, reader->diag);
        const Export *export = parse ? export_of(parse, label) : NULL;
        if (!export || (best && !export->is_firm))
            continue;
        if (best && best->is_firm)
            map_put(&reader->rivals, label, (void *)best->parse->unit->source->path);
        best = export;
        map_put(&reader->externals[binding], label, (void *)best);
    }
    return best;
}

const Declaration *find_definition(Importer *im, CXCursor declaration, Parse **parse)
{
    const ReadOptions *options = im->parse->unit->options;
    const char *name = name_of(declaration), *label = label_of(declaration);
    const Declaration *own = definition_in(im->parse, name);
    const char *reference =
        has_attribute(im->parse, name, "weakref") ? aliased_name(im->parse, name) : NULL;

    *parse = im->parse;
    if (reference || (!own && !equal(label, name))) { /* it only refers to another name */
        label = reference ? reference : label;
        name = labelled(im->parse, label);
        own = definition_in(im->parse, name);
    } else if (!is_external(declaration)) {
        return own;
    }
    if (own && clang_isCursorDefinition(own->cursor) && !has_attribute(im->parse, name, "weak"))
        return own;

    const Export *export = find_export(im->reader, im->binding, name_of(declaration), label);
    if (!export)
        return own;
    if (export->is_weak && has_string(options->overriding_names, label))
        return NULL;
    *parse = export->parse;
    return export->definition;
}

bool is_users_own(Importer *im, CXCursor function)
{
    const char *name = name_of(function);
    Parse *parse;
    const Declaration *definition = find_definition(im, function, &parse);
    bool is_renamed =
        !equal(label_of(function), name) && !position_of(loc_at(im, offset_of(function))).is_system;

    return (definition && !is_in_system_header(parse, definition)) || is_renamed ||
           has_string(im->parse->unit->options->linked_names, name) || is_replaced(im, name) ||
           has_attribute(im->parse, name, "weakref");
}
