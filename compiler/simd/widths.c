/* Chooses how many lanes a register has. With any 64-bit numbers in the code, it has as many as fit
 * of those, and narrower numbers leave half of it idle. Where most of the work is on the narrow
 * ones, they fill a register instead, and each 64-bit value takes two.
 *
 *                                         y[2 * p] = convert(the low half of k[p] * 3);
 *     y[p] = convert(k[p] * 3);     =>    y[2 * p + 1] = convert(the high half of k[p] * 3);
 */
#include "simd/vectoriser.h"
#include "tree/tuning.h"

static bool is_wide(const Node *node)
{
    return node && node->type && node->type->kind == TY_VECTOR && node->type->base->size == 8;
}

static bool is_register(const Node *node)
{
    return node->type && (node->type->kind == TY_VECTOR || node->type->kind == TY_MASK);
}

/* Whether it is an operation that must be done for each half. A whole array is none's operand. */
static bool works_on_wide(const Node *node)
{
    if (node->kind == N_SYMBOL || node->kind == N_INIT)
        return false;
    EACH(kid, node->kids)
        if (node->type && is_wide(kid) && kid->kind != N_SYMBOL)
            return true;
    return is_wide(node);
}

/* What it would gain */

typedef struct Survey {
    double narrow;    /* operations that would be done half as often */
    double crossings; /* values that would have to be split or joined */
    int depth;        /* the most joins within one another, each of which doubles the text */
    bool has_wide;
} Survey;

static const Survey *survey_of(VectorForms *forms, const Symbol *function);

static void survey(VectorForms *forms, Survey *s, const Node *node, double turns, int depth)
{
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;
    bool is_split = works_on_wide(node);

    if (callee && callee->scalar) {
        const Survey *own = survey_of(forms, callee);
        s->narrow += turns * own->narrow;
        s->crossings += turns * own->crossings;
        s->depth = own->depth > s->depth ? own->depth : s->depth;
        s->has_wide |= own->has_wide;
    }
    s->has_wide |= is_wide(node);
    if (is_split && is_register(node) && !is_wide(node)) {
        s->crossings += turns;
        s->depth = ++depth > s->depth ? depth : s->depth;
    }
    bool computes = node->kids.count > 0 && node->kind != N_PART && node->kind != N_ASSIGN &&
                    node->helper != HELP_VSPLAT;
    if (!is_split && computes && is_register(node) && node->type->kind == TY_VECTOR)
        s->narrow +=
            turns *
            (node->helper >= HELP_VDIV && node->helper <= HELP_VMOD_BY ? DIVISION_CYCLES : 1);
    EACH(kid, node->kids) {
        if (!kid)
            continue;
        if (is_split && is_register(kid) && kid->kind != N_SYMBOL && !works_on_wide(kid))
            s->crossings += turns;
        survey(forms, s, kid, node->kind == N_LOOP ? turns * ASSUMED_TRIPS : turns, depth);
    }
}

static const Survey *survey_of(VectorForms *forms, const Symbol *function)
{
    Survey *s = map_at(&forms->surveys, function);

    if (!s) {
        map_set(&forms->surveys, function, s = NEW(Survey));
        survey(forms, s, function->body, 1, 0);
    }
    return s;
}

/* The rewrite */

static Node *in_halves(VectorForms *forms, const Node *node);

static Node *with_no_kids(const Node *node)
{
    Node *copy = NEW(Node);

    *copy = *node;
    copy->kids = (Nodes){0};
    return copy;
}

static bool is_part_number(const Node *node)
{
    return node->kind == N_SYMBOL && node->symbol->is_given && equal(node->symbol->name, "p");
}

static Node *half_of(VectorForms *forms, const Node *node, int half)
{
    Node *which = make_number(&int_type, half, node->loc);

    if (is_part_number(node))
        return combined(
            combined(make_number(&int_type, 2, node->loc), OP_MULTIPLY, copy_tree(node)), OP_ADD,
            which);
    if (!works_on_wide(node) && (!is_register(node) || node->kind == N_SYMBOL))
        return in_halves(forms, node);
    if (!works_on_wide(node)) {
        Helper helper = node->type->kind == TY_MASK ? HELP_VHALF_MASK : HELP_VHALF;
        return vector_op(helper, node->type->base, node->type, in_halves(forms, node), which);
    }
    Node *copy = with_no_kids(node);
    EACH(kid, node->kids)
        PUSH(copy->kids, half_of(forms, kid, half));
    if (node->kind == N_PART)
        copy->integer = 1 + half;
    return copy;
}

static Symbol *mixed_form(VectorForms *forms, Symbol *function);

/* Of anything but a wide value. */
static Node *in_halves(VectorForms *forms, const Node *node)
{
    if (node->kind == N_SYMBOL && node->symbol->scalar)
        return refer_to(mixed_form(forms, node->symbol));
    if (works_on_wide(node)) {
        Helper helper = node->type->kind == TY_MASK ? HELP_VJOINED_MASK : HELP_VJOINED;
        return vector_op(helper, node->type->base, node->type, half_of(forms, node, 0),
                         half_of(forms, node, 1));
    }
    Node *copy = with_no_kids(node);
    EACH(kid, node->kids) {
        if (node->kind != N_BLOCK || !works_on_wide(kid)) {
            PUSH(copy->kids, kid ? in_halves(forms, kid) : NULL);
            continue;
        }
        PUSH(copy->kids, half_of(forms, kid, 0));
        PUSH(copy->kids, half_of(forms, kid, 1));
    }
    return copy;
}

static Symbol *mixed_form(VectorForms *forms, Symbol *function)
{
    Symbol *mixed = map_at(&forms->mixed, function);

    if (mixed || !survey_of(forms, function)->has_wide)
        return mixed ? mixed : function;
    map_set(&forms->mixed, function, mixed = NEW(Symbol));
    *mixed = *function;
    mixed->body = in_halves(forms, function->body);
    return mixed;
}

static int size_of_code(Symbol *function)
{
    Symbols reached = reachable_from(function);
    int nodes = 0;

    EACH(symbol, reached)
        nodes += symbol->scalar ? count_nodes(symbol->body) : 0;
    return nodes;
}

Symbol *with_bits_chosen(VectorForms *forms, Symbol *function, int parts)
{
    function->shape = (Shape){survey_of(forms, function)->has_wide ? 64 : 32, parts};
    return function;
}

Symbol *with_shape_chosen(VectorForms *forms, Symbol *function)
{
    enum { MOST_DEPTH = 3 };
    const Survey *s = survey_of(forms, function);
    int parts = size_of_code(function) > LONG_VECTOR_NODES ? ELEMENT_PARTS / 2 : ELEMENT_PARTS;

    /* For the tests, every second function is rewritten so. */
    bool pays =
        forms->is_forced ? size_of_code(function) % 2 : s->narrow > CROSSING_CYCLES * s->crossings;

    if (!s->has_wide || s->depth > MOST_DEPTH || !pays)
        return with_bits_chosen(forms, function, parts);
    function = mixed_form(forms, function);
    function->shape = (Shape){32, parts / 2};
    return function;
}
