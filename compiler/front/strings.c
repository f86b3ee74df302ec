/* Imports string literals. libclang spells each as one literal, whatever it was joined from. */
#include "front/import.h"

#include <ctype.h>
#include <stdlib.h>

/* Reads one character or escape. */
static uint32_t read_character(const char **at)
{
    const char *start = *at;
    size_t length = *start != '\\' ? 1 : isdigit((unsigned char)start[1]) ? 4 : 2;

    if (*start == '\\' && strchr("xuU", start[1])) {
        length = start[1] == 'x'   ? strspn(start + 2, "0123456789abcdefABCDEF")
                 : start[1] == 'u' ? 4
                                   : 8;
        *at += 2 + length;
        return (uint32_t)strtoul(substring(start + 2, length), NULL, 16);
    }
    *at += length;
    return (unsigned char)unescape(substring(start, length)).chars[0];
}

/* C++ has other types for wide characters, so a wide string becomes a table of numbers. */
static Node *import_wide(const Type *type, const char *spelling, Loc loc)
{
    const Type *unit = unqualified(type->base);
    Node *units = make_leaf(N_INIT, type, loc);

    for (const char *at = strchr(spelling, '"'); *at;) {
        if (*at == '"') {
            at++;
            continue;
        }
        uint32_t code = read_character(&at);
        if (unit->size == 2 && code > 0xFFFF) {
            PUSH(units->kids, make_number(unit, 0xD800 + ((code - 0x10000) >> 10), loc));
            code = 0xDC00 + (code & 0x3FF);
        }
        PUSH(units->kids, make_number(unit, code, loc));
    }
    units->type = array_of(qualified(unit, true, false), units->kids.count + 1);
    return with_text(make_node(N_LITERAL, units->type, loc, units), spelling);
}

Node *import_string(Importer *im, CXCursor cursor)
{
    const char *spelling = name_of(cursor);
    const Type *type = type_of(im, cursor);
    Loc loc = loc_at(im, offset_of(cursor));

    if (type->base->size > 1)
        return import_wide(type, spelling, loc);
    Text bytes = unescape(strchr(spelling, '"') + 1);
    return with_text(
        make_leaf(N_STRING, array_of(unqualified(type->base), (int64_t)bytes.length + 1), loc),
        string_of(&bytes));
}

bool is_string(const Node *node)
{
    return node->kind == N_STRING || (node->kind == N_LITERAL && node->text);
}

Node *characters_of(const Node *string, const Type *array)
{
    Node *characters = make_leaf(N_INIT, array, string->loc);

    for (int i = 0; i < string->type->length - 1 && i != array->length; i++)
        PUSH(characters->kids,
             make_number(unqualified(array->base),
                         string->kind == N_STRING ? string->text[i]
                                                  : KID(INITIALISER(string), i)->integer,
                         string->loc));
    return characters;
}
