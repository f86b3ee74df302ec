/*     double norm(int n, const double x[n], double unit[n]);
 *
 * becomes
 *
 *     void norm_element(const double *x, double *unit, double *out, int64_t n)
 *     {
 *         for (int64_t i = 0; i < n; i++)    (only if norm may leave some of it unwritten)
 *             unit[i] = 0;
 *         *out = norm(n, x, unit);
 *     }
 */
#include "loops/element.h"

typedef struct Builder {
    const Loop *loop;
    Symbol *function;
    Nodes lengths;        /* of the dimensions */
    Node *before, *after; /* the blocks around the call */
} Builder;

static const Type *declared_type(const Loop *loop, Operand operand)
{
    const Type *function = loop->function->type;

    return unqualified(operand.param < 0 ? function->base : function->params.items[operand.param]);
}

static const Type *number_type(const Loop *loop, Operand operand)
{
    const Type *declared = declared_type(loop, operand);

    return unqualified(operand.is_pointer ? innermost(declared->base) : declared);
}

/* Any byte but 0 is a true bool. */
static const Type *stored_type(const Loop *loop, Operand operand)
{
    return operand.dtype == UF_BOOL ? integer_type(1, true) : number_type(loop, operand);
}

static Node *zeroing(const Builder *b, Operand operand, Symbol *block)
{
    Loc loc = block->loc;
    Symbol *i = make_local("i", &long_type, loc);
    Node *count = NULL;
    Node *number = make_node(N_INDEX, block->type->base, loc, refer_to(block), refer_to(i));

    EACH(dimension, operand.shape) {
        Node *length = copy_tree(b->lengths.items[dimension]);
        count = count ? make_binary(OP_MULTIPLY, &long_type, count, length) : length;
    }
    return make_counted_loop(i, count, make_assignment(number, make_zero(number->type)));
}

/* Helpers then get the same pointers as from any other caller, and need no copies of their own
 * that know where the block's numbers lie. */
static bool keeps_in_local(const Loop *loop, Operand operand)
{
    return loop->is_thrifty && !loop->schedule.cost.is_light && has_small_blocks(loop) &&
           operand.words == 0;
}

static Node *copying(Node *to, Node *from, int64_t count)
{
    Symbol *i = make_local("i", &long_type, to->loc);
    const Type *type = to->type->base;

    return make_counted_loop(i, make_number(&long_type, count, to->loc),
                             make_assignment(make_node(N_INDEX, type, to->loc, to, refer_to(i)),
                                             make_node(N_INDEX, type, to->loc, from, refer_to(i))));
}

/* Gives a pointer to the local. */
static Node *local_block(Builder *b, Operand operand, Symbol *block)
{
    int64_t count = 1;

    EACH(dimension, operand.shape)
        count *= b->loop->signature->dimensions.items[dimension].fixed;
    Symbol *local = make_local(operand.name, array_of(block->type->base, count), block->loc);
    Node *first = convert(refer_to(local), block->type);
    Node *zeros = operand.needs_zeroing ? make_zero_initialiser(local->type, local->loc) : NULL;

    local->own.bits = USE_READ | USE_WRITE; /* so that it is not taken for a table of zeros */
    PUSH(b->before->kids, make_declaration(local, zeros));
    if (operand.role & UF_READS)
        PUSH(b->before->kids, copying(copy_tree(first), refer_to(block), count));
    if (operand.role & UF_WRITES)
        PUSH(b->after->kids, copying(refer_to(block), copy_tree(first), count));
    return first;
}

/* Returns what the function is given for the operand; for its result, where that goes. An operand
 * that is one number is kept in a variable meanwhile. */
static Node *add_operand(Builder *b, Operand operand, Symbol *block)
{
    const Type *declared = declared_type(b->loop, operand), *type = number_type(b->loop, operand);

    if (operand.shape.count > 0 && keeps_in_local(b->loop, operand))
        return convert(local_block(b, operand, block), declared);
    if (operand.shape.count > 0) {
        if (operand.needs_zeroing)
            PUSH(b->before->kids, zeroing(b, operand, block));
        return convert(refer_to(block), declared);
    }
    Symbol *value = make_local(operand.name, type, block->loc);
    Node *start =
        operand.role & UF_READS ? convert(make_pointee(refer_to(block)), type) : make_zero(type);
    PUSH(b->before->kids, make_declaration(value, start));
    if (operand.role & UF_WRITES)
        PUSH(b->after->kids, make_assignment(make_pointee(refer_to(block)),
                                             convert(refer_to(value), block->type->base)));
    return operand.is_pointer ? convert(make_address(refer_to(value)), declared) : refer_to(value);
}

static void add_lengths(Builder *b)
{
    EACH(dimension, b->loop->signature->dimensions) {
        Symbol *size = new_parameter(b->function, "size", &long_type);
        PUSH(b->lengths, dimension.fixed ? make_number(&long_type, dimension.fixed, size->loc)
                                         : refer_to(size));
    }
}

/* The call, with its result put where it belongs. */
static Node *call_of_solo(Builder *b, Symbol *status)
{
    const Loop *loop = b->loop;
    Symbol *solo = loop->schedule.solo;
    Node *call = make_node(N_CALL, unqualified(solo->type->base), solo->loc, refer_to(solo));
    Node *result = status ? make_pointee(refer_to(status)) : NULL;

    if (solo->scratch)
        PUSH(call->kids, refer_to(new_parameter(b->function, "scratch", solo->scratch->type)));
    int first = call->kids.count;
    for (int i = 0; i < loop->function->type->params.count; i++)
        PUSH(call->kids, NULL);
    EACH(size, loop->sizes)
        KID(call, first + size.param) =
            convert(copy_tree(b->lengths.items[size.dimension]),
                    unqualified(loop->function->type->params.items[size.param]));
    EACH(operand, loop->operands) {
        Node *passed = add_operand(b, operand, b->function->params.items[operand_at]);
        *(operand.param < 0 ? &result : &KID(call, first + operand.param)) = passed;
    }
    return result ? make_assignment(result, call) : call;
}

Symbol *whole_element(const Loop *loop)
{
    Loc loc = loop->function->loc;
    Builder b = {.loop = loop,
                 .function = void_function(format("%s_element", loop->function->name), loc),
                 .before = make_leaf(N_BLOCK, NULL, loc),
                 .after = make_leaf(N_BLOCK, NULL, loc)};
    Symbol *status = NULL;

    EACH(operand, loop->operands)
        new_parameter(b.function, operand.name, pointer_to(stored_type(loop, operand)));
    if (loop->status)
        status = new_parameter(b.function, "status",
                               pointer_to(unqualified(loop->function->type->base)));
    add_lengths(&b);
    Node *call = call_of_solo(&b, status);
    PUSH(b.before->kids, call);
    PUSH(b.before->kids, b.after);
    b.function->body = b.before;
    return b.function;
}
