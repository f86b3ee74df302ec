/* Splits a local into variables, if we can see which of its bytes each use means.
 *
 *     struct { double x, y; } p;                double p_x, p_y;
 *     p.x = p.y + 1;                            p_x = p_y + 1;
 *
 *     union { float f; uint32_t u; } v;   =>    float v_f;
 *     v.f = x; return v.u >> 23;                v_f = x; return (the bits of v_f) >> 23;
 *
 * Any other local that is not a plain number or pointer, or whose address is taken, is in memory.
 */
#include "normal/normaliser.h"
#include "tree/effects.h"

/* Some bytes of a local, which become one variable. */
typedef struct Piece {
    int64_t offset;
    const Type *type;
    const char *name;
    Symbol *variable;
} Piece;

typedef struct Object {
    Symbol *local;
    LIST(Piece) pieces;
} Object;

/* Adds to *offset where in a local an object lies, and returns that local. NULL if we cannot tell.
 */
static Symbol *locate(const Node *place, int64_t *offset)
{
    if (place->kind == N_SYMBOL)
        return place->symbol->kind == SYM_LOCAL ? place->symbol : NULL;
    if (place->kind == N_MEMBER) {
        *offset += place->field->offset;
        return place->field->bits < 0 ? locate(WHOLE(place), offset) : NULL;
    }
    if (place->kind == N_INDEX && INDEX(place)->kind == N_INT &&
        INDEX(place)->integer == (int32_t)INDEX(place)->integer)
        *offset += INDEX(place)->integer * place->type->size;
    else if (!is_unary(place, OP_DEREFERENCE))
        return NULL;

    const Node *pointer = POINTER(place);
    while (pointer->kind == N_CAST && is_pointer(OPERAND(pointer)->type))
        pointer = OPERAND(pointer);
    return takes_address(pointer) ? locate(OPERAND(pointer), offset) : NULL;
}

static const char *name_of(const Node *place, const Symbol *local)
{
    return place->kind == N_MEMBER ? format("%s_%s", local->name, place->field->name) : local->name;
}

static bool contains(Piece outer, Piece inner)
{
    return outer.offset <= inner.offset &&
           inner.offset + inner.type->size <= outer.offset + outer.type->size;
}

static bool overlap(Piece a, Piece b)
{
    return a.offset < b.offset + b.type->size && b.offset < a.offset + a.type->size;
}

/* Whether the bits of one type can be made into those of the other. */
static bool can_share(const Type *a, const Type *b)
{
    bool are_numbers = is_real(a) && is_real(b) && a->kind != TY_BOOL && b->kind != TY_BOOL;

    return are_numbers || same_type(a, b);
}

/* A piece that contains others takes their place. */
static void add_piece(Object *object, Piece piece)
{
    int kept = 0;

    EACH(other, object->pieces) {
        bool is_nested = contains(other, piece) || contains(piece, other);
        if (overlap(piece, other) && !(is_nested && can_share(piece.type, other.type)))
            object->local->is_in_memory = true;
        if (contains(other, piece))
            return;
    }
    EACH(other, object->pieces)
        if (!contains(piece, other))
            object->pieces.items[kept++] = other;
    object->pieces.count = kept;
    PUSH(object->pieces, piece);
}

/* The local that `node` reads or writes a number of, and in *piece which. NULL for any other node.
 */
static Symbol *as_piece(const Node *node, Piece *piece)
{
    *piece = (Piece){.type = node->type ? unqualified(node->type) : &void_type};
    Symbol *local = fits_a_variable(piece->type) ? locate(node, &piece->offset) : NULL;

    return local && contains((Piece){.type = local->type}, *piece) ? local : NULL;
}

static void find_pieces(Map *objects, const Node *node, bool is_exposed)
{
    Piece piece;
    Symbol *local = is_exposed ? NULL : as_piece(node, &piece);

    if (local && map_at(objects, local)) {
        piece.name = name_of(node, local);
        add_piece(map_at(objects, local), piece);
    } else if (node->kind == N_SYMBOL && map_at(objects, node->symbol)) {
        node->symbol->is_in_memory = true;
    } else {
        EACH(kid, node->kids)
            if (kid)
                find_pieces(objects, kid, takes_address(node) || node->kind == N_MEMBER);
    }
}

static Node *reinterpreted(Node *value, const Type *type)
{
    if (same_type(value->type, type) || (is_integer(value->type) && is_integer(type)))
        return convert(value, type);
    Node *bits = make_helper(HELP_BITS, type, value->loc, value);
    bits->element = type;
    return bits;
}

/* The unsigned integer that C would work on, for a number of this type. */
static const Type *word_for(const Type *type)
{
    return integer_type(type->size < 4 ? 4 : type->size, true);
}

/* The bits of a number, as a `word` with zeros above them. */
static Node *bits_of(Node *value, const Type *word)
{
    return convert(reinterpreted(value, integer_type(value->type->size, true)), word);
}

static Node *from_bits(Node *word, const Type *type)
{
    return reinterpreted(convert(word, integer_type(type->size, true)), type);
}

/* Our machines have the low bytes first. */
static Node *shifted(Node *word, Op op, Piece outer, Piece inner)
{
    int64_t bits = 8 * (inner.offset - outer.offset);

    return make_binary(op, word->type, word, make_number(&int_type, bits, word->loc));
}

static Node *read_piece(Piece outer, Piece inner, Loc loc)
{
    Node *value = make_reference(outer.variable, loc);

    if (inner.type->size == outer.type->size)
        return reinterpreted(value, inner.type);
    return from_bits(shifted(bits_of(value, word_for(outer.type)), OP_SHIFT_RIGHT, outer, inner),
                     inner.type);
}

/* The value of `outer`, once `inner` has been given `value`. */
static Node *with_piece(Piece outer, Piece inner, Node *value)
{
    if (inner.type->size == outer.type->size)
        return reinterpreted(value, outer.type);

    const Type *word = word_for(outer.type);
    uint64_t own = ((UINT64_C(1) << 8 * inner.type->size) - 1) << 8 * (inner.offset - outer.offset);
    Node *rest = arithmetic(bits_of(make_reference(outer.variable, value->loc), word), OP_BIT_AND,
                            make_number(word, (int64_t)~own, value->loc));
    return from_bits(
        arithmetic(rest, OP_BIT_OR, shifted(bits_of(value, word), OP_SHIFT_LEFT, outer, inner)),
        outer.type);
}

/* The piece that holds `node`, if it is in a local that is split. */
static const Piece *piece_around(const Map *objects, const Node *node, Piece *inner)
{
    const Symbol *local = as_piece(node, inner);
    const Object *object = local && !local->is_in_memory ? map_at(objects, local) : NULL;

    for (int i = 0; object && i < object->pieces.count; i++)
        if (contains(object->pieces.items[i], *inner))
            return &object->pieces.items[i];
    return NULL;
}

static Node *with_variables(const Map *objects, Node *node)
{
    Piece inner;
    const Piece *outer = piece_around(objects, node, &inner);

    if (outer)
        return read_piece(*outer, inner, node->loc);
    outer = node->kind == N_ASSIGN ? piece_around(objects, TARGET(node), &inner) : NULL;
    if (outer)
        return make_assignment(make_reference(outer->variable, node->loc),
                               with_piece(*outer, inner, with_variables(objects, VALUE(node))));
    EACH(kid, node->kids)
        KID(node, kid_at) = kid ? with_variables(objects, kid) : NULL;
    return node;
}

/* A call must stay all of a statement's value, so its result cannot go into a piece of another
 * type. */
static void keep_results_whole(Node *node, void *objects)
{
    Piece inner;
    bool is_call = node->kind == N_ASSIGN && stands_alone(VALUE(node));
    const Piece *outer = is_call ? piece_around(objects, TARGET(node), &inner) : NULL;

    if (outer && !same_type(outer->type, inner.type))
        as_piece(TARGET(node), &inner)->is_in_memory = true;
}

void split_objects(Normaliser *n)
{
    Symbols locals = n->locals;
    Map objects = {0};

    EACH(local, locals) {
        Object *object = NEW(Object);
        object->local = local;
        map_set(&objects, local, object);
    }
    find_pieces(&objects, n->block, false);
    walk(n->block, keep_results_whole, &objects);

    n->locals = (Symbols){0};
    EACH(local, locals) {
        const Object *object = map_at(&objects, local);
        bool is_volatile = innermost(local->type)->is_volatile;
        if (local->is_in_memory)
            PUSH(n->locals, local);
        for (int i = 0; !local->is_in_memory && i < object->pieces.count; i++) {
            Piece *piece = &object->pieces.items[i];
            piece->variable =
                new_local(n, piece->name, qualified(piece->type, false, is_volatile), local->loc);
        }
    }
    with_variables(&objects, n->block);
}
