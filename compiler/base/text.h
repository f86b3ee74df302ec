/* Strings, in the arena. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

typedef LIST(const char *) Strings;

/* A string that grows. A zeroed one is empty. */
typedef struct Text {
    char *chars;
    size_t length, capacity;
} Text;

void put_bytes(Text *text, const char *bytes, size_t count);
void put(Text *text, const char *string);
void putf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_list(Text *text, const char *format, va_list args) __attribute__((format(printf, 2, 0)));

/* Never NULL. */
const char *string_of(const Text *text);

const char *format(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *substring(const char *start, size_t length);
const char *join(Strings strings, const char *separator);

/* The non-empty pieces of `string` between any of the `separators`. */
Strings split(const char *string, const char *separators);

void push_all(Strings *to, Strings more);
bool has_string(Strings strings, const char *string);

/* Whether `word` is one of the space-separated `words`. */
bool is_one_of(const char *word, const char *words);

/* A C string literal, in ASCII, that holds these bytes. */
const char *quote(const char *bytes, size_t count);

static inline const char *quoted(const char *string)
{
    return quote(string, strlen(string));
}

/* `string` made safe to stand in a comment, with `newline` in place of each line break. */
const char *comment_text(const char *string, const char *newline);

/* Appends a character in UTF-8. */
void put_character(Text *text, unsigned long code);

/* `string` in UTF-8: the bytes that are not valid in that are taken for Latin-1. */
const char *as_utf8(const char *string);

static inline bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

#endif
