/* Expressions in lanes. Calls are taken out and made for all lanes; the rest stays an expression.
 */
#include "analysis/vectors.h"
#include "simd/complex_lanes.h"
#include "simd/lanes.h"

Node *stand_in(const Rewriter *r, const Symbol *local)
{
    return map_at(&r->locals, local);
}

void bind_local(Rewriter *r, const Symbol *local, Node *node)
{
    map_set(&r->locals, local, node);
}

bool is_uniform(const Rewriter *r, const Node *node)
{
    if (node->kind == N_SYMBOL)
        return is_real(node->type) &&
               (node->symbol->kind != SYM_LOCAL ||
                (stand_in(r, node->symbol) && stand_in(r, node->symbol)->kind == N_SYMBOL));
    bool computes = node->kind == N_UNARY || node->kind == N_BINARY || node->kind == N_CAST ||
                    node->kind == N_CHOICE || node->kind == N_INIT || node->kind == N_BUILTIN;
    if (!is_constant(node) && (!computes || has_effects(node) || node->type->kind == TY_POINTER))
        return false;
    EACH(kid, node->kids)
        if (kid && !is_uniform(r, kid))
            return false;
    return true;
}

Node *with_kids(Rewriter *r, const Node *node, Node *(*transform)(Rewriter *, const Node *))
{
    Node *copy = NEW(Node);

    *copy = *node;
    copy->kids = (Nodes){0};
    EACH(kid, node->kids)
        PUSH(copy->kids, kid ? transform(r, kid) : NULL);
    if (copy->kids.count == 0)
        return copy;
    bool dereferences =
        is_unary(copy, OP_DEREFERENCE) ||
        (copy->kind == N_INDEX && INDEX(copy)->kind == N_INT && INDEX(copy)->integer == 0);
    return dereferences && is_unary(POINTER(copy), OP_ADDRESS) ? OPERAND(OPERAND(copy)) : copy;
}

Node *per_lane(Rewriter *r, const Node *node)
{
    if (node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL)
        return copy_tree(stand_in(r, node->symbol));
    if (node->kind != N_DECLARE)
        return in_parts(with_kids(r, node, per_lane));

    Symbol *local = NEW(Symbol);
    *local = *node->symbol;
    bind_local(r, node->symbol, refer_to(local));
    return make_declaration(local, INITIALISER(node) ? per_lane(r, INITIALISER(node)) : NULL);
}

static Node *as_it_is(Rewriter *r, const Node *node)
{
    (void)r;
    return (Node *)node;
}

static Node *call_vector_math(Rewriter *r, const Node *node,
                              Node *(*argument)(Rewriter *, const Node *))
{
    /* libmvec is slow on any lane that is outside the function's domain. */
    double harmless = calls_library(node, "acosh") ? 2 : 0.5;
    Symbol *x = new_temporary(r, "argument", argument(r, ARGUMENT(node, 0)),
                              make_real(node->type, harmless, node->loc));
    Symbol *y = node->kids.count > 1 ? new_temporary(r, "argument", argument(r, ARGUMENT(node, 1)),
                                                     make_real(node->type, harmless, node->loc))
                                     : x;
    Symbol *result = declare_lanes(r, format("%s_of", node->text), node->type, node->loc);
    Node *call = make_node(N_LANE_MATH, &void_type, node->loc, refer_to(r->isa), refer_to(result),
                           refer_to(x), refer_to(y));

    call->integer = node->kids.count;
    emit(r, with_text(call, node->text));
    return lane_of(result);
}

static bool passes_array(const Node *call, const Symbol *array)
{
    EACH(kid, call->kids)
        if (kid && kid->kind == N_SYMBOL && kid->symbol == array)
            return true;
    return false;
}

/* For a pointer to a variable, the callee is given the variable's array. That is done only once in
 * a call, since the callee takes its arrays to be distinct. */
static Node *call_function(Rewriter *r, const Node *node)
{
    Symbol *callee = callee_of(node), *mask = r->region->mask;
    Symbol *result = node->type->kind == TY_VOID
                         ? NULL
                         : declare_lanes(r, format("%s_of", callee->name), node->type, node->loc);
    Node *call = make_node(N_CALL, &void_type, node->loc, NULL, refer_to(r->isa));
    uint64_t by_pointee = 0;

    if (mask)
        PUSH(call->kids, refer_to(mask));
    if (result)
        PUSH(call->kids, refer_to(result));
    EACH(param, callee->params) {
        Node *argument = lane_value(r, ARGUMENT(node, param_at));
        if (param->is_uniform) {
            PUSH(call->kids, argument);
            continue;
        }
        bool is_variable = is_unary(argument, OP_ADDRESS) && OPERAND(argument)->kind == N_LANE &&
                           !OPERAND(argument)->type->is_volatile &&
                           !passes_array(call, ARRAY(OPERAND(argument))->symbol);
        by_pointee |= (uint64_t)is_variable << param_at;
        PUSH(call->kids, is_variable ? ARRAY(OPERAND(argument))
                                     : refer_to(new_temporary(r, param->name, argument, NULL)));
    }
    CALLEE(call) =
        refer_to(lane_function(callee, mask != NULL, by_pointee, r->variants, (Invariants){0}));
    emit(r, call);
    return result ? lane_of(result) : zero_of(&void_type, node->loc);
}

/* `c ? a : b`, `c && a` or `c || b`, as an `if` that sets a variable. */
static Node *branch_for_value(Rewriter *r, const Node *node)
{
    bool is_choice = node->kind == N_CHOICE;
    Node *yes = KID(node, 1),
         *no = is_choice ? ELSE(node) : make_number(&int_type, is_binary(node, OP_OR), node->loc);
    Symbol *chosen = make_local("chosen", node->type, node->loc);

    if (node->type->kind != TY_VOID) {
        chosen->own.bits = USE_WRITE;
        lane_statement(r, make_declaration(chosen, NULL));
        yes = make_assignment(refer_to(chosen), is_choice ? yes : truth_of(yes));
        no = make_assignment(refer_to(chosen), no);
    }
    bool swapped = is_binary(node, OP_OR);
    lane_statement(
        r, make_node(N_IF, NULL, node->loc, KID(node, 0), swapped ? no : yes, swapped ? yes : no));
    return node->type->kind == TY_VOID ? zero_of(&void_type, node->loc)
                                       : per_lane(r, refer_to(chosen));
}

bool gains(const Rewriter *r, const Node *node)
{
    return needs_lanes(node) || holds_invariant(r->invariants, node);
}

/* Takes a prepared division with its kids rewritten, and returns its value. */
static Node *emit_prepared_division(Rewriter *r, Node *division)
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

static Node *computed(Rewriter *r, const Node *node)
{
    if (!gains(r, node) || is_uniform(r, node))
        return per_lane(r, node);
    if (is_complex_product(node))
        return emit_complex_product(r, with_kids(r, node, lane_value));
    if (is_prepared_division(node))
        return emit_prepared_division(r, with_kids(r, node, lane_value));
    if (is_polar(node))
        return call_vector_math(r, polar_in_parts(r, with_kids(r, node, lane_value)), as_it_is);
    if (is_lane_call(node))
        return node->kind == N_CALL ? call_function(r, node)
                                    : call_vector_math(r, node, lane_value);
    if (node->kind == N_CHOICE || is_binary(node, OPS_LOGICAL))
        return branch_for_value(r, node);
    if (!is_binary(node, OP_COMMA))
        return in_parts(with_kids(r, node, lane_value));
    lane_statement(r, LEFT(node));

    /* The next item of an initialiser may change the same variable before this one is read. */
    Node *right = lane_value(r, RIGHT(node));
    if (right->type->kind == TY_VOID || takes_address(right))
        return right;
    return lane_of(new_temporary(r, "value", right, NULL));
}

static Node *recalled(Rewriter *r, const Node *node, int slot)
{
    Loc loc = node->loc;
    Symbol *array = declare_lanes(r, "invariant", unqualified(node->type), loc),
           *mask = r->region->mask;
    Node *recall = make_helper(HELP_RECALL, &bool_type, loc, refer_to(r->memo),
                               make_number(&int_type, slot, loc), refer_to(array));
    Node *remember = make_helper(
        HELP_REMEMBER, &void_type, loc, refer_to(r->memo), make_number(&int_type, slot, loc),
        make_number(&size_type, (int64_t)r->invariants.items[slot].params, loc), refer_to(array),
        mask ? refer_to(mask) : zero_of(&int_type, loc));
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, loc));

    emit_start(r, lane_of(array), computed(r, node));
    emit(r, remember);
    Node *work = emit_into(r, before);
    emit(r, make_node(N_IF, NULL, loc, make_unary(OP_NOT, &int_type, recall), work, NULL));
    return lane_of(array);
}

Node *lane_value(Rewriter *r, const Node *node)
{
    int slot = invariant_number(r->invariants, node);
    return slot >= 0 ? recalled(r, node, slot) : computed(r, node);
}
