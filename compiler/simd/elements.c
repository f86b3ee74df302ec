/* Puts a loop's function in a loop over the elements, and vectorises the two together.
 *
 *     void f_blocks(int64_t count, char *data_x, int64_t step_x, ...)
 *     {
 *         for (int64_t i = 0; i < count; i += UF_WIDTH) {
 *             double y = 0;
 *             f(((double *)(data_x + i * step_x))[lane], &y);
 *             ((double *)(data_y + i * step_y))[lane] = y;
 *         }
 *     }
 */
#include "simd/vectoriser.h"

typedef struct Wrapper {
    Symbol *function;
    Symbol *i;
    Node *loads, *stores; /* the blocks before the call, and after it */
} Wrapper;

static Symbol *add_parameter(Wrapper *w, const char *name, const Type *type)
{
    Symbol *param = make_local(name, type, w->function->loc);

    PUSH(w->function->params, param);
    return param;
}

/* Adds the two parameters of an operand, and returns this lane's element of it. */
static Node *element_of(Wrapper *w, const char *name, const Type *type)
{
    Loc loc = w->function->loc;
    Symbol *data = add_parameter(w, format("data_%s", name), pointer_to(&char_type));
    Symbol *step = add_parameter(w, format("step_%s", name), &long_type);
    Node *block = combined(refer_to(data), OP_ADD,
                           combined(refer_to(w->i), OP_MULTIPLY, refer_to(step)));
    Node *lane = make_helper(HELP_COUNT_LANES, &int_type, loc, make_number(&int_type, 0, loc),
                             make_number(&int_type, 1, loc));

    return make_node(N_INDEX, type, loc, convert(block, pointer_to(type)), lane);
}

/* Returns what the function is given for the operand; for its result, where that goes. */
static Node *add_operand(Wrapper *w, const Symbol *function, Operand operand)
{
    const Type *declared =
        operand.param < 0 ? function->type->base : function->type->params.items[operand.param];
    const Type *type = unqualified(operand.is_pointer ? innermost(declared->base) : declared);
    Node *element = element_of(w, operand.name, type);
    Symbol *value = make_local(operand.name, type, function->loc);
    Node *zero = type->kind == TY_COMPLEX
                     ? make_complex(make_real(type->base, 0, NOWHERE), make_real(type->base, 0, NOWHERE))
                     : make_number(type, 0, NOWHERE);

    PUSH(w->loads->kids, make_declaration(value, operand.role & UF_READS ? element : zero));
    if (operand.role & UF_WRITES)
        PUSH(w->stores->kids, make_assignment(copy_tree(element), refer_to(value)));
    return operand.is_pointer ? convert(make_address(refer_to(value)), declared) : refer_to(value);
}

static Node *call_for_lane(Wrapper *w, const Loop *loop, Symbol *function)
{
    Node *call = make_node(N_CALL, unqualified(function->type->base), function->loc,
                           refer_to(function));
    Node *result = NULL;

    for (int i = 0; i < function->params.count; i++)
        PUSH(call->kids, NULL);
    EACH(operand, loop->operands) {
        Node *given = add_operand(w, loop->function, operand);
        *(operand.param < 0 ? &result : &ARGUMENT(call, operand.param)) = given;
    }
    if (loop->annotation->status)
        result = element_of(w, "status", call->type);
    /* The divisors of a fast path */
    for (int i = loop->function->params.count; i < function->params.count; i++)
        ARGUMENT(call, i) = refer_to(add_parameter(w, "by", function->params.items[i]->type));
    return result ? make_assignment(result, call) : call;
}

Vectorised vectorise_elements(const Loop *loop, Symbol *function, bool remembers)
{
    Loc loc = function->loc;
    Wrapper w = {.function = void_function(format("%s_blocks", function->name), loc),
                 .i = make_local("i", &long_type, loc),
                 .loads = make_leaf(N_BLOCK, NULL, loc),
                 .stores = make_leaf(N_BLOCK, NULL, loc)};
    Symbol *count = add_parameter(&w, "count", &long_type);
    Node *call = call_for_lane(&w, loop, function), *width = given("UF_WIDTH", loc);

    PUSH(w.loads->kids, call);
    PUSH(w.loads->kids, w.stores);
    w.function->body = make_node(
        N_BLOCK, NULL, loc,
        make_node(N_LOOP, NULL, loc, make_declaration(w.i, make_number(&long_type, 0, loc)),
                  make_binary(OP_LESS, &int_type, refer_to(w.i), refer_to(count)),
                  make_update(OP_ADD, refer_to(w.i), convert(width, &long_type)), w.loads));

    Calling calling = {.passings = NEW_ARRAY(Passing, w.function->params.count + 1)};
    for (int k = 0; remembers && k < loop->nin && loop->nin > 1; k++) {
        calling.passings[1 + 2 * k].form.inputs = UINT64_C(1) << k;
        calling.all_inputs |= UINT64_C(1) << k;
    }
    const VectorForm *form = outermost_form(loop->schedule.vector_forms, w.function, calling);
    return (Vectorised){form->function, form->slots, form->tally};
}
