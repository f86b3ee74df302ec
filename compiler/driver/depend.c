#include "driver/depend.h"

/* Make reads these as a home folder, a group of targets or the like. */
static bool is_misread_at_edge(const char *path, const char *c)
{
    return (c == path && *c == '~') || (!c[1] && strchr(" \\&", *c));
}

/* Make takes a name with a wildcard for a pattern, in which a backslash quotes anything. A pattern
 * is also the only way to write some names. */
static const char *as_pattern(const char *path)
{
    bool is_needed = strpbrk(path, "*?[\t") != NULL;
    Text text = {0};

    for (const char *c = path; *c; c++) {
        const char *quote = strchr("*?[\\", *c) ? "\\" : "";
        if (is_misread_at_edge(path, c)) {
            putf(&text, "[%s%c]", quote, *c);
            is_needed = true;
        } else {
            putf(&text, "%s%c", quote, *c == '\t' ? '?' : *c);
        }
    }
    return is_needed ? string_of(&text) : path;
}

/* Puts a backslash before each of `special`, and doubles any that were there. */
static const char *escape(const char *name, const char *special)
{
    const char *path = as_pattern(name);
    Text text = {0};

    for (const char *c = path; *c; c++) {
        if (strchr(special, *c)) {
            const char *quote = *c == ';' ? "\\\\\\" : "\\"; /* Make looks for a semicolon twice */
            for (const char *before = c; before > path && before[-1] == '\\'; before--)
                put(&text, quote);
            put(&text, quote);
        }
        /* No backslash keeps this from making an assignment of the line. */
        if (*c == '=')
            put(&text, "$(strip =)");
        else
            putf(&text, *c == '$' ? "$%c" : "%c", *c);
    }
    return string_of(&text);
}

const char *escape_for_make(const char *path)
{
    return escape(path, " #:|;");
}

const char *escape_target(const char *path)
{
    return escape(path, " #:;%");
}

/* The line markers name every file that the preprocessor opened, and some things that are not
 * files. */
static Strings headers_of(Sources sources, bool with_system)
{
    Strings headers = {0};
    Map seen = {0};

    EACH(source, sources) {
        EACH(marker, source->markers) {
            if (marker_at == 0 || !marker.is_entry || marker.file[0] == '<' ||
                (marker.is_system && !with_system) || map_get(&seen, marker.file))
                continue;
            map_put(&seen, marker.file, &seen);
            PUSH(headers, marker.file);
        }
    }
    return headers;
}

const char *dependency_rule(const Options *options, Strings outputs, Sources sources)
{
    Strings headers = headers_of(sources, options->lists_system_headers),
            targets = options->dependency_targets;
    Text text = {0};

    EACH(output, outputs)
        if (options->dependency_targets.count == 0)
            PUSH(targets, escape_target(output));
    putf(&text, "%s:", join(targets, " "));
    EACH(source, sources)
        putf(&text, " %s", escape_for_make(source->path));
    EACH(header, headers)
        putf(&text, " \\\n %s", escape_for_make(header));
    put(&text, "\n");
    /* Sources too, since a library outlives the files that it was once made from. */
    EACH(source, sources)
        if (options->adds_phony_targets)
            putf(&text, "%s:\n", escape_target(source->path));
    EACH(header, headers)
        if (options->adds_phony_targets)
            putf(&text, "%s:\n", escape_target(header));
    return string_of(&text);
}
