/* How an element fails. It notes where, and each function on the way back returns at once.
 *
 *     table[i] = x;      =>    { fault = CODE_OF_THIS_PLACE; return 0; }
 *     y = helper(x);     =>    y = ({ double value = helper(x); if (fault) return 0; value; });
 *
 * The code comes out as the loop's status, which every target already knows how to report. */
#include "adapt/adapter.h"

Node *any_value(const Type *type, Loc loc)
{
    Node *zero = make_zero_initialiser(unqualified(type), loc);

    return is_aggregate(type) ? make_node(N_LITERAL, zero->type, loc, zero) : zero;
}

static Node *make_return(const Symbol *function, Loc loc)
{
    const Type *type = function->type->base;

    return make_node(N_RETURN, NULL, loc, type->kind == TY_VOID ? NULL : any_value(type, loc));
}

static int number_of(Program *program, FaultSite site)
{
    EACH(other, program->faults)
        if (other.kind == site.kind && same_loc(other.loc, site.loc) &&
            equal(other.name, site.name))
            return other_at;
    PUSH(program->faults, site);
    return program->faults.count - 1;
}

Node *make_failure(Adapter *a, uf_fault_kind kind, Loc loc, const char *name)
{
    int code = UF_FIRST_FAULT + number_of(a->program, (FaultSite){kind, loc, name});

    map_add(&a->changed, a->function);
    return make_node(
        N_BLOCK, NULL, loc,
        make_assignment(make_reference(a->fault, loc), make_number(&int_type, code, loc)),
        make_return(a->function, loc));
}

Node *with_way_out(Node *call, const Symbol *function, Node *fault)
{
    Loc loc = call->loc;
    const Type *type = unqualified(call->type);
    Node *test = make_node(N_IF, NULL, loc, fault, make_return(function, loc), NULL);

    if (type->kind == TY_VOID)
        return make_node(N_BLOCK_VALUE, type, loc, make_node(N_BLOCK, NULL, loc, call, test));
    Symbol *value = make_local("value", type, loc);
    return make_node(
        N_BLOCK_VALUE, type, loc,
        make_node(N_BLOCK, NULL, loc, make_declaration(value, call), test, refer_to(value)));
}
