/* Local arrays of variable length, in scratch memory that the runtime sets aside before the call.
 */
#include "passes/variants.h"

enum { MAX_CALLS = 10000, MAX_FORMULA = 1000 }; /* beyond these we give up measuring */

static const char TAKE[] = "uf_take";

/* The scratch suits any dtype. A record, or a wider number, may want more. */
static int64_t alignment_of(const Symbol *array)
{
    const Type *item = innermost(array->type->base);
    int64_t natural = item->kind == TY_COMPLEX ? item->base->size : item->size & -item->size;
    int64_t wanted = array->align > natural ? array->align : natural;

    return wanted > 8 ? wanted : 0;
}

static Node *taken_from(Symbol *scratch, const Symbol *array, Node *count)
{
    Loc loc = count->loc;
    Node *taken = make_node(N_BUILTIN, pointer_to(&void_type), loc,
                            make_address(make_reference(scratch, loc)), count,
                            make_number(&long_type, array->type->base->size, loc),
                            make_number(&long_type, alignment_of(array), loc));

    return convert(with_text(taken, TAKE), array->type);
}

/* Each array leaves the rest of the scratch in a variable of its own, which ends with its scope. */
static void take_within(Node *node, Symbol *scratch)
{
    Nodes kids = {0};

    if (node->kind == N_CALL && callee_of(node) && callee_of(node)->scratch)
        KID(node, callee_of(node)->variant == VARIANT_SOLO ? 1 : 2) =
            make_reference(scratch, node->loc);
    EACH(kid, node->kids) {
        if (kid)
            take_within(kid, scratch);
        if (kid && node->kind == N_BLOCK && kid->kind == N_DECLARE && KID(kid, 0) &&
            KID(kid, 0)->kind == N_STORAGE) {
            Symbol *rest = make_local("rest", scratch->type, kid->loc);
            PUSH(kids, make_declaration(rest, make_reference(scratch, kid->loc)));
            KID(kid, 0) = taken_from(scratch = rest, kid->symbol, KID(KID(kid, 0), 0));
        }
        PUSH(kids, kid);
    }
    node->kids = kids;
}

void take_from_scratch(Symbol *copy, Symbol *scratch)
{
    take_within(copy->body, scratch);
}

typedef struct Measure {
    Rooms *rooms;
    bool wraps;    /* its formulas follow C's types, where others are checked and signed */
    Symbols chain; /* the calls that led here */
    int calls;
    const Node *unknown;
} Measure;

typedef struct Frame {
    Measure *measure;
    Map formulas; /* of the variables that never change */
} Frame;

static void define(Frame *frame, const Symbol *variable, Node *formula)
{
    if (!(variable->own.bits & (USE_WRITE | USE_ESCAPE)) && count_nodes(formula) <= MAX_FORMULA)
        map_put(&frame->formulas, key_of(variable), formula);
}

static Node *constant(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Node *helper_call(const char *name, Node *left, Node *right)
{
    return with_text(make_node(N_BUILTIN, &long_type, NOWHERE, left, right), name);
}

static Node *converted(const Measure *m, Node *formula, const Type *type)
{
    if (type->kind == TY_BOOL)
        return make_binary("!=", &long_type, formula, constant(0));
    return m->wraps && type->size < 8 ? make_node(N_CAST, unqualified(type), NOWHERE, formula)
                                      : formula;
}

/* `op` on operands of this type. A division by zero gives 0, as it does in the function. */
static Node *operation(const Measure *m, const char *op, const Type *type, Node *left, Node *right)
{
    bool is_unsigned = m->wraps && type->is_unsigned, is_shift = is_one_of(op, "<< >>");

    if (is_one_of(op, "/ %"))
        return converted(
            m,
            helper_call(format("uf_%s_%sint64", *op == '/' ? "div" : "mod", is_unsigned ? "u" : ""),
                        left, right),
            type);
    if (m->wraps && is_shift)
        right = make_binary("&", &long_type, right, constant(63));
    if (m->wraps && is_one_of(op, "+ - * << ^"))
        return converted(m, make_binary(op, &size_type, left, right), type);
    return make_binary(op, is_unsigned ? &size_type : &long_type, left, right);
}

static Node *formula_of(Frame *frame, const Node *value)
{
    const Measure *m = frame->measure;
    Node *kids[3] = {0};

    if (!value || !value->type || !is_integer(value->type) || value->type->size > 8 ||
        value->kids.count > COUNT_OF(kids))
        return NULL;
    EACH(kid, value->kids)
        if (!(kids[kid_at] = formula_of(frame, kid)))
            return NULL;
    switch (value->kind) {
    case N_SYMBOL:
        return copy_tree(map_get(&frame->formulas, key_of(value->symbol)));
    case N_INT:
        return constant(value->integer);
    case N_CAST:
        return converted(m, kids[0], value->type);
    case N_CHOICE:
        return make_node(N_CHOICE, &long_type, NOWHERE, kids[0], kids[1], kids[2]);
    case N_UNARY:
        if (!is_one_of(value->text, "+ - ~ !"))
            return NULL;
        return operation(m,
                         *value->text == '~'   ? "^"
                         : *value->text == '!' ? "=="
                                               : value->text,
                         value->type, constant(*value->text == '~' ? -1 : 0), kids[0]);
    case N_BINARY:
        return equal(value->text, ",")
                   ? kids[1]
                   : operation(m, value->text, KID(value, 0)->type, kids[0], kids[1]);
    case N_BUILTIN:
        if (!starts_with(value->text, "uf_div_") && !starts_with(value->text, "uf_mod_"))
            return NULL;
        return operation(m, starts_with(value->text, "uf_div_") ? "/" : "%", value->type, kids[0],
                         kids[1]);
    default:
        return NULL;
    }
}

static void measure_node(Node *node, void *context);

static void measure_call(Frame *frame, const Node *call)
{
    Measure *m = frame->measure;
    Symbol *callee = callee_of(call);
    Frame inner = {.measure = m};

    if (has_symbol(m->chain, callee) || ++m->calls > MAX_CALLS) {
        m->unknown = call;
        return;
    }
    EACH(param, callee->params)
        define(&inner, param, formula_of(frame, KID(call, param_at + 1)));
    PUSH(m->chain, callee);
    walk(callee->body, measure_node, &inner);
    m->chain.count--;
}

static void measure_node(Node *node, void *context)
{
    Frame *frame = context;

    if (frame->measure->unknown)
        return;
    if (node->kind == N_DECLARE)
        define(frame, node->symbol, formula_of(frame, KID(node, 0)));
    if (node->kind == N_CALL && callee_of(node) && callee_of(node)->scratch)
        measure_call(frame, node);
    if (!is_op(node, N_BUILTIN, TAKE))
        return;
    Node *count = formula_of(frame, KID(node, 1));
    PUSH(*frame->measure->rooms, {count, KID(node, 2)->integer, KID(node, 3)->integer});
    frame->measure->unknown = count ? NULL : node;
}

static const Node *measure_with(const Loop *loop, const Symbol *variant, Measure measure)
{
    Frame frame = {.measure = &measure};

    EACH(size, loop->sizes) {
        Symbol *named = make_local(size.name, &long_type, NOWHERE);
        named->mark = size.dimension;
        define(&frame, loop->function->params.items[size.param], make_reference(named, NOWHERE));
    }
    walk(variant->body, measure_node, &frame);
    return measure.unknown;
}

/* Each length is worked out in both ways: see uf_local_length in support/sizes.h. */
const Node *measure_scratch(const Loop *loop, const Symbol *variant, Rooms *rooms)
{
    Rooms checked = {0}, wrapped = {0};

    if (!variant->scratch)
        return NULL;
    const Node *unknown = measure_with(loop, variant, (Measure){.rooms = &wrapped, .wraps = true});
    if (unknown || (unknown = measure_with(loop, variant, (Measure){.rooms = &checked})))
        return unknown;
    EACH(room, wrapped) {
        if (room.count->kind != N_SYMBOL)
            room.count = helper_call("uf_local_length", room.count, checked.items[room_at].count);
        PUSH(*rooms, room);
    }
    return NULL;
}
