/* What is learnt from a file's tokens before it is parsed. Parsing takes time and megabytes, and
 * most files of a library are not needed. */
#include "front/attributes.h"

/* The token after the bracket that closes `open`. */
static Token after_group(const char *text, Token open)
{
    Token token = open;

    do
        token = end_of_item(text, token.end);
    while (token_is(token, ","));
    return token_at(text, token.end);
}

static Token after_attributes(const char *text, Token token)
{
    while (token_is(token, "__attribute__") || token_is(token, "__asm__"))
        token = after_group(text, token_at(text, token.end));
    return token;
}

/* What follows the parameters after `name`; `name` itself if it has none. */
static Token after_parameters(const char *text, Token name)
{
    Token open = token_at(text, name.end);

    if (!token_is(open, "(") || token_is(token_at(text, open.end), "*") ||
        token_is(name, "__attribute__"))
        return name;
    return after_attributes(text, after_group(text, open));
}

static void add_names(const char *text, int start, int end, Strings *found)
{
    for (Token token = token_at(text, start); token.offset < end; token = token_at(text, token.end))
        if (token.kind == TOKEN_NAME)
            PUSH(*found, token_text(token));
}

static void add_labels(const char *text, int start, int end, Strings *found)
{
    for (Token token = token_at(text, start); token.offset < end;
         token = token_at(text, token.end)) {
        if (!token_is(token, "__asm__") && !token_is(token, "__asm") && !token_is(token, "asm"))
            continue;
        Attribute label = {0};
        for (token = token_at(text, token_at(text, token.end).end); token.kind == TOKEN_LITERAL;
             token = token_at(text, token.end))
            PUSH(label.arguments, token_text(token));
        PUSH(*found, string_argument(&label));
    }
}

/* The names that follow `#pragma weak`. */
static void add_weak_pragmas(const char *text, Strings *found)
{
    Pragmas pragmas = pragmas_in(text);

    EACH(pragma, pragmas)
        if (pragma.words.count > 1 && equal(pragma.words.items[0], "weak"))
            PUSH(*found, pragma.words.items[1]);
}

/* Adds what a declaration may define without a body or a value. That takes a string. */
static void add_renamed(const Source *source, int start, int end, Strings *found)
{
    if (!memchr(source->text + start, '"', (size_t)(end - start)) ||
        position_of((Loc){source, end}).is_system)
        return;
    add_labels(source->text, start, end, found);
    if (find_attribute(attributes_within(source->text, start, end), "alias ifunc"))
        add_names(source->text, start, end, found);
}

Strings possible_definitions(const Source *source)
{
    const char *text = source->text;
    LIST(Token) names = {0}; /* of the declaration in hand */
    Strings found = {0};
    bool only_declares = false;
    int start = 0;

    add_weak_pragmas(text, &found);
    for (Token token = token_at(text, 0); token.kind != TOKEN_END;) {
        Token next = token.kind == TOKEN_NAME ? after_parameters(text, token) : token;
        if (token_is(next, ";")) {
            token = next; /* past a prototype */
        } else if (next.kind == TOKEN_NAME && next.offset > token.offset) {
            PUSH(found, token_text(token)); /* an old-style definition */
        } else if (token.kind == TOKEN_NAME) {
            only_declares |= token_is(token, "extern") || token_is(token, "typedef");
            PUSH(names, token);
        }
        bool opens = token_is(token, "{"), ends = token_is(token, ";");
        bool ends_head = opens || ends || token_is(token, "=");
        if (ends_head) {
            for (int i = 0; i < names.count && !(ends && only_declares); i++)
                PUSH(found, token_text(names.items[i]));
            names.count = 0;
            only_declares = false;
            add_renamed(source, start, token.offset, &found);
        }
        token = opens ? after_group(text, token) : token_at(text, token.end);
        start = ends_head ? token.offset : start;
    }
    return found;
}

Strings possibly_weak_names(const Source *source)
{
    const char *text = source->text;
    Attributes attributes =
        strstr(text, "weak") ? attributes_within(text, 0, source->length) : (Attributes){0};
    Strings found = {0};

    add_weak_pragmas(text, &found);
    EACH(attribute, attributes) {
        if (!equal(attribute.name, "weak") ||
            position_of((Loc){source, attribute.offset}).is_system)
            continue;
        int start = attribute.offset, end = start + (int)strcspn(text + start, ";{");
        while (start > 0 && !strchr(";{}", text[start - 1]))
            start--;
        add_names(text, start, end, &found);
        add_labels(text, start, end, &found);
    }
    return found;
}

bool fills_section(const Source *source, const char *name)
{
    Attributes attributes = attributes_within(source->text, 0, source->length);

    EACH(attribute, attributes)
        if (equal(attribute.name, "section") && equal(string_argument(&attribute), name))
            return true;
    return false;
}

int find_endless_chain(const Source *source)
{
    int operators = 0, branches = 0;

    for (Token token = token_at(source->text, 0); token.kind != TOKEN_END;
         token = token_at(source->text, token.end)) {
        if (token.kind == TOKEN_PUNCTUATOR && strchr(";,{}", *token.start))
            operators = 0;
        else
            operators += token.kind == TOKEN_PUNCTUATOR && !strchr(")]", *token.start);
        /* An `if` that follows no `else` starts a new chain. */
        if (token_is(token, "else") && token_is(token_at(source->text, token.end), "if")) {
            token = token_at(source->text, token.end);
            branches++;
        } else if (token_is(token, "if")) {
            branches = 0;
        }
        if (operators > MAX_CHAINED || branches > MAX_CHAINED)
            return token.offset;
    }
    return -1;
}
