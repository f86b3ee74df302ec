#include "driver/linked.h"

#include "base/file.h"
#include "driver/query.h"
#include "tree/library.h"

static const char BUILTIN[] = "__builtin_", DEFINITION[] = "definition of ";

static Strings library_names_in(Sources sources)
{
    Strings names = {0};
    Map seen = {0};

    EACH(source, sources) {
        for (Token token = token_at(source->text, 0); token.kind != TOKEN_END;
             token = token_at(source->text, token.end)) {
            if (token.kind != TOKEN_NAME || !token_is(token_at(source->text, token.end), "("))
                continue;
            const char *name = token_text(token);
            if (starts_with(name, BUILTIN))
                name += strlen(BUILTIN);
            if (!map_get(&seen, name) && find_library_function(name))
                PUSH(names, name);
            map_put(&seen, name, &seen);
        }
    }
    return names;
}

/* What a link prints, in English. */
static Strings try_link(Strings command, const char *scratch, bool verbose)
{
    Strings arguments = split("LC_ALL=C", " ");

    push_all(&arguments, command);
    PUSH(arguments, "-o");
    PUSH(arguments, format("%s/trial.so", scratch));
    return ask(split("env", " "), arguments, verbose);
}

/* A link of the user's inputs alone, after the words of `first`. */
static Strings link_inputs(const Toolchain *tools, const Options *options, Strings first,
                           const char *scratch)
{
    Strings arguments = {0};

    push_all(&arguments, tools->cc);
    push_all(&arguments, split("-shared -nostdlib", " "));
    EACH(flag, options->compiler)
        if (starts_with(flag, "-flto"))
            PUSH(arguments, flag);
    push_all(&arguments, first);
    push_all(&arguments, options->linker);
    return try_link(arguments, scratch, options->verbose);
}

/* The names that follow a phrase of GNU's linkers, or the other that lld and mold have for it. mold
 * may put files in between. */
static Strings names_after(Strings lines, const char *phrase, const char *other_phrase)
{
    Strings names = {0};

    EACH(line, lines) {
        const char *found = strstr(line, phrase) ? phrase : other_phrase, *at = strstr(line, found);
        Strings quoted_parts = split(at ? at + strlen(found) : "", "`'");
        Strings words = split(quoted_parts.count > 0 ? quoted_parts.items[0] : "", " ");
        if (words.count > 0 && !has_string(names, words.items[words.count - 1]))
            PUSH(names, words.items[words.count - 1]);
    }
    return names;
}

/* Only a strong definition in an object replaces a weak one, and only that clashes with another. */
static Strings find_overriding(const Toolchain *tools, const Options *options, Sources sources,
                               const char *scratch)
{
    const char *path = format("%s/rivals.s", scratch);
    Text rivals = {0};
    Map seen = {0};

    EACH(source, sources) {
        Strings names = possibly_weak_names(source);
        EACH(name, names) {
            if (*name && !map_get(&seen, name))
                putf(&rivals, ".data\n.globl \"%s\"\n\"%s\":\n", name, name);
            map_put(&seen, name, &seen);
        }
    }
    if (rivals.length == 0 || !write_file(path, rivals.chars, rivals.length))
        return (Strings){0};
    const char *first[] = {path, "-Wl,--noinhibit-exec"}; /* or lld stops at 20 of them */
    return names_after(link_inputs(tools, options, (Strings){first, 2, 2}, scratch),
                       "multiple definition of ", "duplicate symbol: ");
}

/* Only the linker knows what -l finds, and what is in a script or an object for -flto. Tracing a
 * name prints lines like "ld: ./libmine.a(erf.o): definition of erf". */
static Strings trace_definitions(const Toolchain *tools, const Options *options, Strings names,
                                 const char *scratch)
{
    Strings flags = {0};

    EACH(name, names)
        PUSH(flags, format("-Wl,-u,%s,-y,%s", name, name));
    return link_inputs(tools, options, flags, scratch);
}

static const char *file_in(const char *line, const char *definition)
{
    Strings parts = split(substring(line, (size_t)(definition - line)), ":");
    const char *file = parts.count >= 2 ? parts.items[parts.count - 2] : "";

    return file + strspn(file, " ");
}

static bool is_c_library(const char *file)
{
    const char *base = base_name(file);
    return is_one_of(substring(base, strcspn(base, ".-")), "libm libc libmvec libc_nonshared ld");
}

static bool is_shared(const char *file)
{
    return ends_with(file, ".so") || strstr(base_name(file), ".so.");
}

Linked find_linked(const Toolchain *tools, const Options *options, Sources sources,
                   const char *scratch)
{
    Linked linked = {0};
    Map defined = {0};

    if (options->linker.count == 0)
        return linked;
    linked.overriding = find_overriding(tools, options, sources, scratch);
    Strings lines = trace_definitions(tools, options, library_names_in(sources), scratch);
    EACH(line, lines) {
        const char *definition = strstr(line, DEFINITION);
        if (!definition)
            continue;
        const char *name = definition + strlen(DEFINITION), *file = file_in(line, definition);
        /* An object overrides any shared library, and of those the first counts. */
        if (!find_library_function(name) || (is_shared(file) && map_get(&defined, name)))
            continue;
        map_put(&defined, name, &defined);
        if (is_c_library(file))
            continue;
        map_put(&linked.shared, name, is_shared(file) ? (void *)file : NULL);
        if (!has_string(linked.names, name))
            PUSH(linked.names, name);
    }
    return linked;
}

bool check_linked(const Linked *linked, const Program *program, Diag *diag)
{
    EACH(symbol, program->symbols) {
        const char *library = map_get(&linked->shared, symbol->name);
        if (!library || symbol->body)
            continue;
        diag_error(diag, symbol->loc,
                   "both '%s' and the C library define '%s', and a program calls whichever it "
                   "loads first; give the function as a .c, .o or .a file, or rename it",
                   library, symbol->name);
    }
    return diag->errors == 0;
}

/* The section whose start or end the linker gives this name, or NULL. */
static const char *section_of(const Symbol *symbol)
{
    const char *name = symbol->is_defined || !symbol->link_name ? "" : symbol->link_name;
    bool is_bound = starts_with(name, "__start_") || starts_with(name, "__stop_");

    return is_bound ? strchr(name + 2, '_') + 1 : NULL;
}

bool check_sections(const Options *options, Sources sources, const Program *program, Diag *diag)
{
    if (options->product == STATIC_LIBRARY || options->product == SOURCES)
        return true;
    EACH(symbol, program->symbols) {
        const char *section = section_of(symbol);
        for (int i = 0; section && i < sources.count; i++) {
            if (!fills_section(sources.items[i], section))
                continue;
            diag_error(diag, symbol->loc,
                       "ufuncc would leave out what '%s' puts in the section '%s'; compile that "
                       "part yourself, and give ufuncc the object file",
                       sources.items[i]->path, section);
            return false;
        }
    }
    return true;
}

Strings undefined_names(Strings link, const char *scratch, bool verbose)
{
    return names_after(try_link(link, scratch, verbose), "undefined reference to ",
                       "undefined symbol: ");
}
