#include "emit/template.h"

enum { MAX_DEPTH = 64 }; /* of blocks and includes */

/* A loop variable, and those of the loops around it. */
typedef struct Binding {
    const char *name;
    const Value *value;
    const struct Binding *outer;
} Binding;

typedef struct Renderer {
    const Template *templates;
    const Value *values;
    Text *out;
    const char *error;
    int depth;
} Renderer;

/* A position in a template. */
typedef struct Reading {
    const char *name;
    const char *at;
    int line;
    int indent;
} Reading;

static Value *set(Value *record, const char *name, Value value)
{
    Value *kept = NEW(Value);

    *kept = value;
    map_put(&record->fields, name, kept);
    return kept;
}

void set_text(Value *record, const char *name, const char *text)
{
    set(record, name, (Value){.kind = VALUE_TEXT, .text = text});
}

void set_number(Value *record, const char *name, long long number)
{
    set_text(record, name, format("%lld", number));
}

void set_flag(Value *record, const char *name, bool flag)
{
    set(record, name, (Value){.kind = VALUE_FLAG, .flag = flag});
}

Value *set_list(Value *record, const char *name)
{
    return set(record, name, (Value){.kind = VALUE_LIST});
}

Value *add_item(Value *list)
{
    PUSH(list->items, NEW(Value));
    return list->items.items[list->items.count - 1];
}

Value *add_copy(Value *list, const Value *record)
{
    Value *copy = add_item(list);

    for (size_t i = 0; i < record->fields.capacity; i++)
        if (record->fields.entries[i].value)
            map_put(&copy->fields, record->fields.entries[i].key, record->fields.entries[i].value);
    return copy;
}

const char *text_of(const Value *record, const char *name)
{
    return ((const Value *)map_get(&record->fields, name))->text;
}

static void fail(Renderer *r, const Reading *reading, const char *message)
{
    if (!r->error)
        r->error = format("%s:%d: %s", reading->name, reading->line, message);
}

static const Value *look_up(Renderer *r, const Reading *reading, const Binding *binding,
                            const char *path, unsigned kind)
{
    static const char *const kinds[] = {"record", "string", "flag", "list"};
    Strings names = split(path, ".");

    while (binding && names.count > 0 && !equal(binding->name, names.items[0]))
        binding = binding->outer;
    const Value *value = binding ? binding->value : r->values;
    for (int i = binding ? 1 : 0; value && i < names.count; i++)
        value = map_get(&value->fields, names.items[i]);
    if (value && value->kind == kind)
        return value;
    fail(r, reading,
         value ? format("'%s' is not a %s", path, kinds[kind]) : format("unknown name '%s'", path));
    return NULL;
}

static void substitute(Renderer *r, const Reading *reading, const Binding *binding,
                       const char *line)
{
    const char *open;

    putf(r->out, "%*s", *line ? reading->indent : 0, "");
    while ((open = strstr(line, "@{"))) {
        const char *close = strchr(open, '}');
        if (!close) {
            fail(r, reading, "'@{' has no '}'");
            return;
        }
        const Value *value = look_up(r, reading, binding,
                                     substring(open + 2, (size_t)(close - open - 2)), VALUE_TEXT);
        put_bytes(r->out, line, (size_t)(open - line));
        put(r->out, value ? value->text : "");
        line = close + 1;
    }
    putf(r->out, "%s\n", line);
}

static const char *block(Renderer *r, Reading *reading, const Binding *binding, bool shown);

/* Reads a block that must end with @end, or with @else if that is `allowed`. */
static bool closed_block(Renderer *r, Reading *reading, const Binding *binding, bool shown,
                         bool else_allowed)
{
    Reading start = *reading;
    const char *closer = block(r, reading, binding, shown);

    if (!closer)
        fail(r, &start, "this block has no '@end'");
    else if (equal(closer, "@else") && !else_allowed)
        fail(r, reading, "this '@else' has no '@if'");
    return closer && equal(closer, "@else");
}

static void choose(Renderer *r, Reading *reading, const Binding *binding, bool shown, Strings words)
{
    const Value *value =
        shown ? look_up(r, reading, binding, words.items[words.count - 1], VALUE_FLAG) : NULL;
    bool holds = value && value->flag == (words.count == 2);

    if (closed_block(r, reading, binding, shown && holds, true))
        closed_block(r, reading, binding, shown && !holds, false);
}

static void repeat(Renderer *r, Reading *reading, const Binding *binding, bool shown, Strings words)
{
    const Value *list = shown ? look_up(r, reading, binding, words.items[3], VALUE_LIST) : NULL;
    Reading start = *reading;

    closed_block(r, reading, binding, false, false);
    for (int i = 0; list && i < list->items.count && !r->error; i++) {
        Reading again = start;
        block(r, &again, &(Binding){words.items[1], list->items.items[i], binding}, true);
    }
}

static void include(Renderer *r, const Reading *from, const Binding *binding, const char *name,
                    int indent)
{
    const Template *template = r->templates;

    while (template->name && !equal(template->name, name))
        template ++;
    if (!template->name) {
        fail(r, from, format("unknown template '%s'", name));
        return;
    }
    Reading reading = {name, template->text, 0, indent};
    const char *closer = block(r, &reading, binding, true);
    if (closer)
        fail(r, &reading, format("this '%s' closes nothing", closer));
}

/* Reads up to the @else or @end that it returns, or to the end of the template. */
static const char *block(Renderer *r, Reading *reading, const Binding *binding, bool shown)
{
    const char *closer = NULL;

    if (++r->depth > MAX_DEPTH)
        fail(r, reading, "blocks and includes nest too deeply");
    while (*reading->at && !closer && !r->error) {
        const char *line = substring(reading->at, strcspn(reading->at, "\n"));
        int indent = (int)strspn(line, " ");
        reading->at += strlen(line) + (reading->at[strlen(line)] != '\0');
        reading->line++;
        if (line[indent] != '@' || line[indent + 1] == '{') {
            if (shown)
                substitute(r, reading, binding, line);
            continue;
        }
        Strings words = split(line, " ");
        const char *verb = words.items[0];
        if (words.count == 1 && is_one_of(verb, "@else @end"))
            closer = verb;
        else if (equal(verb, "@if") &&
                 (words.count == 2 || (words.count == 3 && equal(words.items[1], "not"))))
            choose(r, reading, binding, shown, words);
        else if (equal(verb, "@for") && words.count == 4 && equal(words.items[2], "in"))
            repeat(r, reading, binding, shown, words);
        else if (equal(verb, "@include") && words.count == 2 && shown)
            include(r, reading, binding, words.items[1], reading->indent + indent);
        else if (!starts_with(verb, "@#") && !(equal(verb, "@include") && words.count == 2))
            fail(r, reading, format("cannot understand '%s'", line + indent));
    }
    r->depth--;
    return closer;
}

const char *render(const Template templates[], const char *name, const Value *values, Text *out)
{
    Renderer r = {.templates = templates, .values = values, .out = out};

    include(&r, &(Reading){.name = name}, NULL, name, 0);
    return r.error;
}
