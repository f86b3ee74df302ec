/* In an array of bools any byte but 0 is true, and images have 255. C expects a 1. So in a gufunc
 * with such an input, `count += row[i]` becomes `count += (bool)((const uint8_t *)row)[i]`. A
 * member of a struct is read in the same way, and a whole struct by a function that tidies the
 * copy. So no variable ever holds another byte. If the function could see the bytes in some other
 * way, it gets a tidy block instead: from the runtime, or for structs from tidy_records.c. */
#include "analysis/places.h"
#include "analysis/uses.h"
#include "lower/lower.h"

/* The bools that come from the callers' arrays. */
typedef struct Untidy {
    Program *program;
    Map records;   /* the structs that they are in */
    bool are_seen; /* the code could see their bytes */
    Map loaders;   /* a struct -> the function that reads one */
} Untidy;

static bool is_bool(const Type *type)
{
    return type->kind == TY_BOOL;
}

bool holds_bool(const Type *type)
{
    return holds(type, is_bool);
}

static void add_records(Map *records, const Type *type)
{
    type = innermost(type);
    if (type->kind == TY_RECORD && holds_bool(type) && map_add(records, type->record))
        EACH(field, type->record->fields)
            add_records(records, field.type);
}

static bool may_be_untidy(const Untidy *u, const Type *type)
{
    return is_bool(type) || (type->kind == TY_RECORD && map_at(&u->records, type->record));
}

/* Whether kid `i` of `node` is read, and may be in a caller's array. */
static bool reads_untidy(const Untidy *u, const Node *node, int i)
{
    const Node *kid = KID(node, i);

    if (!kid || (i == 0 && (is_update(node) || takes_address(node) || node->kind == N_MEMBER)))
        return false;
    bool is_place =
        kid->kind == N_MEMBER ? may_be_untidy(u, WHOLE(kid)->type) : is_behind_pointer(kid);
    return is_place && may_be_untidy(u, kid->type) && !is_within_named_arrays(kid);
}

/* Who could see the bytes */

/* A pointer to such a struct may not be aligned for it. */
static bool is_in_packed_struct(const Node *place)
{
    for (; place->kind == N_MEMBER || is_behind_pointer(place) || is_decay(place);
         place = KID(place, 0))
        if (place->kind == N_MEMBER &&
            (place->field->align || WHOLE(place)->type->record->is_packed))
            return true;
    return false;
}

static bool reinterprets(const Untidy *u, const Node *cast)
{
    const Node *pointer = is_decay(cast) ? cast : OPERAND(cast);
    const Type *from = decayed(OPERAND(cast)->type);

    if (!is_pointer(from) || !is_pointer(cast->type) || !may_be_untidy(u, innermost(from->base)))
        return false;
    if (takes_address(pointer) && is_within_named_arrays(OPERAND(pointer)))
        return false;
    return !same_type(innermost(from->base), innermost(cast->type->base));
}

static void look_for_bytes(Node *node, void *untidy)
{
    Untidy *u = untidy;

    u->are_seen |= node->kind == N_ASSEMBLY || disguises_address(node) ||
                   (node->kind == N_CAST && reinterprets(u, node)) ||
                   (names_function(node) && (!node->symbol->is_defined || node->symbol->is_shared));
    EACH(kid, node->kids)
        u->are_seen |=
            reads_untidy(u, node, kid_at) && !is_bool(kid->type) && is_in_packed_struct(kid);
}

/* The rewrite */

Node *byte_of(Node *place)
{
    const Type *byte = qualified(integer_type(1, true), true, place->type->is_volatile);

    if (place->kind == N_MEMBER)
        return make_pointee(convert(make_address(place), pointer_to(byte)));
    place->type = byte;
    POINTER(place) = convert(POINTER(place), pointer_to(byte));
    return place;
}

static Node *load_record(Untidy *u, Node *place)
{
    Symbol *loader = map_at(&u->loaders, place->type->record);
    Nodes arguments = {0};

    if (!loader) {
        loader = make_tidy_loader(unqualified(place->type), place->loc);
        map_set(&u->loaders, place->type->record, loader);
        PUSH(u->program->symbols, loader);
    }
    PUSH(arguments, convert(make_address(place), loader->params.items[0]->type));
    return make_call(loader, arguments, place->loc);
}

static void read_as_bytes(Untidy *u, Node *node)
{
    EACH(kid, node->kids) {
        if (kid)
            read_as_bytes(u, kid);
        if (reads_untidy(u, node, kid_at))
            KID(node, kid_at) =
                is_bool(kid->type) ? convert(byte_of(kid), &bool_type) : load_record(u, kid);
    }
}

/* What an operand holds, if that has bools which the function reads where they lie; else NULL. */
static const Type *untidy_type(const Loop *loop, Operand operand)
{
    if (!loop->signature || !operand.is_pointer || !(operand.role & UF_READS))
        return NULL;
    if (operand.words == 0)
        return operand.dtype == UF_BOOL ? &bool_type : NULL;
    const Type *record = loop->called->operands.items[operand.whole].record;
    return holds_bool(record) ? record : NULL;
}

static bool sees_bytes(const Loop *loop)
{
    Untidy u = {.are_seen = !loop->function->body};
    Symbols code = reachable_from(loop->function);

    EACH(operand, loop->operands) {
        const Type *type = untidy_type(loop, operand);
        if (type)
            add_records(&u.records, type);
    }
    EACH(symbol, code) {
        u.are_seen |= symbol->is_shared;
        walk(symbol->body, look_for_bytes, &u);
    }
    return u.are_seen;
}

void tidy_bools(Program *program)
{
    Untidy u = {.program = program};
    Symbols readers = {0};
    bool adds_code = false;

    EACH(loop, program->loops) {
        bool reads_bools = false;
        EACH(operand, loop->operands)
            reads_bools |= untidy_type(loop, operand) != NULL;
        bool needs_tidy_blocks = reads_bools && sees_bytes(loop);
        EACH(operand, loop->operands) {
            const Type *type = untidy_type(loop, operand);
            adds_code |= type && !is_bool(type);
            if (type && !needs_tidy_blocks)
                add_records(&u.records, type);
            else if (type && is_bool(type))
                loop->operands.items[operand_at].needs_tidying = true;
            else if (type)
                tidy_records_first(loop, operand, type);
        }
        if (reads_bools && !needs_tidy_blocks)
            PUSH(readers, loop->function);
    }
    Symbols reached = reachable(readers);
    EACH(symbol, reached)
        if (symbol->kind == SYM_FUNCTION)
            read_as_bytes(&u, symbol->body);
    if (adds_code)
        analyse_uses(program);
}
