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

/* Only the linker knows what -l finds, and what is in a script or an object for -flto. Tracing a
 * name prints lines like "ld: ./libmine.a(erf.o): definition of erf". */
static Strings trace_definitions(const Toolchain *tools, const Options *options, Strings names,
                                 const char *scratch)
{
    Strings arguments = {0};

    push_all(&arguments, tools->cc);
    push_all(&arguments, split("-shared -nostdlib", " "));
    EACH(flag, options->compiler)
        if (starts_with(flag, "-flto"))
            PUSH(arguments, flag);
    EACH(name, names)
        PUSH(arguments, format("-Wl,-u,%s,-y,%s", name, name));
    push_all(&arguments, options->linker);
    return try_link(arguments, scratch, options->verbose);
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

Strings undefined_names(Strings link, const char *scratch, bool verbose)
{
    /* GNU's linkers say the first, and lld and mold the second. */
    static const char *const PHRASES[] = {"undefined reference to ", "undefined symbol: "};
    Strings lines = try_link(link, scratch, verbose), names = {0};

    EACH(line, lines) {
        for (int i = 0; i < COUNT_OF(PHRASES); i++) {
            const char *phrase = strstr(line, PHRASES[i]);
            Strings words = split(phrase ? phrase + strlen(PHRASES[i]) : "", "`'");
            if (words.count > 0 && !has_string(names, words.items[0]))
                PUSH(names, words.items[0]);
        }
    }
    return names;
}
