/* Reads and writes, for find_overreach. */
#include "analysis/follower.h"
#include "analysis/places.h"
#include "analysis/uses.h"

enum {
    MOST_LINKS = 3,  /* the pointers that may lie between an argument and the element */
    MOST_ITEMS = 64, /* of an initialiser that are kept */
};

/* An input that decides which part of the element is used may be meant to stay in range. */
void note_reach(Follower *f, const Node *node, Known address, int64_t bytes)
{
    bool is_unsure = f->now.is_doubtful || (f->now.tested && bytes < f->size);

    if (!is_in_element(address) || bytes <= 0 || f->found.node || !f->now.is_reached ||
        (address.is_traced && is_unsure) ||
        (address.value >= 0 && address.value + bytes <= f->size))
        return;
    f->found.node = node;
    EACH(function, f->chain)
        PUSH(f->found.chain, function->name);
}

/* Variables */

static Known start_of(const Symbol *object)
{
    return (Known){ADDRESS, .object = object};
}

static void fix(Follower *f, const Symbol *variable, Known value)
{
    Known *kept = NEW(Known);

    *kept = value;
    map_set(&f->fixed, variable, kept);
}

/* In a very long run, numbers are no longer worth their time. */
static void remember(Follower *f, Known address, const Type *type, Known value)
{
    bool is_kept = f->steps < MAX_STEPS || !is_real(type);

    f->now.cells = write_cells(f->now.cells, address, type, is_kept ? value : (Known){0});
}

void follow_definition(Follower *f, const Symbol *variable, Known value)
{
    if (never_changes(variable))
        fix(f, variable, value);
    else
        remember(f, start_of(variable), variable->type, value);
}

/* NULL if it may change. */
static const Known *fixed_value(Follower *f, const Symbol *object)
{
    bool is_table = object->kind == SYM_GLOBAL && object->body && object->treatment == AS_IN_C &&
                    !is_mutable(object);

    if (is_table && !map_at(&f->fixed, object))
        fix(f, object,
            count_nodes(object->body) < MAX_STEPS / 10
                ? traced_if(true, follow_value(f, object->body))
                : (Known){0});
    return map_at(&f->fixed, object);
}

Known follow_initialiser(Follower *f, const Node *list)
{
    const Type *type = list->type;
    Known contents = {CONTENTS, .is_traced = true};

    EACH(item, list->kids) {
        Known value = item ? follow_value(f, item) : (Known){0};
        const Field *field = type->kind == TY_RECORD ? &type->record->fields.items[item_at] : NULL;
        if (item_at >= MOST_ITEMS || value.kind == NOTHING || !is_aggregate(type) ||
            (field && field->bits >= 0))
            continue;
        Known address = {ADDRESS, .value = field ? field->offset : item_at * type->base->size};
        contents.cells = write_cells(contents.cells, address, item->type, value);
    }
    return contents;
}

/* Places */

/* An index of whole elements that the caller chooses is taken for 1. */
static Known address_of_item(Follower *f, const Node *place, bool is_used)
{
    Known start = follow_value(f, POINTER(place)), index = follow_value(f, INDEX(place));

    if (is_used && is_in_element(start) && place->type->size >= f->size && index.kind == INPUT &&
        !(index.value & (f->now.compared | f->now.tested)))
        index = traced_if(true, known_number(1));
    return known_step(start, index, place->type->size);
}

Known follow_place(Follower *f, const Node *place, bool is_used)
{
    if (place->kind == N_SYMBOL)
        return start_of(place->symbol);
    if (is_part_of_whole(place))
        return known_step(follow_place(f, WHOLE(place), is_used),
                          known_number(offset_in_whole(place)), 1);
    if (place->kind == N_INDEX)
        return address_of_item(f, place, is_used);
    if (is_unary(place, OP_DEREFERENCE))
        return follow_value(f, POINTER(place));
    Known value = follow_value(f, place);
    if (value.kind == NOTHING)
        return value;
    Symbol *temporary = make_local("", place->type, place->loc);
    map_add(&f->exposed, temporary);
    remember(f, start_of(temporary), place->type, value);
    return start_of(temporary);
}

static bool is_bit_field(const Node *place)
{
    return place->kind == N_MEMBER && place->field->bits >= 0;
}

Known follow_load(Follower *f, const Node *place, Known address)
{
    note_reach(f, place, address, is_bit_field(place) ? 1 : place->type->size);
    if (address.kind != ADDRESS || is_bit_field(place))
        return (Known){0};
    if (!address.object)
        return known_cast(f->contents, place->type);
    const Known *fixed = fixed_value(f, address.object);
    if (!fixed)
        return read_cells(f->now.cells, address, place->type);
    if (place->kind == N_SYMBOL)
        return *fixed;
    Cells cells = write_cells((Cells){0}, start_of(address.object), address.object->type, *fixed);
    return read_cells(cells, address, place->type);
}

void follow_store(Follower *f, const Node *place, Known address, Known value)
{
    note_reach(f, place, address, is_bit_field(place) ? 1 : place->type->size);
    if (address.kind != ADDRESS || is_bit_field(place))
        forget_through(f, address);
    else if (address.object)
        remember(f, address, place->type, value);
}

/* What code that we do not follow may do */

static void expose(Node *node, void *exposed)
{
    if (!takes_address(node))
        return;
    for (node = OPERAND(node); is_part_of_whole(node);)
        node = WHOLE(node);
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        map_add(exposed, node->symbol);
}

void note_exposed(Follower *f, const Symbol *function)
{
    if (map_add(&f->exposed, function))
        walk(function->body, expose, &f->exposed);
}

/* A temporary has no name, and its uses are not known. */
static bool has_escaped(const Symbol *object)
{
    return object->kind == SYM_GLOBAL || object->own.bits & USE_ESCAPE || !*object->name;
}

static void forget(Follower *f, const Map *also)
{
    Cells kept = {0};

    EACH(cell, f->now.cells)
        if (!has_escaped(cell.object) && !map_at(also, cell.object))
            PUSH(kept, cell);
    if (kept.count < f->now.cells.count)
        f->now.cells = kept;
}

void forget_escaped(Follower *f)
{
    forget(f, &(Map){0});
}

void forget_through(Follower *f, Known address)
{
    if (!is_address(address))
        forget(f, &f->exposed);
    else if (address.object)
        f->now.cells =
            write_cells(f->now.cells, (Known){WITHIN, .object = address.object}, NULL, (Known){0});
}

static bool leads_there(const Follower *f, Known value, int links)
{
    EACH(cell, value.cells)
        if (leads_there(f, cell.value, links))
            return true;
    if (!is_address(value) || !value.object || links == 0)
        return is_in_element(value);
    const Known *fixed = map_at(&f->fixed, value.object);
    EACH(cell, f->now.cells)
        if (cell.object == value.object && leads_there(f, cell.value, links - 1))
            return true;
    return fixed && value.object->kind == SYM_LOCAL && leads_there(f, *fixed, links - 1);
}

bool leads_to_element(const Follower *f, Known value)
{
    EACH(cell, f->now.cells)
        if (cell.object->kind == SYM_GLOBAL && leads_there(f, cell.value, MOST_LINKS))
            return true;
    return leads_there(f, value, MOST_LINKS);
}
