#include "simd/lane_writer.h"

#include "analysis/vectors.h"
#include "lower/lower.h"
#include "simd/complex_lanes.h"

void emit(Rewriter *r, Node *node)
{
    r->lanes = NULL;
    PUSH(r->block->kids, node);
}

/* What will not vectorise gets a loop to itself, so that its neighbours still can. */
void emit_for_lanes(Rewriter *r, Node *node)
{
    bool alone = obstacle_to_vectors(node, false) != NULL;

    if (alone || !r->lanes) {
        Node *body = make_leaf(N_BLOCK, NULL, node->loc);
        emit(r, make_node(N_EACH_LANE, NULL, node->loc, body));
        r->lanes = body;
    }
    PUSH(r->lanes->kids, node);
    if (alone)
        r->lanes = NULL;
}

Node *emit_into(Rewriter *r, Node *block)
{
    Node *before = r->block;

    r->block = block;
    r->lanes = NULL;
    return before;
}

Symbol *new_lane_array(const char *name, const Type *type, Loc loc)
{
    Symbol *array = make_local(name, type, loc);

    array->is_varying = true;
    return array;
}

Symbol *declare_lanes(Rewriter *r, const char *name, const Type *type, Loc loc)
{
    Symbol *array = new_lane_array(name, type, loc);

    PUSH(r->declarations, make_declaration(array, NULL));
    return array;
}

Node *lane_of(Symbol *array)
{
    return make_node(N_LANE, array->type, array->loc, refer_to(array));
}

Node *any_lane(Symbol *mask)
{
    return make_helper(HELP_ANY, &bool_type, mask->loc, refer_to(mask));
}

Node *zero_of(const Type *type, Loc loc)
{
    return convert(make_number(&int_type, 0, loc), type);
}

static bool can_fail(const Node *node)
{
    if (!node->type || !is_real(node->type) || node->type->size > 8 || node->type->is_volatile)
        return true;
    switch (node->kind) {
    case N_INT:
    case N_FLOAT:
    case N_CHOICE:
        return false;
    case N_SYMBOL:
    case N_LANE:
        return node->type->kind == TY_BOOL; /* which may hold neither 0 nor 1 */
    case N_CAST:
        return node->type->kind == TY_INT && OPERAND(node)->type->kind == TY_FLOAT;
    case N_BUILTIN:
        return !node->library || node->library->flags & LIB_WRITES ||
               node->type->kind != TY_FLOAT || !(node->library->flags & LIB_INLINE);
    case N_UNARY:
    case N_BINARY:
        if (node->type->kind == TY_FLOAT || node->type->is_unsigned) {
            Op total = node->type->kind == TY_FLOAT ? OPS_ARITHMETIC : OPS_RING;
            if (node->op & (total | OPS_SIGN))
                return false;
        }
        return !(node->op & (OPS_TEST | OPS_BITWISE | OP_COMPLEMENT));
    default:
        return true;
    }
}

/* `node`, in a form that any lane may evaluate whatever its values; NULL if there is none. */
static Node *for_any_lane(Node *node)
{
    if (is_binary(node, OPS_RING) && node->type->kind == TY_INT && !node->type->is_unsigned &&
        LEFT(node)->type->kind == TY_INT) {
        const Type *wraps = integer_type(node->type->size, true);
        return for_any_lane(convert(
            make_binary(node->op, wraps, convert(LEFT(node), wraps), convert(RIGHT(node), wraps)),
            node->type));
    }
    if (can_fail(node))
        return NULL;
    Node *copy = NEW(Node);
    *copy = *node;
    if (node->kind == N_LANE)
        return copy;
    copy->kids = (Nodes){0};
    EACH(kid, node->kids) {
        Node *safe = for_any_lane(kid);
        if (!safe)
            return NULL;
        PUSH(copy->kids, safe);
    }
    return copy;
}

/* Bit operations repay their cost in a loop, and on integers no wider than its mask. */
static Helper selector(const Rewriter *r, const Type *type)
{
    for (const Region *region = r->region; region; region = region->outer)
        if (region->exit == N_BREAK && is_integer(type) && type->size <= int_type.size)
            return HELP_SELECT_BITS;
    return HELP_SELECT;
}

/* If idle lanes may evaluate it too, the C compiler sees no branch, and so makes no masked store,
 * which some processors do slowly. */
Node *blend(const Rewriter *r, Node *node, Node *idle)
{
    if (!r->region->mask)
        return node;
    Node *safe = for_any_lane(node), *mask = lane_of(r->region->mask);
    return safe && for_any_lane(idle)
               ? make_helper(selector(r, node->type), node->type, node->loc, mask, safe, idle)
               : make_node(N_CHOICE, node->type, node->loc, mask, node, idle);
}

static bool may_overflow(const Node *node)
{
    return node->type && node->type->kind == TY_INT && !is_binary(node, OPS_DIVISION) &&
           !node->helper && can_fail(node);
}

static bool is_local(const Node *node)
{
    return node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL;
}

bool needs_a_lane(const Rewriter *r, const Node *node)
{
    return r->region->mask && find_node(node, may_overflow) && find_node(node, is_local);
}

Node *even_if_idle(const Rewriter *r, Node *node)
{
    if (!needs_a_lane(r, node))
        return node;
    if (!is_real(node->type)) {
        EACH(kid, node->kids)
            KID(node, kid_at) = even_if_idle(r, kid);
        return node;
    }
    Node *safe = for_any_lane(node);
    return safe ? safe
                : make_node(N_CHOICE, node->type, node->loc, any_lane(r->region->mask), node,
                            zero_of(node->type, node->loc));
}

void emit_guarded(Rewriter *r, Node *node)
{
    emit_for_lanes(r, r->region->mask
                          ? make_node(N_IF, NULL, node->loc, lane_of(r->region->mask), node, NULL)
                          : node);
}

/* Compilers vectorise a blend far better than a conditional store. */
void emit_store(Rewriter *r, Node *target, Node *node, Node *idle)
{
    if (is_real(target->type))
        emit_for_lanes(r, make_assignment(target, blend(r, node, idle ? idle : copy_tree(target))));
    else if (target->type->kind == TY_COMPLEX)
        emit_complex_store(r, target, node, idle != NULL);
    else
        emit_guarded(r, initialise_later(target, node));
}

void emit_start(Rewriter *r, Node *target, Node *node)
{
    Node *safe = r->region->mask && target->type->kind == TY_FLOAT ? for_any_lane(node) : NULL;

    if (safe)
        emit_for_lanes(r, make_assignment(target, safe));
    else
        emit_store(r, target, node, zero_of(target->type, node->loc));
}

Symbol *new_temporary(Rewriter *r, const char *name, Node *node, Node *idle)
{
    Symbol *array = declare_lanes(r, name, unqualified(node->type), node->loc);

    emit_store(r, lane_of(array), node, idle ? idle : zero_of(node->type, node->loc));
    return array;
}

Node *truth_of(Node *node)
{
    return node->op & OPS_TEST
               ? node
               : make_binary(OP_NOT_EQUAL, &int_type, node, zero_of(node->type, node->loc));
}

Symbol *new_mask(Rewriter *r, const char *name, Node *condition, Loc loc)
{
    return new_temporary(r, name, condition ? truth_of(condition) : make_number(&int_type, 1, loc),
                         NULL);
}
