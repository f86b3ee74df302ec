/* Finds attributes and pragmas in a file's text. */
#include "front/attributes.h"

typedef struct AttributeIndex {
    Pragmas pragmas;
    Map positions; /* name -> where its declarations are among the parse's */
} AttributeIndex;

typedef LIST(int) Positions;

static const char *plain_name(Token token)
{
    const char *name = token_text(token);
    size_t length = strlen(name);

    return length > 4 && starts_with(name, "__") && ends_with(name, "__")
               ? substring(name + 2, length - 4)
               : name;
}

static int depth_change(Token token)
{
    if (token.kind != TOKEN_PUNCTUATOR)
        return 0;
    return (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
}

/* If `first` starts __attribute__((...)) or [[...]], adds its items and returns the token after it.
 * Otherwise returns `first`. */
static Token read_list(const char *text, Token first, Attributes *found)
{
    bool is_gnu = token_is(first, "__attribute__") || token_is(first, "__attribute");
    Token token = is_gnu ? token_at(text, first.end) : first;
    Attribute item = {0};
    int depth = 0;

    if (!is_gnu && !(token_is(first, "[") && token_is(token_at(text, first.end), "[")))
        return first;
    do {
        int before = depth;
        depth += depth_change(token);
        if (before > 2 && depth > 2) {
            PUSH(item.arguments, token_text(token));
        } else if (token.kind == TOKEN_NAME) {
            item = (Attribute){.name = plain_name(token), .offset = token.offset};
        } else if (item.name && (token_is(token, ",") || depth < 2)) {
            PUSH(*found, item);
            item = (Attribute){0};
        }
        token = token_at(text, token.end);
    } while (depth > 0 && token.kind != TOKEN_END);
    return token;
}

Attributes attributes_within(const char *text, int start, int end)
{
    Attributes found = {0};

    for (Token token = token_at(text, start); token.kind != TOKEN_END && token.offset < end;) {
        Token next = read_list(text, token, &found);
        token = next.offset > token.offset ? next : token_at(text, token.end);
    }
    return found;
}

static Pragmas find_pragmas(const char *text)
{
    static const char START[] = "\n#pragma";
    Pragmas pragmas = {0};

    for (const char *at = text; (at = strstr(at, START));) {
        at += strlen(START);
        Pragma pragma = {(int)(at - text), substring(at, strcspn(at, "\n")), {0}};
        for (Token token = token_at(pragma.text, 0); token.kind != TOKEN_END;
             token = token_at(pragma.text, token.end))
            PUSH(pragma.words, token_text(token));
        pragma.offset += token_at(pragma.text, 0).offset;
        if (pragma.words.count > 0)
            PUSH(pragmas, pragma);
    }
    return pragmas;
}

static AttributeIndex *index_of(Parse *parse)
{
    if (parse->attributes)
        return parse->attributes;

    AttributeIndex *index = parse->attributes = NEW(AttributeIndex);
    index->pragmas = find_pragmas(parse->unit->parsed->text);
    EACH(declaration, parse->declarations) {
        CXCursor cursor = declaration->cursor;
        if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl)
            continue;
        Positions *positions = map_get(&index->positions, name_of(cursor));
        if (!positions)
            map_put(&index->positions, name_of(cursor), positions = NEW(Positions));
        PUSH(*positions, declaration_at);
    }
    return index;
}

Pragmas pragmas_of(Parse *parse)
{
    return index_of(parse)->pragmas;
}

/* Adds the attributes between the last `;` and `end` that are in no brackets of their own. */
static void add_leading(const char *text, int start, int end, Attributes *found)
{
    int depth = 0, before = found->count;

    for (Token token = token_at(text, start); token.offset < end;) {
        Token next = depth <= 0 ? read_list(text, token, found) : token;
        if (next.offset == token.offset) {
            depth += token_is(token, "{") - token_is(token, "}");
            found->count = depth <= 0 && token_is(token, ";") ? before : found->count;
            next = token_at(text, token.end);
        }
        token = next;
    }
}

/* Adds those from a declared name to the end of its declarator, but for its parameters'. */
static void add_trailing(const char *text, int start, Attributes *found)
{
    int depth = 0;

    for (Token token = token_at(text, start); token.kind != TOKEN_END;) {
        Token next = depth == 0 ? read_list(text, token, found) : token;
        if (next.offset == token.offset) {
            if (depth == 0 && is_one_of(token_text(token), ", ; = {"))
                return;
            depth += depth > 0 || depth_change(token) > 0 ? depth_change(token) : 0;
            next = token_at(text, token.end);
        }
        token = next;
    }
}

/* In `A int x B, y C;`, x has A and B, and y has A and C. */
static void add_declared(const Parse *parse, int position, Attributes *found)
{
    const Declaration *const *all = parse->declarations.items, *own = all[position];
    const char *text = parse->unit->parsed->text;
    int first_name = offset_of(own->cursor), first = position;

    for (; first > 0 && all[first - 1]->end > own->start; first--)
        if (all[first - 1]->cursor.kind == CXCursor_VarDecl ||
            all[first - 1]->cursor.kind == CXCursor_FunctionDecl)
            first_name = offset_of(all[first - 1]->cursor);
    add_leading(text, first > 0 ? all[first - 1]->end : 0, first_name, found);
    add_trailing(text, offset_of(own->cursor), found);
}

Attributes attributes_of(Parse *parse, const char *name)
{
    const AttributeIndex *index = index_of(parse);
    const Positions *positions = map_get(&index->positions, name);
    Attributes found = {0};

    for (int i = 0; positions && i < positions->count; i++)
        add_declared(parse, positions->items[i], &found);
    EACH(pragma, index->pragmas) {
        const char *const *words = pragma.words.items;
        if (pragma.words.count == 2 && equal(words[0], "weak") && equal(words[1], name))
            PUSH(found, {"weak", pragma.offset, {0}});
        if (has_string(pragma.words, "threadprivate") && has_string(pragma.words, name))
            PUSH(found, {"threadprivate", pragma.offset, {0}});
    }
    return found;
}

static bool has_wrapping_option(Strings options)
{
    EACH(option, options)
        if ((strstr(option, "wrapv") && !strstr(option, "no-wrapv")) ||
            strstr(option, "no-strict-overflow"))
            return true;
    return false;
}

bool asks_to_wrap(Parse *parse, const char *name, int offset)
{
    Attributes attributes = attributes_of(parse, name);
    Pragmas pragmas = pragmas_of(parse);
    LIST(bool) saved = {0};
    bool wraps = false;

    EACH(pragma, pragmas) {
        const char *word =
            pragma.offset < offset && pragma.words.count > 1 ? pragma.words.items[1] : "";
        if (equal(word, "push_options"))
            PUSH(saved, wraps);
        else if (equal(word, "pop_options") && saved.count > 0)
            wraps = saved.items[--saved.count];
        else if (equal(word, "reset_options"))
            wraps = false;
        else if (equal(word, "optimize"))
            wraps |= has_wrapping_option(pragma.words);
    }
    EACH(attribute, attributes)
        wraps |= equal(attribute.name, "optimize") && has_wrapping_option(attribute.arguments);
    return wraps;
}

const Attribute *find_attribute(Attributes attributes, const char *names)
{
    for (int i = 0; i < attributes.count; i++)
        if (is_one_of(attributes.items[i].name, names))
            return &attributes.items[i];
    return NULL;
}

const char *string_argument(const Attribute *attribute)
{
    Text text = {0};

    EACH(token, attribute->arguments) {
        if (token[0] != '"')
            return string_of(&text);
        Text piece = unescape(token + 1);
        put(&text, string_of(&piece));
    }
    return string_of(&text);
}
