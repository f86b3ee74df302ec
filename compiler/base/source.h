/* Preprocessed C: its tokens, and the way back from them to the user's files. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/map.h"

/* A line marker: the line that starts at `offset` is `line` of `file`. */
typedef struct Marker {
    int offset;
    int line;
    const char *file;
    bool is_system;
    bool is_entry; /* the file is being included here */
} Marker;

typedef struct Source {
    const char *path;
    char *text;
    int length;
    LIST(Marker) markers;
    LIST(int) line_starts;
    Map *originals; /* the user's files, once they have been read */
} Source;

/* A place in a Source. A zeroed one is nowhere. */
typedef struct Loc {
    const Source *source;
    int offset;
} Loc;

#define NOWHERE ((Loc){0})

static inline bool same_loc(Loc a, Loc b)
{
    return a.source == b.source && a.offset == b.offset;
}

typedef LIST(Loc) Locs;

static inline bool is_listed(Locs locs, Loc loc)
{
    EACH(other, locs)
        if (same_loc(other, loc))
            return true;
    return false;
}

typedef struct Position {
    const char *file;
    int line;
    bool is_system;
} Position;

/* `text` is the output of `cc -E path`. */
Source *new_source(const char *path, Text text);

Position position_of(Loc loc);

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_LITERAL,
    TOKEN_PUNCTUATOR
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *start;
    int offset, end;
} Token;

/* The first token at or after `offset`. Passes over comments and directives. */
Token token_at(const char *text, int offset);

bool token_is(Token token, const char *spelling);
const char *token_text(Token token);

/* The token that ends the list item starting at `offset`: a comma, a closing bracket or the end. */
Token end_of_item(const char *text, int offset);

/* The bytes of the body of a string literal, up to its closing quote. */
Text unescape(const char *body);

/* The user's file at a location, and where in it the location's line starts. NULL if unreadable. */
const char *original_text(Loc loc, int *line_start);

/* Where the token at `loc` is in `line`, its line as the user wrote it. */
int original_column(Loc loc, const char *line);

#endif
