#include "emit/template.h"
#include "support/listed.h"

/* The expansion of `text`, or its error. */
static const char *expanded(const char *text)
{
    const Template templates[] = {
        {"main", text}, {"row", "<@{item.name}>\n\n"}, {"self", "@include self\n"}, {0}};
    Value values = {0}, *list = set_list(&values, "items");
    Text out = {0};

    set_text(&values, "word", "@{word}");
    set_number(&values, "number", -12);
    set_flag(&values, "yes", true);
    set_list(&values, "none");
    for (int i = 0; i < 2; i++) {
        PUSH(list->items, NEW(Value));
        set_text(list->items.items[i], "name", i ? "b" : "a");
        set_flag(list->items.items[i], "is_last", i);
    }
    const char *error = render(templates, "main", &values, &out);
    return error ? error : string_of(&out);
}

static const char *const cases[][2] = {
    {"a @{number} b @ c\n", "a -12 b @ c\n"},
    {"@{word}\n", "@{word}\n"},
    {"@# nothing\nlast", "last\n"},
    {"@if yes\n1\n@else\n2\n@end\n@if not yes\n3\n@else\n4\n@end\n", "1\n4\n"},
    {"@for item in none\n@{item.name}\n@end\n", ""},
    {"@for item in items\n  @if item.is_last\n@{item.name}.\n  @else\n@{item.name},\n  "
     "@end\n@end\n",
     "a,\nb.\n"},
    {"@for x in items\n@for y in items\n@{x.name}@{y.name}\n@end\n@end\n", "aa\nab\nba\nbb\n"},
    {"@for item in items\n  @include row\n@end\n", "  <a>\n\n  <b>\n\n"},
    {"\n@{missing}\n", "main:2: unknown name 'missing'"},
    {"@include row\n", "row:1: unknown name 'item.name'"},
    {"@{yes}\n", "main:1: 'yes' is not a string"},
    {"@if word\n@end\n", "main:1: 'word' is not a flag"},
    {"@{word\n", "main:1: '@{' has no '}'"},
    {"\n\n@if yes\n", "main:3: this block has no '@end'"},
    {"@end\n", "main:1: this '@end' closes nothing"},
    {"@for item in items\n@else\n@end\n", "main:2: this '@else' has no '@if'"},
    {"@while yes\n", "main:1: cannot understand '@while yes'"},
    {"@include other\n", "main:1: unknown template 'other'"},
    {"@include self\n", "self:0: blocks and includes nest too deeply"},
};

TEST_TIMES(a_template_expands_or_says_what_is_wrong, LENGTH(cases))
{
    ck_assert_str_eq(expanded(cases[_i][0]), cases[_i][1]);
    arena_release();
}

int main(void)
{
    return run_listed("templates", add_case);
}
