/* Everything is read once for each binding of uf_t, but most of it does not depend on uf_t. Merging
 * keeps tables from being stored twice, and gives all loops the same mutable objects. */
#include "passes/passes.h"

static Symbol *survivor(Symbol *symbol)
{
    while (symbol->merged)
        symbol = symbol->merged;
    return symbol;
}

/* Locals, and the two definitions being compared, correspond by way of `peer`. */
static bool same_symbol(Symbol *a, Symbol *b)
{
    return a->peer == b ||
           (a->kind != SYM_LOCAL && b->kind != SYM_LOCAL && survivor(a) == survivor(b));
}

static bool pair_locals(Symbol *a, Symbol *b)
{
    a->peer = b;
    return same_type(a->type, b->type) && a->type->is_volatile == b->type->is_volatile;
}

static bool same_text(const Node *a, const Node *b)
{
    if (!a->text || !b->text)
        return a->text == b->text;
    return a->kind == N_STRING ? memcmp(a->text, b->text, (size_t)a->type->length) == 0
                               : equal(a->text, b->text);
}

static bool same_tree(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->kids.count != b->kids.count ||
        (a->type && !same_type(a->type, b->type)) || !same_text(a, b))
        return false;
    if (a->kind == N_DECLARE ? !pair_locals(a->symbol, b->symbol)
        : a->kind == N_SYMBOL
            ? !same_symbol(a->symbol, b->symbol)
            : a->integer != b->integer) /* or the bits of whatever else is there */
        return false;
    for (int i = 0; i < a->kids.count; i++)
        if (!same_tree(KID(a, i), KID(b, i)))
            return false;
    return true;
}

static bool same_definition(Symbol *a, Symbol *b)
{
    bool has_identity = (a->kind == SYM_GLOBAL && a->is_defined && !innermost(a->type)->is_const) ||
                        a->hooks.count + b->hooks.count > 0;

    if (a->kind != b->kind || a->is_defined != b->is_defined || !same_type(a->type, b->type) ||
        innermost(a->type)->is_const != innermost(b->type)->is_const ||
        !a->link_name != !b->link_name ||
        (!a->is_defined && a->link_name && !equal(a->link_name, b->link_name)))
        return false;
    if (has_identity && (a->loc.source != b->loc.source || a->loc.offset != b->loc.offset))
        return false;
    for (int i = 0; i < a->params.count; i++)
        pair_locals(a->params.items[i], b->params.items[i]);
    a->peer = b;
    bool same = same_tree(a->body, b->body);
    a->peer = NULL;
    return same;
}

static bool merge_with_earlier(Symbol *symbol)
{
    for (Symbol *other = symbol->earlier; other && !symbol->merged; other = other->earlier) {
        if (other->merged || !same_definition(symbol, other))
            continue;
        symbol->merged = other;
        other->is_original |= symbol->is_original;
        if (symbol->hooks.count > 0) {
            other->hooks = symbol->hooks;
            other->neighbours = symbol->neighbours;
        }
        EACH(user, symbol->users)
            PUSH(other->users, user);
        return true;
    }
    return false;
}

static void redirect(Node *node, void *unused)
{
    (void)unused;
    if (node->kind == N_SYMBOL)
        node->symbol = survivor(node->symbol);
}

void merge_duplicates(Program *program)
{
    Symbols order = reachable(program->symbols), survivors = {0};

    /* Callees come first, so one round nearly always does it. */
    for (bool changed = true; changed;) {
        changed = false;
        EACH(symbol, order)
            changed |= merge_with_earlier(symbol);
    }
    EACH(symbol, program->symbols) {
        if (symbol->merged)
            continue;
        PUSH(survivors, symbol);
        walk(symbol->body, redirect, NULL);
        EACH(user, symbol->users)
            symbol->users.items[user_at] = survivor(user);
    }
    program->symbols = survivors;
    EACH(loop, program->loops) {
        loop->function = survivor(loop->function);
        loop->identity = loop->identity ? survivor(loop->identity) : NULL;
    }
}
