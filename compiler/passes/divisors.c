/* Finds the integer divisions by one of a loop's inputs. Where that is a scalar it is prepared
 * once, and they become multiplications. */
#include "passes/divisors.h"

#include "passes/lanes.h"
#include "passes/shortcut.h"

static const Type unchanging = {.kind = TY_VOID, .size = 1, .is_const = true};
const Type divisors_type = {.kind = TY_POINTER, .size = 8, .base = &unchanging};

/* The function that is being copied. */
typedef struct Preparer {
    Loop *loop;
    Map inputs;   /* its parameters that hold an input of the loop -> that Operand */
    Symbol *by;   /* its parameter for the prepared divisors */
    bool divides; /* by one of them */
} Preparer;

/* The input whose value an expression has, or NULL. */
static Operand *input_in(const Preparer *p, Node *node)
{
    node = without_widening(node);
    return node->kind == N_SYMBOL ? map_get(&p->inputs, key_of(node->symbol)) : NULL;
}

static void note_input(Preparer *p, const Symbol *local, Operand *input)
{
    if (input && local->type->kind == TY_INT && !local->type->is_volatile &&
        !(local->own.bits & (USE_WRITE | USE_ESCAPE)))
        map_put(&p->inputs, key_of(local), input);
}

static int number_of(Loop *loop, Divisor wanted)
{
    EACH(divisor, loop->divisors)
        if (divisor.operand == wanted.operand && same_type(divisor.type, wanted.type) &&
            divisor.bits == wanted.bits)
            return divisor_at;
    PUSH(loop->divisors, wanted);
    return loop->divisors.count - 1;
}

/* A dividend that C has promoted goes back to its own type, of which more fit a vector. */
static void rewrite_division(Preparer *p, Node *node)
{
    Node *dividend = without_widening(ARGUMENT(node, 0)), *divisor = ARGUMENT(node, 1);
    Operand *input = input_in(p, divisor->kind == N_CAST ? OPERAND(divisor) : divisor);

    if (!input)
        return;
    if (dividend->type->size >= int_type.size)
        dividend = ARGUMENT(node, 0);
    int number = number_of(p->loop, (Divisor){(int)(input - p->loop->operands.items), node->type,
                                              8 * (int)dividend->type->size});
    Node *call = make_helper(node->helper == HELP_DIV ? HELP_DIV_BY : HELP_MOD_BY,
                             common_type(dividend->type, dividend->type), node->loc, dividend,
                             refer_to(p->by), make_number(&int_type, number, node->loc));

    *node = *convert(call, node->type);
    p->divides = true;
}

static Symbol *shortcut_of(Preparer *p, const Symbol *function);

static void rewrite_call(Preparer *p, Node *call)
{
    const Symbol *callee = callee_of(call);
    Preparer inner = {.loop = p->loop};

    EACH(param, callee->params)
        if (param_at + 1 < call->kids.count)
            note_input(&inner, param, input_in(p, ARGUMENT(call, param_at)));
    Symbol *copy = inner.inputs.count > 0 ? shortcut_of(&inner, callee) : NULL;
    if (!copy)
        return;
    CALLEE(call) = refer_to(copy);
    PUSH(call->kids, refer_to(p->by));
    p->divides = true;
}

static void visit(Node *node, void *preparer)
{
    Preparer *p = preparer;
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (is_integer_division(node) && !is_int128(node->type))
        rewrite_division(p, node);
    else if (callee && callee->body && !callee->type->is_variadic)
        rewrite_call(p, node);
}

/* NULL if it divides by none of the inputs. */
static Symbol *shortcut_of(Preparer *p, const Symbol *function)
{
    Symbol *copy = copy_for_shortcut(function);

    p->by = make_local("by", &divisors_type, function->loc);
    PUSH(copy->params, p->by);
    walk(copy->body, visit, p);
    return p->divides ? copy : NULL;
}

void prepare_divisors(Loop *loop)
{
    Preparer p = {.loop = loop};

    for (int k = 0; k < loop->nin; k++)
        note_input(&p, loop->function->params.items[loop->operands.items[k].param],
                   &loop->operands.items[k]);
    Symbol *shortcut = p.inputs.count > 0 ? shortcut_of(&p, loop->function) : NULL;
    if (shortcut)
        loop->shortcut = rewrite_for_lanes(shortcut, (SteadyParts){0});
}

bool is_prepared_division(const Node *node)
{
    return node->helper == HELP_DIV_BY || node->helper == HELP_MOD_BY;
}

Node *emit_prepared_division(Rewriter *r, Node *division)
{
    Node *by = ARGUMENT(division, 1), *number = ARGUMENT(division, 2);
    Symbol *dividend = new_temporary(r, "dividend", ARGUMENT(division, 0), NULL);
    Symbol *sizes =
        declare_lanes(r, "quotient", integer_type(dividend->type->size, true), division->loc);

    emit(r, make_helper(HELP_DIVIDE_LANES, &void_type, division->loc, refer_to(r->isa),
                        refer_to(sizes), refer_to(dividend), by, number));
    return make_helper(division->helper == HELP_DIV_BY ? HELP_DIV_OF : HELP_MOD_OF, division->type,
                       division->loc, lane_of(dividend), lane_of(sizes), copy_tree(by),
                       copy_tree(number));
}
