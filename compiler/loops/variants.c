#include "loops/variants.h"

Marked *note_marked(Specialiser *s, Loc loop, Variant kind, const char *obstacle)
{
    Schedule *schedule = &s->loop->schedule;
    MarkedLoops *notes = kind == VARIANT_SIMD ? &schedule->host.marked : &schedule->device.marked;

    EACH(note, *notes)
        if (same_loc(note.loc, loop))
            return &notes->items[note_at];
    PUSH(*notes, {.loc = loop, .obstacle = obstacle});
    return &notes->items[notes->count - 1];
}

static void prepend(Nodes *nodes, int at, Node *node)
{
    PUSH(*nodes, node);
    memmove(nodes->items + at + 1, nodes->items + at,
            (size_t)(nodes->count - 1 - at) * sizeof *nodes->items);
    nodes->items[at] = node;
}

/* The argument for the scratch is a stand-in, until take_from_scratch knows what is left of it. */
void call_variant(Specialiser *s, Node *call, Variant kind, Symbol *own)
{
    Symbol *variant = variant_of(s, callee_of(call), kind);

    CALLEE(call) = make_reference(variant, call->loc);
    if (variant->scratch)
        prepend(&call->kids, 1, make_reference(variant->scratch, call->loc));
    if (variant->original && variant->variant != VARIANT_SOLO)
        prepend(&call->kids, 1, make_reference(own, call->loc));
}

static void call_solo(Node *node, void *s)
{
    if (node->kind == N_CALL && callee_of(node) && !callee_of(node)->original)
        call_variant(s, node, VARIANT_SOLO, NULL);
}

static Symbol *copy_of(const Specialiser *s, Symbol *function, Variant kind)
{
    Symbols added = {0};
    Symbol *scratch = NULL;

    if (kind != VARIANT_SOLO)
        PUSH(added, make_local(kind == VARIANT_SIMD ? "isa" : "team", integer_type(4, true),
                               function->loc));
    if (s->uses_scratch && (kind == VARIANT_TEAM || needs_scratch(function)))
        PUSH(added, scratch = make_local("scratch", pointer_to(&char_type), function->loc));

    Symbol *copy = clone_function(function, function->name, added);
    copy->original = function;
    copy->variant = kind;
    copy->scratch = scratch;
    return copy;
}

/* What serves for a variant that would have nothing to change; NULL if this one has something. */
static Symbol *unchanged(Specialiser *s, Symbol *function, Variant kind)
{
    if (kind == VARIANT_SOLO)
        return s->uses_scratch && needs_scratch(function) ? NULL : function;
    return has_marked_loop(function) ? NULL : variant_of(s, function, VARIANT_SOLO);
}

Symbol *variant_of(Specialiser *s, Symbol *function, Variant kind)
{
    Map *known = &s->variants[kind];
    Symbol *copy = map_at(known, function);

    if (copy || (copy = unchanged(s, function, kind))) {
        map_set(known, function, copy);
        return copy;
    }
    /* It is known before it is rewritten, since that may lead back to it. */
    map_set(known, function, copy = copy_of(s, function, kind));
    if (kind != VARIANT_SOLO && !s->rewrite(s, copy)) {
        map_set(known, function, copy = variant_of(s, function, VARIANT_SOLO));
        return copy;
    }
    walk(copy->body, call_solo, s);
    if (copy->scratch)
        take_from_scratch(copy, copy->scratch);
    return copy;
}
