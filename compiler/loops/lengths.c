/* Makes formulas of the sizes for the lengths of a gufunc's local arrays, so that the runtime can
 * set their memory aside before the call. */
#include "loops/variants.h"

enum { MAX_CALLS = 10000, MAX_FORMULA = 1000 }; /* beyond these we give up measuring */

/* Each value is worked out in two ways: see uf_local_length in support/sizes.h. Both are NULL for
 * one that does not follow from the sizes. */
typedef struct Formula {
    Node *in_c;    /* in C's own types, which wrap around */
    Node *checked; /* signed, and checked for overflow */
} Formula;

typedef struct Measure {
    ScratchArrays arrays;
    Symbols chain; /* the calls that led here */
    int calls;
    const Node *unknown;
} Measure;

typedef struct Frame {
    Measure *measure;
    Map formulas; /* of the variables that never change */
} Frame;

static void define(Frame *frame, const Symbol *variable, Formula formula)
{
    if (!never_changes(variable) || count_nodes(formula.in_c) > MAX_FORMULA)
        return;
    Formula *kept = NEW(Formula);
    *kept = formula;
    map_set(&frame->formulas, variable, kept);
}

static Node *constant(int64_t value)
{
    return make_number(&long_type, value, NOWHERE);
}

static Formula fixed(int64_t value)
{
    return (Formula){constant(value), constant(value)};
}

static Node *helper_call(Helper helper, Node *left, Node *right)
{
    return make_helper(helper, &long_type, NOWHERE, left, right);
}

static Node *choice(Node *condition, Node *yes, Node *no)
{
    return make_node(N_CHOICE, &long_type, NOWHERE, condition, yes, no);
}

static Node *cut_to(Node *formula, const Type *type)
{
    return type->size < 8 ? make_node(N_CAST, unqualified(type), NOWHERE, formula) : formula;
}

/* The result of a step that can bring a huge number back into range, as a hash's last step does. */
static Formula reduced(Node *in_c, Node *checked)
{
    return (Formula){in_c, helper_call(HELP_REDUCED, in_c, checked)};
}

static Formula converted(Formula value, const Type *from, const Type *to)
{
    if (to->kind == TY_BOOL)
        return (Formula){make_binary(OP_NOT_EQUAL, &long_type, value.in_c, constant(0)),
                         make_binary(OP_NOT_EQUAL, &long_type, value.checked, constant(0))};
    if (to->size < from->size)
        return reduced(cut_to(value.in_c, to), value.checked);
    return (Formula){cut_to(value.in_c, to), value.checked};
}

/* A division by zero gives 0, as it does in the function. */
static Node *division(Op op, bool is_unsigned, Node *left, Node *right)
{
    return make_helper(op == OP_DIVIDE ? HELP_DIV : HELP_MOD, is_unsigned ? &size_type : &long_type,
                       NOWHERE, left, right);
}

static Node *in_c_types(Op op, const Type *type, Node *left, Node *right)
{
    if (op & OPS_DIVISION)
        return cut_to(division(op, type->is_unsigned, left, right), type);
    if (op & OPS_SHIFT)
        right = make_binary(OP_BIT_AND, &long_type, right, constant(63));
    if (op & (OPS_RING | OP_SHIFT_LEFT | OP_BIT_XOR))
        return cut_to(make_binary(op, &size_type, left, right), type);
    return make_binary(op, type->is_unsigned ? &size_type : &long_type, left, right);
}

static bool is_huge(const Node *formula)
{
    return formula->kind == N_INT && formula->integer != (int32_t)formula->integer;
}

/* `op` on operands of this type. */
static Formula operation(Op op, const Type *type, Formula left, Formula right)
{
    Node *in_c = in_c_types(op, type, left.in_c, right.in_c);
    Node *checked = op & OPS_DIVISION ? division(op, false, left.checked, right.checked)
                                      : make_binary(op, &long_type, left.checked, right.checked);

    /* A 64-bit sum or product that overflows is too large, unless a huge constant says it is meant.
     */
    bool may_be_meant = type->size < 8 || !(op & (OPS_RING | OP_SHIFT_LEFT)) ||
                        is_huge(left.in_c) || is_huge(right.in_c);
    if (type->is_unsigned && may_be_meant)
        return reduced(in_c, checked);
    return (Formula){in_c, checked};
}

static Formula unary(const Node *node, Formula operand)
{
    switch (node->op) {
    case OP_COMPLEMENT:
        return operation(OP_BIT_XOR, node->type, fixed(-1), operand);
    case OP_NOT:
        return operation(OP_EQUAL, OPERAND(node)->type, fixed(0), operand);
    case OP_PLUS:
        return operation(OP_ADD, node->type, fixed(0), operand);
    case OP_NEGATE:
        return operation(OP_SUBTRACT, node->type, fixed(0), operand);
    default:
        return (Formula){0};
    }
}

static Formula formula_of(Frame *frame, const Node *value)
{
    Formula kids[3] = {0};
    const Formula *known;

    if (!value || !value->type || !is_integer(value->type) || value->type->size > 8 ||
        value->kids.count > COUNT_OF(kids))
        return (Formula){0};
    EACH(kid, value->kids)
        if (!(kids[kid_at] = formula_of(frame, kid)).in_c)
            return (Formula){0};
    switch (value->kind) {
    case N_SYMBOL:
        known = map_at(&frame->formulas, value->symbol);
        return known ? *known : (Formula){0};
    case N_INT:
        return fixed(value->integer);
    case N_CAST:
        return converted(kids[0], OPERAND(value)->type, value->type);
    case N_CHOICE:
        return (Formula){choice(kids[0].in_c, kids[1].in_c, kids[2].in_c),
                         choice(kids[0].checked, kids[1].checked, kids[2].checked)};
    case N_UNARY:
        return unary(value, kids[0]);
    case N_BINARY:
        return value->op == OP_COMMA ? kids[1]
                                     : operation(value->op, LEFT(value)->type, kids[0], kids[1]);
    default:
        if (value->helper == HELP_SHORT_LENGTH)
            return (Formula){kids[0].in_c,
                             helper_call(HELP_ONLY_SHORT, kids[0].in_c, kids[0].checked)};
        if (!is_integer_division(value))
            return (Formula){0};
        return operation(value->helper == HELP_DIV ? OP_DIVIDE : OP_REMAINDER, value->type, kids[0],
                         kids[1]);
    }
}

/* From here on, `is_reached` is a formula that holds where control is sure to get to the node. It
 * is NULL where we cannot tell. */

static Node *and_if(Frame *frame, Node *is_reached, const Node *condition, bool outcome)
{
    Node *test = is_reached && count_nodes(is_reached) < MAX_FORMULA
                     ? formula_of(frame, condition).in_c
                     : NULL;

    return test ? make_binary(
                      OP_AND, &long_type, is_reached,
                      make_binary(outcome ? OP_NOT_EQUAL : OP_EQUAL, &long_type, test, constant(0)))
                : NULL;
}

/* The same for the statement after `node`. */
static Node *reached_after(Frame *frame, const Node *node, Node *is_reached)
{
    if (!may_leave(node))
        return is_reached;
    if (node->kind != N_IF || may_leave(THEN(node)) == may_leave(ELSE(node)))
        return NULL;
    return and_if(frame, is_reached, CONDITION(node), !may_leave(THEN(node)));
}

/* The same for kid `i` of anything but a block. */
static Node *reached_within(Frame *frame, const Node *node, int i, Node *is_reached)
{
    if (i == 0)
        return is_reached;
    if (node->kind == N_IF || node->kind == N_CHOICE)
        return and_if(frame, is_reached, CONDITION(node), i == 1);
    if (is_binary(node, OPS_LOGICAL))
        return and_if(frame, is_reached, LEFT(node), node->op == OP_AND);
    return node->type ? is_reached : NULL;
}

static void measure_node(Frame *frame, const Node *node, Node *is_reached);

static void measure_call(Frame *frame, const Node *call, Node *is_reached)
{
    Measure *m = frame->measure;
    Symbol *callee = callee_of(call);
    Frame inner = {.measure = m};

    if (has_symbol(m->chain, callee) || ++m->calls > MAX_CALLS) {
        m->unknown = call;
        return;
    }
    EACH(param, callee->params)
        define(&inner, param, formula_of(frame, ARGUMENT(call, param_at)));
    PUSH(m->chain, callee);
    measure_node(&inner, callee->body, is_reached);
    m->chain.count--;
}

static void add_array(Frame *frame, const Node *taking, Node *is_reached)
{
    Formula length = formula_of(frame, ARGUMENT(taking, 1));
    Node *count = length.in_c;

    if (!count) {
        frame->measure->unknown = taking;
        return;
    }
    if (count->kind != N_SYMBOL) {
        Node *sure = helper_call(HELP_REACHED_LENGTH, length.in_c, length.checked);
        count = helper_call(HELP_LOCAL_LENGTH, length.in_c, length.checked);
        if (is_reached)
            count = is_reached->kind == N_INT ? sure : choice(is_reached, sure, count);
    }
    PUSH(frame->measure->arrays,
         {count, ARGUMENT(taking, 2)->integer, ARGUMENT(taking, 3)->integer});
}

static void measure_node(Frame *frame, const Node *node, Node *is_reached)
{
    if (!node || frame->measure->unknown)
        return;
    if (node->kind == N_DECLARE)
        define(frame, node->symbol, formula_of(frame, INITIALISER(node)));
    if (node->kind == N_CALL && callee_of(node) && callee_of(node)->scratch)
        measure_call(frame, node, is_reached);
    if (node->helper == HELP_TAKE)
        add_array(frame, node, is_reached);
    EACH(kid, node->kids) {
        if (node->kind != N_BLOCK) {
            measure_node(frame, kid, reached_within(frame, node, kid_at, is_reached));
            continue;
        }
        measure_node(frame, kid, is_reached);
        is_reached = reached_after(frame, kid, is_reached);
    }
}

const Node *measure_scratch(const Loop *loop, const Symbol *variant, ScratchArrays *arrays)
{
    Measure measure = {0};
    Frame frame = {.measure = &measure};

    if (!variant->scratch)
        return NULL;
    EACH(size, loop->sizes) {
        Symbol *named = make_local(size.name, &long_type, NOWHERE);
        named->dimension = size.dimension;
        define(&frame, loop->function->params.items[size.param],
               (Formula){refer_to(named), refer_to(named)});
    }
    measure_node(&frame, variant->body, constant(1));
    if (!measure.unknown)
        *arrays = measure.arrays;
    return measure.unknown;
}
