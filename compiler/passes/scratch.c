/* Local arrays of variable length, in scratch memory that the runtime sets aside before the call.
 */
#include "passes/variants.h"
#include "tree/formula.h"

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
    Symbols chain; /* the calls that led here */
    int calls;
    const Node *unknown;
} Measure;

typedef struct Frame {
    Measure *measure;
    Map formulas; /* of the variables that never change */
} Frame;

static Node *meaning_of(const Symbol *variable, void *frame)
{
    return copy_tree(map_get(&((Frame *)frame)->formulas, key_of(variable)));
}

static void count_node(Node *node, void *count)
{
    (void)node;
    ++*(int *)count;
}

static void define(Frame *frame, const Symbol *variable, Node *formula)
{
    int nodes = 0;

    walk(formula, count_node, &nodes);
    if (!(variable->own.bits & (USE_WRITE | USE_ESCAPE)) && nodes <= MAX_FORMULA)
        map_put(&frame->formulas, key_of(variable), formula);
}

/* The helper of support/arith.h that a formula must call for `node`, or NULL. A division by zero
 * gives 0, and an unsigned remainder, as in n + -n % 8, is not the signed one. */
static const char *division_helper(const Node *node)
{
    if (node->kind == N_BUILTIN && !node->library)
        return starts_with(node->text, "uf_div_")   ? "uf_div_int64"
               : starts_with(node->text, "uf_mod_") ? node->text
                                                    : NULL;
    return is_op(node, N_BINARY, "%") && node->type->is_unsigned
               ? format("uf_mod_uint%d", 8 * (int)node->type->size)
               : NULL;
}

static Node *formula_of(Frame *frame, const Node *value);

/* Replaces such a division with a variable that stands for it. */
static void name_division(Node *node, void *frame)
{
    const char *helper = division_helper(node);

    if (!helper)
        return;
    Node *left = formula_of(frame, KID(node, 0)), *right = formula_of(frame, KID(node, 1));
    Symbol *result = make_local("result", &long_type, node->loc);

    if (left && right)
        define(frame, result,
               with_text(make_node(N_BUILTIN, &long_type, node->loc, left, right), helper));
    *node = *refer_to(result);
}

static Node *formula_of(Frame *frame, const Node *value)
{
    Node *copy = value && is_integer(value->type) ? copy_tree(value) : NULL;

    walk(copy, name_division, frame);
    return as_formula(copy, meaning_of, frame);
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

const Node *measure_scratch(const Loop *loop, const Symbol *variant, Rooms *rooms)
{
    Measure measure = {.rooms = rooms};
    Frame frame = {.measure = &measure};

    if (!variant->scratch)
        return NULL;
    EACH(size, loop->sizes) {
        Symbol *named = make_local(size.name, &long_type, NOWHERE);
        named->mark = size.dimension;
        define(&frame, loop->function->params.items[size.param], make_reference(named, NOWHERE));
    }
    walk(variant->body, measure_node, &frame);
    return measure.unknown;
}
