/* Finds attributes and pragmas in a file's text. */
#include "front/attributes.h"

typedef struct AttributeIndex {
    Pragmas pragmas;
    Map positions; /* name -> where its declarations are among the parse's */
    Map inner;     /* name -> the Attributes that declarations within functions give it */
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

Pragmas pragmas_in(const char *text)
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

static enum CXChildVisitResult add_inner(CXCursor cursor, CXCursor parent, CXClientData of_parse)
{
    Parse *parse = of_parse;
    const char *text = parse->unit->parsed->text;

    if (parent.kind != CXCursor_DeclStmt || clang_getCursorLinkage(cursor) < CXLinkage_Internal ||
        (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl))
        return CXChildVisit_Recurse;
    Attributes *found = map_get(&parse->attributes->inner, name_of(cursor));
    if (!found)
        map_put(&parse->attributes->inner, name_of(cursor), found = NEW(Attributes));
    add_leading(text, start_of(parent), offset_of(children_of(parent).items[0]), found);
    add_trailing(text, offset_of(cursor), found);
    return CXChildVisit_Continue;
}

static bool has_attributes_in_body(const char *text, const Declaration *function)
{
    const char *body =
        memchr(text + function->start, '{', (size_t)(function->end - function->start));
    size_t length = body ? (size_t)(text + function->end - body) : 0;

    return body && (memmem(body, length, "__attribute", strlen("__attribute")) ||
                    memmem(body, length, "[[", 2));
}

static AttributeIndex *index_of(Parse *parse)
{
    if (parse->attributes)
        return parse->attributes;

    AttributeIndex *index = parse->attributes = NEW(AttributeIndex);
    index->pragmas = pragmas_in(parse->unit->parsed->text);
    EACH(declaration, parse->declarations) {
        CXCursor cursor = declaration->cursor;
        if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl)
            continue;
        Positions *positions = map_get(&index->positions, name_of(cursor));
        if (!positions)
            map_put(&index->positions, name_of(cursor), positions = NEW(Positions));
        PUSH(*positions, declaration_at);
        if (has_attributes_in_body(parse->unit->parsed->text, declaration))
            clang_visitChildren(cursor, add_inner, parse);
    }
    return index;
}

Pragmas pragmas_of(Parse *parse)
{
    return index_of(parse)->pragmas;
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

const Declaration *last_declaration(Parse *parse, const char *name)
{
    const Positions *positions = map_get(&index_of(parse)->positions, name);
    return positions ? parse->declarations.items[positions->items[positions->count - 1]] : NULL;
}

static void add_from_pragma(Pragma pragma, const char *name, Attributes *found)
{
    const char *const *words = pragma.words.items;

    if (pragma.words.count >= 2 && equal(words[0], "weak") && equal(words[1], name)) {
        PUSH(*found, {"weak", pragma.offset, {0}});
        if (pragma.words.count == 4)
            PUSH(*found, {"alias", pragma.offset, split(quoted(words[3]), " ")});
    }
    if (has_string(pragma.words, "threadprivate") && has_string(pragma.words, name))
        PUSH(*found, {"threadprivate", pragma.offset, {0}});
}

static void add_written(Parse *parse, const char *name, Attributes *found)
{
    const AttributeIndex *index = index_of(parse);
    const Positions *positions = map_get(&index->positions, name);
    const Attributes *inner = map_get(&index->inner, name);

    for (int i = 0; positions && i < positions->count; i++)
        add_declared(parse, positions->items[i], found);
    for (int i = 0; inner && i < inner->count; i++)
        PUSH(*found, inner->items[i]);
    EACH(pragma, index->pragmas)
        add_from_pragma(pragma, name, found);
}

Attributes attributes_of(Parse *parse, const char *name)
{
    Attributes found = {0};
    Map copied = {0};

    add_written(parse, name, &found);
    EACH(attribute, found) {
        for (int i = 0; equal(attribute.name, "copy") && i < attribute.arguments.count; i++) {
            const char *model = attribute.arguments.items[i];
            Attributes its = {0};
            if (!map_get(&copied, model))
                add_written(parse, model, &its);
            map_put(&copied, model, &copied);
            EACH(other, its)
                if (!is_one_of(other.name, "alias ifunc threadprivate weak weakref"))
                    PUSH(found, other);
        }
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
