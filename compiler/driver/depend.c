#include "driver/depend.h"

const char *escape_for_make(const char *path)
{
    Text text = {0};

    for (const char *c = path; *c; c++) {
        if (strchr(" \t#:=|;", *c)) {
            for (const char *before = c; before > path && before[-1] == '\\'; before--)
                put(&text, "\\");
            put(&text, *c == ';' ? "\\\\\\" : "\\"); /* Make looks for a semicolon twice */
        }
        putf(&text, *c == '$' ? "$%c" : "%c", *c);
    }
    return string_of(&text);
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
            PUSH(headers, escape_for_make(marker.file));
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
            PUSH(targets, escape_for_make(output));
    putf(&text, "%s:", join(targets, " "));
    EACH(source, sources)
        putf(&text, " %s", escape_for_make(source->path));
    EACH(header, headers)
        putf(&text, " \\\n %s", header);
    put(&text, "\n");
    /* Sources too, since a library outlives the files that it was once made from. */
    EACH(source, sources)
        if (options->adds_phony_targets)
            putf(&text, "%s:\n", escape_for_make(source->path));
    EACH(header, headers)
        if (options->adds_phony_targets)
            putf(&text, "%s:\n", header);
    return string_of(&text);
}
