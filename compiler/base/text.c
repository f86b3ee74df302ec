#include "base/text.h"

#include <stdio.h>

static char *make_room(Text *text, size_t count)
{
    if (text->length + count >= text->capacity) {
        text->capacity = 2 * text->length + count + 16;
        text->chars = memcpy(arena_alloc(text->capacity), string_of(text), text->length);
    }
    text->length += count;
    text->chars[text->length] = '\0';
    return text->chars + text->length - count;
}

void put_bytes(Text *text, const char *bytes, size_t count)
{
    memcpy(make_room(text, count), bytes, count);
}

void put(Text *text, const char *string)
{
    put_bytes(text, string, strlen(string));
}

void put_list(Text *text, const char *format, va_list args)
{
    va_list again;

    va_copy(again, args);
    int count = vsnprintf(NULL, 0, format, args);
    if (count > 0)
        vsnprintf(make_room(text, (size_t)count), (size_t)count + 1, format, again);
    va_end(again);
}

void putf(Text *text, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    put_list(text, format, args);
    va_end(args);
}

const char *string_of(const Text *text)
{
    return text->chars ? text->chars : "";
}

const char *format(const char *format, ...)
{
    Text text = {0};
    va_list args;

    va_start(args, format);
    put_list(&text, format, args);
    va_end(args);
    return string_of(&text);
}

const char *substring(const char *start, size_t length)
{
    return memcpy(arena_alloc(length + 1), start, length);
}

const char *join(Strings strings, const char *separator)
{
    Text text = {0};

    for (int i = 0; i < strings.count; i++)
        putf(&text, "%s%s", i ? separator : "", strings.items[i]);
    return string_of(&text);
}

Strings split(const char *string, const char *separators)
{
    Strings pieces = {0};

    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        PUSH(pieces, substring(string, length));
        string += length;
    }
    return pieces;
}

void push_all(Strings *to, Strings more)
{
    EACH(string, more)
        PUSH(*to, string);
}

bool has_string(Strings strings, const char *string)
{
    EACH(other, strings)
        if (equal(other, string))
            return true;
    return false;
}

bool is_one_of(const char *word, const char *words)
{
    size_t length = strlen(word);

    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

const char *quote(const char *bytes, size_t count)
{
    Text text = {0};

    put(&text, "\"");
    for (size_t i = 0; i < count; i++) {
        unsigned char c = (unsigned char)bytes[i];
        bool trigraph = c == '?' && i > 0 && bytes[i - 1] == '?';
        if (c == '"' || c == '\\' || trigraph)
            putf(&text, "\\%c", c);
        else if (c == '\n')
            put(&text, "\\n");
        else if (c < ' ' || c > '~')
            putf(&text, "\\%03o", c);
        else
            put_bytes(&text, bytes + i, 1);
    }
    put(&text, "\"");
    return string_of(&text);
}

const char *comment_text(const char *string, const char *newline)
{
    Text text = {0};

    for (const char *c = string; *c; c++) {
        if (*c == '\n') {
            put(&text, newline);
            continue;
        }
        /* Nothing may open or close a comment, begin a trigraph, or splice two lines. */
        put_bytes(&text, (unsigned char)*c < ' ' ? " " : c, 1);
        if ((*c == '*' && c[1] == '/') || (*c == '/' && c[1] == '*') || (*c == '?' && c[1] == '?'))
            put(&text, " ");
        if (*c == '\\' && (c[1] == '\n' || c[1] == '\0'))
            put(&text, ".");
    }
    return string_of(&text);
}

void put_character(Text *text, unsigned long code)
{
    static const unsigned char leaders[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    put_bytes(text, &(char){(char)(leaders[more] | code >> 6 * more)}, 1);
    while (more-- > 0)
        put_bytes(text, &(char){(char)(0x80 | (code >> 6 * more & 0x3F))}, 1);
}

/* The bytes in the character that starts here, or 0 if none does. */
static size_t utf8_length(const unsigned char *c)
{
    static const unsigned long least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *c < 0x80 ? 1 : *c < 0xC0 ? 0 : *c < 0xE0 ? 2 : *c < 0xF0 ? 3 : 4;
    unsigned long code = *c & 0xFFu >> length;

    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3Fu);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

const char *as_utf8(const char *string)
{
    Text text = {0};

    while (*string) {
        size_t length = utf8_length((const unsigned char *)string);
        if (length > 0)
            put_bytes(&text, string, length);
        else
            put_character(&text, (unsigned char)*string);
        string += length > 0 ? length : 1;
    }
    return string_of(&text);
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && equal(string + length - tail, suffix);
}
