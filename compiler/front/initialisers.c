/* Imports initialisers. libclang shows them as they were written, so the rules for designators and
 * left-out braces (C11 6.7.9) are applied here. */
#include "front/import.h"

#include <math.h>

/* An aggregate that is being filled, and the position that is next. */
typedef struct Level {
    Node *node;
    int64_t position;
} Level;

typedef LIST(Level) Levels;

enum { MAX_INITIALISED = 1 << 22 }; /* the elements that a designator can reach */

static Level *top(const Levels *levels)
{
    return &levels->items[levels->count - 1];
}

/* The type at the next position, or NULL if the aggregate is full. Passes unnamed bit-fields. */
static const Type *next_type(Level *level)
{
    const Type *type = level->node->type;

    if (type->kind == TY_ARRAY)
        return level->position < type->length || type->length < 0 ? type->base : NULL;
    for (; level->position < type->record->fields.count; level->position++) {
        const Field *field = &type->record->fields.items[level->position];
        if (*field->name || field->bits < 0)
            return field->type;
    }
    return NULL;
}

static bool is_union(const Type *type)
{
    return type->kind == TY_RECORD && type->record->is_union;
}

static Node **slot(const Level *level)
{
    Nodes *kids = &level->node->kids;

    /* A union keeps only the member that was given last, which is its last kid. */
    if (is_union(level->node->type) && kids->count != level->position + 1)
        kids->count = 0;
    while (kids->count <= level->position)
        PUSH(*kids, NULL);
    return &kids->items[level->position];
}

static void step(Level *level)
{
    level->position =
        is_union(level->node->type) ? level->node->type->record->fields.count : level->position + 1;
}

static void descend(Levels *levels)
{
    const Type *type = next_type(top(levels));
    Node **node = slot(top(levels));

    if (!*node || (*node)->kind != N_INIT)
        *node = make_leaf(N_INIT, type, top(levels)->node->loc);
    PUSH(*levels, {*node, 0});
}

/* Whether `value` initialises the whole of an object of this type. */
static bool fills(const Type *type, const Node *value)
{
    if (value->kind == N_UNSUPPORTED || !is_aggregate(type))
        return true;
    return type->kind == TY_RECORD ? same_type(type, value->type)
                                   : is_string(value) && is_integer(type->base);
}

static Node *whole(const Type *type, Node *value)
{
    if (value->kind == N_UNSUPPORTED)
        return value;
    if (type->kind == TY_ARRAY && is_string(value))
        return characters_of(value, type);
    if (value->kind == N_LITERAL && same_type(type, value->type))
        return INITIALISER(value);
    return convert(convert(value, decayed(value->type)), type);
}

/* Tables are mostly numbers, which need no tree. */
static Node *import_item(Importer *im, CXCursor cursor)
{
    Node *number =
        im->is_static && !is_long_double(type_of(im, cursor)) ? evaluate(im, cursor) : NULL;
    bool may_have_payload = number && number->kind == N_FLOAT && isnan(number->real);

    return number && !may_have_payload ? number : import_expression(im, cursor);
}

/* Puts `cursor` at the next position, and at the `repeats` after it. False if there is no room. */
static bool place(Importer *im, Levels *levels, CXCursor cursor, int64_t repeats)
{
    Node *value = cursor.kind == CXCursor_InitListExpr ? NULL : import_item(im, cursor);
    const Type *type;

    while (!(type = next_type(top(levels))) || (value && !fills(type, value))) {
        if (type) {
            descend(levels);
            continue;
        }
        if (levels->count == 1)
            return false;
        levels->count--;
        step(top(levels));
    }
    value = value ? whole(type, value) : import_initialiser(im, type, cursor);
    if (top(levels)->node->type->length < 0 || (type->kind == TY_ARRAY && type->length < 0))
        value = make_unsupported(value->loc, "initialising a flexible array member");
    if (repeats > 0 && has_effects(value))
        value =
            make_unsupported(value->loc, "a side effect in the initialiser of a range of elements");
    for (int64_t i = 0; i <= repeats; i++) {
        *slot(top(levels)) = i == 0 ? value : copy_tree(value);
        step(top(levels));
    }
    return true;
}

static bool designate_field(Levels *levels, const char *name)
{
    const Type *type = top(levels)->node->type;
    FieldPath path = {0};

    if (type->kind != TY_RECORD || !find_field(type->record, name, &path))
        return false;
    EACH(position, path) {
        if (position_at > 0)
            descend(levels);
        top(levels)->position = position;
    }
    return true;
}

/* Reads the next of `parts` as an index, and moves to the token after it. Negative if it is none.
 */
static int64_t next_index(Importer *im, Cursors parts, int *used, Token *token)
{
    if (*used >= parts.count)
        return -1;
    CXCursor part = parts.items[(*used)++];
    const Node *index = evaluate(im, part);
    *token = token_from(im, end_of(part));
    return index && index->integer < MAX_INITIALISED ? index->integer : -1;
}

static bool is_designator(Importer *im, Token first)
{
    return token_is(first, ".") || token_is(first, "[") ||
           (first.kind == TOKEN_NAME && token_is(token_from(im, first.end), ":"));
}

/* .a[2].b = value, [1 ... 5] = value, or GNU's old a: value. The designators are read from the
 * text. */
static bool place_designated(Importer *im, Levels *levels, CXCursor item, Token token)
{
    Cursors children = children_of(item), parts = {0};
    int64_t repeats = 0;
    int used = 0;

    EACH(child, children)
        if (clang_isExpression(child.kind))
            PUSH(parts, child);
    levels->count = 1;
    if (token.kind == TOKEN_NAME && !designate_field(levels, token_text(token)))
        return false;
    for (bool first = true; token_is(token, ".") || token_is(token, "["); first = false) {
        if (repeats > 0)
            return false;
        if (!first)
            descend(levels);
        if (token_is(token, ".")) {
            token = token_from(im, token.end);
            if (!designate_field(levels, token_text(token)))
                return false;
        } else {
            int64_t index = top(levels)->position = next_index(im, parts, &used, &token);
            if (token_is(token, "..."))
                repeats = next_index(im, parts, &used, &token) - index;
            if (index < 0 || repeats < 0)
                return false;
        }
        token = token_from(im, token.end);
    }
    return parts.count > 0 && place(im, levels, parts.items[parts.count - 1], repeats);
}

/* The items of a list, as they are read from its text. */
typedef struct Items {
    Token separator; /* the brace or the comma before item `next` */
    int next;
} Items;

/* libclang 14 does not know where a designator of an anonymous member starts. */
static Token first_token(Importer *im, Items *items, CXCursor item, int position)
{
    if (start_of(item) > 0)
        return token_from(im, start_of(item));
    for (; items->next < position; items->next++)
        items->separator = end_of_item(im->parse->unit->parsed->text, items->separator.end);
    return token_from(im, items->separator.end);
}

Node *import_initialiser(Importer *im, const Type *type, CXCursor cursor)
{
    Loc loc = loc_at(im, offset_of(cursor));

    if (innermost(type)->kind == TY_UNSUPPORTED)
        return make_leaf(N_INIT, type, loc);
    if (cursor.kind != CXCursor_InitListExpr)
        return whole(type, import_item(im, cursor));

    Cursors items = children_of(cursor);
    if (!is_aggregate(type))
        return items.count > 0 ? import_initialiser(im, type, items.items[0])
                               : convert(make_number(&int_type, 0, loc), type);
    if (type->kind == TY_ARRAY && is_integer(type->base) && items.count == 1 &&
        items.items[0].kind == CXCursor_StringLiteral)
        return import_initialiser(im, type, items.items[0]);

    Node *node = make_leaf(N_INIT, type, loc);
    Levels levels = {0};
    PUSH(levels, {node, 0});
    Items written = {token_from(im, start_of(cursor)), 0};
    EACH(item, items) {
        Token first = item.kind == CXCursor_UnexposedExpr ? first_token(im, &written, item, item_at)
                                                          : (Token){.start = ""};
        if (!is_designator(im, first))
            place(im, &levels, item, 0); /* C compilers warn of what is left over, and drop it */
        else if (!place_designated(im, &levels, item, first))
            return make_fault(loc_at(im, first.offset),
                              format("a designator in a ufunc must have an index below %d, "
                                     "and a range only at its end",
                                     MAX_INITIALISED));
    }
    return node;
}
