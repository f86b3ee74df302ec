/* The function is called in two places. So the vectoriser makes one form of it for where the lanes
 * share the struct, which then costs what a table does, and one for where each has its own.
 *
 *     if (!spacing_model)
 *         element(model, x, ..., lane);
 *     else
 *         element(model + lane * 40, x, ..., lane);
 */
#include "simd/wholes.h"

typedef struct Caller {
    const Loop *loop;
    Symbol *function;
    Symbol *callee;
    Symbols passed;  /* the parameters that the callee has too */
    Map spacings;    /* the parameter of an input that is structs -> that of its spacing */
    Node *any_moves; /* whether some such input is not shared; NULL if there are none */
    Symbol *lane;
} Caller;

static bool is_whole(const Loop *loop, int k)
{
    return k >= 0 && k < loop->operands.count && loop->operands.items[k].words > 0;
}

static bool has_wholes(const Loop *loop)
{
    for (int k = 0; k < loop->operands.count; k++)
        if (is_whole(loop, k))
            return true;
    return false;
}

static Node *is_apart(Symbol *spacing)
{
    return make_binary(OP_NOT_EQUAL, &int_type, refer_to(spacing), make_zero(&long_type));
}

static void add_space(Caller *c, Space space)
{
    Symbol *origin = new_parameter(c->function, "origin", pointer_to(&char_type));
    Symbol *spacing = new_parameter(c->function, "spacing", &long_type);

    if (!is_whole(c->loop, space.param)) {
        PUSH(c->passed, origin);
        PUSH(c->passed, spacing);
    } else if (space.may_be_shared) {
        map_set(&c->spacings, c->function->params.items[space.param], spacing);
        c->any_moves = c->any_moves
                           ? make_binary(OP_BIT_OR, &int_type, c->any_moves, is_apart(spacing))
                           : is_apart(spacing);
    }
}

/* The sizes come after the operands and the status. A constant makes the lanes' addresses a run. */
static Node *words_in_block(const Caller *c, Operand operand)
{
    Symbol **sizes = c->function->params.items + c->loop->operands.count + (c->loop->status != 0);
    Node *product = NULL;
    int64_t fixed = 1;

    EACH(i, operand.shape) {
        int64_t length = c->loop->signature->dimensions.items[i].fixed;
        fixed *= length ? length : 1;
        if (!length)
            product = product ? make_binary(OP_MULTIPLY, &long_type, product, refer_to(sizes[i]))
                              : refer_to(sizes[i]);
    }
    Node *factor = make_number(&long_type, fixed, c->function->loc);
    return product ? make_binary(OP_MULTIPLY, &long_type, product, factor) : factor;
}

/* With `shares`, it is known that all the lanes share the inputs. */
static Node *argument_for(const Caller *c, int k, bool shares)
{
    Symbol *param = c->passed.items[k], *spacing = map_at(&c->spacings, param);

    if (!c->lane || !is_whole(c->loop, k) || (spacing && shares))
        return refer_to(param);
    Node *words = words_in_block(c, c->loop->operands.items[k]);
    if (spacing && c->spacings.count > 1)
        words = make_binary(OP_MULTIPLY, &long_type, words, convert(is_apart(spacing), &long_type));
    return make_binary(OP_ADD, param->type, refer_to(param),
                       make_binary(OP_MULTIPLY, &long_type, refer_to(c->lane), words));
}

static Node *calling_block(const Caller *c, bool shares)
{
    Nodes arguments = {0};

    for (int k = 0; k < c->passed.count; k++)
        PUSH(arguments, argument_for(c, k, shares));
    Node *call = make_call(c->callee, arguments, c->function->loc);
    call->normal_callee = c->callee;
    return make_node(N_BLOCK, NULL, call->loc, call);
}

Symbol *with_whole_structs(const Loop *loop, const Symbol *element, Spaces spaces, bool has_lanes)
{
    Spaces others = {0};

    EACH(space, spaces)
        if (!is_whole(loop, space.param))
            PUSH(others, space);
    Caller c = {.loop = loop, .callee = with_spacing(element, others, has_lanes)};
    if (!c.callee || !has_wholes(loop))
        return c.callee;

    Loc loc = element->loc;
    c.function = void_function(format("%s_with_structs", element->name), loc);
    c.function->normal = c.function;
    EACH(param, element->params)
        PUSH(c.passed, new_parameter(c.function, param->name, param->type));
    EACH(space, spaces)
        add_space(&c, space);
    if (has_lanes)
        PUSH(c.passed, c.lane = new_parameter(c.function, "lane", &long_type));
    c.function->body = calling_block(&c, false);
    if (c.any_moves)
        c.function->body = make_node(
            N_BLOCK, NULL, loc,
            make_node(N_IF, NULL, loc, c.any_moves, c.function->body, calling_block(&c, true)));
    return c.function;
}
