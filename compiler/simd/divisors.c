/* Finds the integer divisions by one of a loop's inputs. Where that is a scalar it is prepared
 * once, and they become multiplications: see support/divisor.h.
 *
 *     int f(int x, int d)          int f_quick(int x, int d, const void *by)
 *     {                       =>   {
 *         return x / d;                return x divided by by[0];
 *     }                            }
 */
#include "simd/simd.h"

/* The function that is being copied. */
typedef struct Preparer {
    const Loop *loop;
    Divisors *divisors;
    Map inputs;   /* its parameters that hold an input of the loop -> that Operand */
    Symbol *by;   /* its parameter for the prepared divisors */
    bool divides; /* by one of them */
} Preparer;

/* The input whose value an expression has, or NULL. */
static Operand *input_in(const Preparer *p, Node *node)
{
    node = without_widening(node);
    return node->kind == N_SYMBOL ? map_at(&p->inputs, node->symbol) : NULL;
}

static void note_input(Preparer *p, const Symbol *local, Operand *input)
{
    if (input && local->type->kind == TY_INT && !local->type->is_volatile && never_changes(local))
        map_set(&p->inputs, local, input);
}

static int number_of(Divisors *divisors, Divisor wanted)
{
    EACH(divisor, *divisors)
        if (divisor.operand == wanted.operand && same_type(divisor.type, wanted.type) &&
            divisor.bits == wanted.bits)
            return divisor_at;
    PUSH(*divisors, wanted);
    return divisors->count - 1;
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
    int number = number_of(p->divisors, (Divisor){(int)(input - p->loop->operands.items),
                                                  node->type, 8 * (int)dividend->type->size});
    Node *call = make_helper(node->helper == HELP_DIV ? HELP_DIV_BY : HELP_MOD_BY,
                             common_type(dividend->type, dividend->type), node->loc, dividend,
                             refer_to(p->by), make_number(&int_type, number, node->loc));

    *node = *convert(call, node->type);
    p->divides = true;
}

static Symbol *fast_path_of(Preparer *p, const Symbol *function);

static void rewrite_call(Preparer *p, Node *call)
{
    const Symbol *callee = callee_of(call);
    Preparer inner = {.loop = p->loop, .divisors = p->divisors};

    EACH(param, callee->params)
        if (param_at + 1 < call->kids.count)
            note_input(&inner, param, input_in(p, ARGUMENT(call, param_at)));
    Symbol *copy = inner.inputs.count > 0 ? fast_path_of(&inner, callee) : NULL;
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
static Symbol *fast_path_of(Preparer *p, const Symbol *function)
{
    Symbol *copy = clone_function(function, format("%s_quick", function->name), (Symbols){0});

    p->by = make_local("by", pointer_to(qualified(&void_type, true, false)), function->loc);
    PUSH(copy->params, p->by);
    walk(copy->body, visit, p);
    return p->divides ? copy : NULL;
}

Symbol *with_prepared_divisors(const Loop *loop, Divisors *divisors)
{
    Preparer p = {.loop = loop, .divisors = divisors};

    for (int k = 0; k < loop->nin; k++)
        note_input(&p, loop->function->params.items[loop->operands.items[k].param],
                   &loop->operands.items[k]);
    return p.inputs.count > 0 ? fast_path_of(&p, loop->function) : NULL;
}
