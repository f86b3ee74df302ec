/* The parsers of annotations and directives, with the tokens, line markers, doc comments and
 * messages under it. */
#include "front/annotation.h"
#include "front/directives.h"
#include "fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* Messages quote the user's file. Here that is the input itself, whatever its markers name. */
static Source *source_of(const uint8_t *data, size_t size, int file)
{
    const char *path = format("/proc/self/fd/%d", file);
    Text text = {0};

    require(write(file, data, size) == (ssize_t)size);
    put_bytes(&text, (const char *)data, size);
    Source *source = new_source(path, text);
    for (int i = 0; i < source->markers.count; i++)
        source->markers.items[i].file = path;
    return source;
}

static void check_annotation(const Annotation *annotation, const Source *source)
{
    const char *doc = doc_comment_before(annotation->loc);

    require(annotation->loc.offset < annotation->end && annotation->end <= source->length);
    require(source->text[annotation->end - 1] == ')');
    require(!annotation->identity.loc.source || annotation->identity.end < annotation->end);
    EACH(written, annotation->defaults)
        require(written.value.loc.offset < written.value.end &&
                written.value.end < annotation->end);
    EACH(field, annotation->fields)
        require(find_mention(annotation->fields, field.name) ==
                &annotation->fields.items[field_at]);
    EACH(dtype, annotation->types)
        require(dtype_named(dtype_name(dtype)) == dtype);
    require(!doc || !strstr(comment_text(doc, "\n * "), "*/"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *messages = NULL;
    size_t length = 0;
    int file = memfd_create("input", 0);
    Diag diag = {.stream = open_memstream(&messages, &length)};

    require(file >= 0 && diag.stream);
    const Source *source = source_of(data, size, file);
    Annotations annotations = find_annotations(source, &diag);
    EACH(annotation, annotations)
        check_annotation(annotation, source);
    Directives directives = find_directives(source, &diag);
    EACH(directive, directives) {
        require(directive->end <= source->length && source->text[directive->end - 1] == ')');
        require((directive->names.count == 0) == (directive->kind == INITIALISES));
    }
    fclose(diag.stream);
    require((diag.errors > 0) == (strstr(messages, ": error: ") != NULL));
    free(messages);
    close(file);
    arena_release();
    return 0;
}
