/* What is learnt from a file's tokens before it is parsed. Parsing takes time and megabytes, and
 * most files of a library are not needed. */
#include "front/unit.h"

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

Strings possible_definitions(const Source *source)
{
    const char *text = source->text;
    LIST(Token) names = {0}; /* of the declaration in hand */
    Strings found = {0};
    bool only_declares = false;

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
        if (opens || ends || token_is(token, "=")) {
            for (int i = 0; i < names.count && !(ends && only_declares); i++)
                PUSH(found, token_text(names.items[i]));
            names.count = 0;
            only_declares = false;
        }
        token = opens ? after_group(text, token) : token_at(text, token.end);
    }
    return found;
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
