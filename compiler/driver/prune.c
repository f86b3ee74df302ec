/* Vectorised code includes thousands of inline functions, the C compiler's and ours, and calls a
 * few dozen. Parsing the others would take longer than all the rest of a small build.
 *
 * The source is cut into pieces at its outermost level. A function stays if its name is a word of
 * any piece that stays, even in a string. Whatever is not understood stays too. */
#include "driver/prune.h"

#include "base/map.h"

#include <ctype.h>

typedef struct Span {
    const char *start, *end;
} Span;

/* A declaration, a part of one, a function, or a directive that stands between those. */
typedef struct Piece {
    Span text;
    const char *name; /* of a function that may go */
    bool stays;
} Piece;

typedef LIST(Piece) Pieces;

/* Tokens */

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

static const char *end_of_word(const char *at)
{
    while (is_in_word(*at))
        at++;
    return at;
}

static const char *end_of_literal(const char *at)
{
    char quotation_mark = *at++;

    while (*at && *at != '\n' && *at != quotation_mark)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quotation_mark);
}

/* A word, a literal, a whole directive or one character. At the end, it is empty. */
static Span token_at(const char *at)
{
    while (isspace((unsigned char)*at))
        at++;
    if (*at == '#')
        return (Span){at, at + strcspn(at, "\n")};
    if (*at == '"' || *at == '\'')
        return (Span){at, end_of_literal(at)};
    return (Span){at, is_in_word(*at) ? end_of_word(at) : at + (*at != '\0')};
}

static const char *text_of(Span span)
{
    return substring(span.start, (size_t)(span.end - span.start));
}

/* Pieces */

/* Whether a function that starts so has no other use than to be called from this file. */
static bool is_optional(Span head)
{
    bool is_local = false, is_inline = false;

    for (Span token = token_at(head.start); token.start < head.end; token = token_at(token.end)) {
        if (!is_in_word(*token.start))
            continue;
        const char *word = text_of(token);
        if (is_one_of(word, "used __used__ constructor __constructor__ destructor __destructor__"))
            return false;
        is_local |= is_one_of(word, "static gnu_inline __gnu_inline__");
        is_inline |= is_one_of(word, "inline __inline __inline__ unused __unused__");
    }
    return is_local && is_inline;
}

/* Up to the first `;` or `}` that is not within brackets. A function is `HEAD NAME(...) {...}`. */
static Piece piece_at(Span first)
{
    Span last = {first.start, first.start}, name = last;
    bool is_function = false;
    int depth = 0;

    if (*first.start == '#')
        return (Piece){.text = first};
    for (Span token = first; *token.start; token = token_at(token.end)) {
        char c = *token.start;
        if (c == '#')
            continue;
        if (depth == 0 && c == '(')
            name = last;
        if (depth == 0 && c == '{')
            is_function = *last.start == ')' && is_in_word(*name.start) &&
                          !starts_with(name.start, "__attribute");
        depth += (c == '(' || c == '{') - (c == ')' || c == '}');
        last = token;
        if (depth == 0 && (c == ';' || c == '}'))
            break;
    }
    bool may_go = is_function && depth == 0 && is_optional((Span){first.start, name.start});
    return (Piece){.text = {first.start, last.end}, .name = may_go ? text_of(name) : NULL};
}

static Pieces pieces_of(const char *source)
{
    Pieces pieces = {0};

    for (Span token = token_at(source); *token.start;) {
        Piece piece = piece_at(token);
        PUSH(pieces, piece);
        token = token_at(piece.text.end);
    }
    return pieces;
}

/* What stays */

static void keep(Piece *piece, const Map *functions, Text *word)
{
    piece->stays = true;
    for (const char *at = piece->text.start; at < piece->text.end; at++) {
        if (!is_in_word(*at))
            continue;
        const char *end = end_of_word(at);
        word->length = 0;
        put_bytes(word, at, (size_t)(end - at));
        Piece *used = map_get(functions, string_of(word));
        if (used && !used->stays)
            keep(used, functions, word);
        at = end;
    }
}

static void keep_what_is_used(Pieces pieces)
{
    Map functions = {0};
    Text word = {0};

    for (int i = 0; i < pieces.count; i++) {
        Piece *piece = &pieces.items[i];
        if (piece->name && map_get(&functions, piece->name))
            piece->name = NULL; /* clang lets functions share one */
        if (piece->name)
            map_put(&functions, piece->name, piece);
    }
    for (int i = 0; i < pieces.count; i++)
        if (!pieces.items[i].name)
            keep(&pieces.items[i], &functions, &word);
}

static bool starts(Piece piece, const char *prefix)
{
    return starts_with(piece.text.start, prefix);
}

/* gcc is slow to change to another instruction set, even for a stretch that has nothing left. */
static void drop_idle_targets(Pieces pieces)
{
    Piece *all = pieces.items;

    for (int last = 0; last < pieces.count; last++) {
        if (!starts(all[last], "#pragma GCC pop_options"))
            continue;
        int first = last - 1;
        while (first >= 0 && (!all[first].stays || starts(all[first], "# ") ||
                              starts(all[first], "#pragma GCC target")))
            first--;
        if (first < 0 || !starts(all[first], "#pragma GCC push_options"))
            continue;
        for (int i = first; i <= last; i++)
            all[i].stays = starts(all[i], "# ");
    }
}

/* Only its line breaks, and the directives that are not pragmas: they give lines their numbers. */
static void put_trace(Text *out, Span gone)
{
    for (const char *line = gone.start; line < gone.end;) {
        size_t length = strcspn(line, "\n");
        if (*line == '#' && !starts_with(line, "#pragma"))
            put_bytes(out, line, length);
        line += length + 1;
        if (line <= gone.end)
            put(out, "\n");
    }
}

Text pruned(const char *source)
{
    Pieces pieces = pieces_of(source);
    Text out = {0};

    keep_what_is_used(pieces);
    drop_idle_targets(pieces);
    EACH(piece, pieces) {
        if (piece.stays)
            continue;
        put_bytes(&out, source, (size_t)(piece.text.start - source));
        put_trace(&out, piece.text);
        source = piece.text.end;
    }
    put(&out, source);
    return out;
}
