/* The template engine. */
#include "emit/template.h"
#include "fuzz/fuzz.h"

enum { MAX_LOOPS = 8 }; /* each may double the output */

static Value *item_named(const char *name, bool flag)
{
    Value *item = NEW(Value);

    set_text(item, "name", name);
    set_flag(item, "flag", flag);
    set_list(item, "none");
    return item;
}

static int count_loops(const char *text)
{
    int loops = 0;

    for (; (text = strstr(text, "@for")); text++)
        loops++;
    return loops;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = substring((const char *)data, size);
    const Template templates[] = {
        {"input", text}, {"item", "(@{x.name})\n"}, {"open", "@if flag\n"}, {NULL, NULL}};
    Value *values = item_named("@{name}", true), *list = set_list(values, "list");
    Text out = {0};

    PUSH(list->items, item_named("a", true));
    PUSH(list->items, item_named("b", false));
    if (count_loops(text) <= MAX_LOOPS) {
        const char *error = render(templates, "input", values, &out);
        require(!error || starts_with(error, "input:") || starts_with(error, "item:") ||
                starts_with(error, "open:"));
        /* Text with no directive comes through as it is. */
        require(strchr(text, '@') || (!error && starts_with(string_of(&out), text)));
    }
    arena_release();
    return 0;
}
