#include "base/source.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

Text unescape(const char *body)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    Text text = {0};

    while (*body && *body != '"') {
        char c = *body++;
        if (c == '\\' && *body >= '0' && *body <= '7') {
            int value = 0;
            for (int digits = 0; digits < 3 && *body >= '0' && *body <= '7'; digits++)
                value = 8 * value + (*body++ - '0');
            c = (char)value;
        } else if (c == '\\' && *body) {
            const char *letter = strchr(letters, *body);
            c = *(letter ? &controls[letter - letters] : body);
            body++;
        }
        put_bytes(&text, &c, 1);
    }
    return text;
}

/* # 12 "file.h" 1 3 */
static void read_marker(Source *source, int start, int next)
{
    const char *line = source->text + start;
    char *rest;

    if (!starts_with(line, "# ") || !isdigit((unsigned char)line[2]))
        return;
    int number = (int)strtol(line + 2, &rest, 10);
    if (!starts_with(rest, " \""))
        return;
    Text file = unescape(rest + 2);
    int flags_start = token_at(source->text, (int)(rest - source->text)).end;
    const char *flags = flags_start < next
                            ? substring(source->text + flags_start, (size_t)(next - flags_start))
                            : "";
    PUSH(source->markers,
         {next, number, string_of(&file), strchr(flags, '3') != NULL, strchr(flags, '1') != NULL});
}

/* Spells <: :> <% and %> as the brackets that they stand for, and moves nothing. */
static void replace_digraphs(char *text)
{
    static const char *const digraphs[][2] = {
        {"<:", "[ "}, {":>", "] "}, {"<%", "{ "}, {"%>", "} "}};

    if (!strstr(text, "<:") && !strstr(text, ":>") && !strstr(text, "<%") && !strstr(text, "%>"))
        return;
    for (Token token = token_at(text, 0); token.kind != TOKEN_END;
         token = token_at(text, token.end))
        for (int i = 0; i < COUNT_OF(digraphs); i++)
            if (starts_with(token.start, digraphs[i][0]))
                memcpy(text + token.offset, digraphs[i][1], 2);
}

/* Spells 1'000 as 1000 and a space. */
static void remove_digit_separators(char *text)
{
    const char *quote = strchr(text, '\'');

    while (quote && !(quote > text && isxdigit((unsigned char)quote[-1]) &&
                      isxdigit((unsigned char)quote[1])))
        quote = strchr(quote + 1, '\'');
    if (!quote)
        return;
    for (Token token = token_at(text, 0); token.kind != TOKEN_END;
         token = token_at(text, token.end)) {
        if (token.kind != TOKEN_NUMBER)
            continue;
        int kept = token.offset;
        for (int at = token.offset; at < token.end; at++)
            if (text[at] != '\'')
                text[kept++] = text[at];
        memset(text + kept, ' ', (size_t)(token.end - kept));
    }
}

Source *new_source(const char *path, Text text)
{
    Source *source = NEW(Source);

    if (text.length == 0 || text.chars[text.length - 1] != '\n')
        put(&text, "\n");
    replace_digraphs(text.chars);
    remove_digit_separators(text.chars);
    *source = (Source){
        .path = path, .text = text.chars, .length = (int)text.length, .originals = NEW(Map)};
    PUSH(source->markers, {0, 1, path, false, true});
    for (int start = 0, next; start < source->length; start = next) {
        const char *end = memchr(source->text + start, '\n', (size_t)(source->length - start));
        next = (int)(end - source->text) + 1;
        PUSH(source->line_starts, start);
        read_marker(source, start, next);
    }
    return source;
}

/* The last of `count` ascending offsets, `stride` bytes apart, that is at most `offset`. */
static int last_before(const void *offsets, size_t stride, int count, int offset)
{
    int low = 0, high = count;

    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (*(const int *)((const char *)offsets + (size_t)middle * stride) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static int line_at(const Source *source, int offset)
{
    return last_before(source->line_starts.items, sizeof(int), source->line_starts.count, offset);
}

Position position_of(Loc loc)
{
    const Source *source = loc.source;
    Marker marker = source->markers.items[last_before(source->markers.items, sizeof(Marker),
                                                      source->markers.count, loc.offset)];
    return (Position){marker.file,
                      marker.line + line_at(source, loc.offset) - line_at(source, marker.offset),
                      marker.is_system};
}

static int skip_blanks(const char *text, int at)
{
    for (;;) {
        bool directive = text[at] == '#' && (at == 0 || text[at - 1] == '\n');
        if (isspace((unsigned char)text[at])) {
            at++;
        } else if (directive || (text[at] == '/' && text[at + 1] == '/')) {
            at += (int)strcspn(text + at, "\n");
        } else if (text[at] == '/' && text[at + 1] == '*') {
            const char *close = strstr(text + at + 2, "*/");
            at = close ? (int)(close - text) + 2 : at + (int)strlen(text + at);
        } else {
            return at;
        }
    }
}

/* A backslash begins a universal character name. */
static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '\\' ||
           (unsigned char)c >= 0x80;
}

static bool in_number(const char *c)
{
    if (*c == '+' || *c == '-')
        return strchr("eEpP", c[-1]) != NULL;
    return in_name(*c) || *c == '.' || (*c == '\'' && isxdigit((unsigned char)c[1]));
}

static int punctuator_length(const char *c)
{
    if (c[1] == c[0] && (starts_with(c, "<<=") || starts_with(c, ">>=") || starts_with(c, "...")))
        return 3;
    bool doubled = c[1] == c[0] && strchr("+-<>&|", c[0]);
    return doubled || (c[0] == '-' && c[1] == '>') || (c[1] == '=' && strchr("+-*/%&|^<>=!", c[0]))
               ? 2
               : 1;
}

Token token_at(const char *text, int offset)
{
    offset = skip_blanks(text, offset);
    const char *start = text + offset, *c = start;
    TokenKind kind = TOKEN_END;

    if (isdigit((unsigned char)*c) || (*c == '.' && isdigit((unsigned char)c[1]))) {
        kind = TOKEN_NUMBER;
        while (in_number(c))
            c++;
    } else if (in_name(*c)) {
        kind = TOKEN_NAME;
        while (in_name(*c))
            c++;
    } else if (*c == '"' || *c == '\'') {
        kind = TOKEN_LITERAL;
        for (c++; *c && *c != '\n' && *c != *start; c++)
            c += *c == '\\' && c[1];
        c += *c == *start;
    } else if (*c) {
        kind = TOKEN_PUNCTUATOR;
        c += punctuator_length(c);
    }
    return (Token){kind, start, offset, (int)(c - text)};
}

static bool has_universal_character(Token token)
{
    return token.kind == TOKEN_NAME &&
           memchr(token.start, '\\', (size_t)(token.end - token.offset));
}

bool token_is(Token token, const char *spelling)
{
    size_t length = (size_t)(token.end - token.offset);

    if (has_universal_character(token))
        return equal(token_text(token), spelling);
    return strlen(spelling) == length && memcmp(token.start, spelling, length) == 0;
}

/* gcc spells the names that were written in UTF-8 with universal characters. */
const char *token_text(Token token)
{
    const char *spelling = substring(token.start, (size_t)(token.end - token.offset));
    Text text = {0};

    if (!has_universal_character(token))
        return spelling;
    for (const char *c = spelling; *c; c++) {
        size_t digits = starts_with(c, "\\u") ? 4 : starts_with(c, "\\U") ? 8 : 0;
        if (digits == 0 || strspn(c + 2, "0123456789abcdefABCDEF") < digits) {
            put_bytes(&text, c, 1);
            continue;
        }
        put_character(&text, strtoul(substring(c + 2, digits), NULL, 16));
        c += digits + 1;
    }
    return text.chars;
}

Token end_of_item(const char *text, int offset)
{
    Token token = token_at(text, offset);

    for (int depth = 0; token.kind != TOKEN_END; token = token_at(text, token.end)) {
        if (token.kind != TOKEN_PUNCTUATOR)
            continue;
        depth += (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
        if (depth < 0 || (depth == 0 && *token.start == ','))
            break;
    }
    return token;
}

/* Where each line of a file starts; no lines if it cannot be read. */
static Strings *read_lines(const char *path)
{
    Strings *lines = NEW(Strings);
    struct stat facts;
    Text file;

    /* A line marker can name anything, a pipe or a device included. */
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || !read_file(path, &file))
        return lines;
    for (size_t i = 0; i < file.length; i++) /* as the preprocessor takes them */
        if (file.chars[i] == '\0')
            file.chars[i] = ' ';
    const char *line = string_of(&file);
    line += starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
    while (*line) {
        PUSH(*lines, line);
        line += strcspn(line, "\r\n");
        line += starts_with(line, "\r\n") ? 2 : *line != '\0';
    }
    return lines;
}

const char *original_text(Loc loc, int *line_start)
{
    Position position = position_of(loc);
    Strings *lines = map_get(loc.source->originals, position.file);

    if (!lines)
        map_put(loc.source->originals, position.file, lines = read_lines(position.file));
    if (position.line < 1 || position.line > lines->count)
        return NULL;
    *line_start = (int)(lines->items[position.line - 1] - lines->items[0]);
    return lines->items[0];
}

/* Preprocessing moves tokens, so we find the token again: the third `x` here is the third there. */
int original_column(Loc loc, const char *line)
{
    const Source *source = loc.source;
    int start = source->line_starts.items[line_at(source, loc.offset)], earlier = 0, column = -1;
    Token wanted = token_at(source->text, loc.offset), token;

    /* A location just after a token, as for a missing semicolon, stays just after it. */
    bool after = false;
    for (token = token_at(source->text, start); token.offset < loc.offset;
         token = token_at(source->text, token.end)) {
        if (token.end == loc.offset && wanted.offset != loc.offset) {
            wanted = token;
            after = true;
        }
    }
    const char *spelling = token_text(wanted);
    for (token = token_at(source->text, start); token.offset < wanted.offset;
         token = token_at(source->text, token.end))
        earlier += token_is(token, spelling);
    for (token = token_at(line, 0); token.kind != TOKEN_END && earlier >= 0;
         token = token_at(line, token.end)) {
        if (token_is(token, spelling)) {
            column = after ? token.end : token.offset;
            earlier--;
        }
    }
    return column >= 0 ? column : (int)strspn(line, " \t");
}
