/* Writing vector code. The lanes are split into a few parts, each of which fills one register. So a
 * variable is an array of registers, and a statement is a short loop, which is unrolled. */
#include "simd/vectoriser.h"

void emit(Vectoriser *v, Node *statement)
{
    v->parts = NULL;
    PUSH(v->block->kids, statement);
}

void emit_for_parts(Vectoriser *v, Node *statement)
{
    if (!v->parts) {
        Node *body = make_leaf(N_BLOCK, NULL, statement->loc);
        emit(v, make_node(N_EACH_PART, NULL, statement->loc, body));
        v->parts = body;
    }
    PUSH(v->parts->kids, statement);
}

void emit_for_lanes(Vectoriser *v, Node *statement)
{
    Node *mask = v->running == ALL_LANES ? NULL : refer_to(v->on);

    emit(v, make_node(N_EACH_LANE, NULL, statement->loc, mask, statement));
}

Node *emit_into(Vectoriser *v, Node *block)
{
    Node *before = v->block;

    v->block = block;
    v->parts = NULL;
    return before;
}

/* Integers are kept unsigned, so that idle lanes may overflow. Narrow ones are kept promoted. */
const Type *register_for(const Type *type)
{
    if (type->kind == TY_BOOL)
        return &mask_type;
    if (type->kind == TY_FLOAT)
        return vector_type(type->size == 4 ? &float_type : &double_type);
    return vector_type(integer_type(type->size < 4 ? 4 : type->size, true));
}

Symbol *make_vectors(const char *name, const Type *type, Loc loc)
{
    Symbol *vectors = make_local(name, type, loc);

    vectors->has_parts = true;
    return vectors;
}

Symbol *declare(Vectoriser *v, Symbol *local)
{
    PUSH(v->declarations, make_declaration(local, NULL));
    return local;
}

Symbol *new_vectors(Vectoriser *v, const char *name, Node *value)
{
    Symbol *vectors = declare(v, make_vectors(name, unqualified(value->type), value->loc));

    set_parts(v, vectors, value);
    return vectors;
}

Node *part_of(Symbol *vectors)
{
    return make_node(N_PART, unqualified(vectors->type), vectors->loc, refer_to(vectors));
}

void set_parts(Vectoriser *v, Symbol *vectors, Node *value)
{
    emit_for_parts(v, make_assignment(part_of(vectors), value));
}

Node *given(const char *name, Loc loc)
{
    Symbol *symbol = make_local(name, &int_type, loc);

    symbol->is_given = true;
    return refer_to(symbol);
}

Node *with_element(Node *call, const Type *element)
{
    call->element = element;
    return call;
}

Node *splat(Node *scalar)
{
    const Type *type = register_for(scalar->type);

    if (type->kind == TY_MASK)
        return make_helper(HELP_VMASK, type, scalar->loc, scalar);
    return vector_op(HELP_VSPLAT, type->base, type, convert(scalar, type->base));
}

Node *constant_mask(bool value)
{
    return splat(make_number(&bool_type, value, NOWHERE));
}

Node *running_mask(const Vectoriser *v)
{
    return v->running == ALL_LANES ? constant_mask(true) : part_of(v->on);
}

Node *any_lane(Symbol *mask)
{
    return make_helper(HELP_VANY, &bool_type, mask->loc, refer_to(mask));
}

Node *combined(Node *left, Op op, Node *right)
{
    return make_binary(op, left->type, left, right);
}

Node *inverted(Node *mask)
{
    if (is_unary(mask, OP_COMPLEMENT))
        return OPERAND(mask);
    return make_unary(OP_COMPLEMENT, mask->type, mask);
}

Node *selected(Node *mask, Node *yes, Node *no)
{
    if (is_unary(mask, OP_COMPLEMENT))
        return selected(OPERAND(mask), no, yes);
    if (yes->type->kind == TY_MASK)
        return make_helper(HELP_VSELECT_MASK, yes->type, yes->loc, mask, yes, no);
    return vector_op(HELP_VSELECT, yes->type->base, yes->type, mask, yes, no);
}

void count_cost(Vectoriser *v, double scalar, double vector, double each_lane)
{
    Tally *tally = &v->form->tally;

    tally->scalar += v->turns * v->share * scalar;
    tally->vector += v->turns * vector;
    tally->each_lane += v->turns * v->share * each_lane;
}
