#include "simd/complex_lanes.h"

#include "analysis/variables.h"

void use_plain_formula(Node *product)
{
    product->helper = product->helper == HELP_CMUL ? HELP_CPRODUCT : HELP_CQUOTIENT;
}

bool can_split(const Symbol *local, const Node *scope)
{
    return local->type->kind == TY_COMPLEX && !local->type->is_volatile &&
           !has_symbol(exposed_in(scope), local);
}

Node *declare_parts(Rewriter *r, const char *name, const Type *type, Loc loc)
{
    Symbol *re = declare_lanes(r, format("%s_re", name), type->base, loc);
    return make_complex(lane_of(re),
                        lane_of(declare_lanes(r, format("%s_im", name), type->base, loc)));
}

static bool is_work(const Node *node)
{
    return node->kind == N_BUILTIN && !(node->library && node->library->flags & LIB_INLINE);
}

/* Whether it may be evaluated once for each part. */
static bool is_repeatable(const Node *node)
{
    return !has_effects(node) && !find_node(node, is_work);
}

/* A real number stands for itself. */
static Node *part(const Node *number, int k)
{
    if (number->kind == N_COMPLEX || number->type->kind != TY_COMPLEX)
        return copy_tree(number->kind == N_COMPLEX ? KID(number, k) : number);
    return complex_member(copy_tree(number), k);
}

/* Part k of a helper's result, or NULL if there is no simple formula. */
static Node *formula(const Node *call, int k)
{
    const Type *type = call->type->base;
    bool adds_real = call->helper == HELP_CADD_REAL || call->helper == HELP_CSUB_REAL;
    bool is_imaginary = k == 1;

    if (is_complex_conversion(call) || (is_imaginary ? adds_real : is_conjugate(call)))
        return convert(part(ARGUMENT(call, 0), k), type);
    if (call->helper == HELP_CNEG || is_conjugate(call))
        return make_unary(OP_NEGATE, type, part(ARGUMENT(call, 0), k));
    if (complex_op(call) && !is_complex_product(call))
        return make_binary(complex_op(call), type, part(ARGUMENT(call, 0), k),
                           part(ARGUMENT(call, 1), k));
    if (call->helper != HELP_CPRODUCT)
        return NULL;
    return make_binary(
        is_imaginary ? OP_ADD : OP_SUBTRACT, type,
        make_binary(OP_MULTIPLY, type, part(ARGUMENT(call, 0), 0), part(ARGUMENT(call, 1), k)),
        make_binary(OP_MULTIPLY, type, part(ARGUMENT(call, 0), 1), part(ARGUMENT(call, 1), !k)));
}

/* A block that declares a variable with the value of `node`, and stores its parts. */
static Node *assign_parts(const Node *target, Node *node)
{
    Symbol *z = make_local("z", unqualified(target->type), node->loc);

    return make_node(N_BLOCK, NULL, node->loc, make_declaration(z, node),
                     make_assignment(part(target, 0), part(refer_to(z), 0)),
                     make_assignment(part(target, 1), part(refer_to(z), 1)));
}

Node *in_parts(Node *node)
{
    if (node->kind == N_ASSIGN && TARGET(node)->kind == N_COMPLEX) {
        Node *block = assign_parts(TARGET(node), VALUE(node));
        PUSH(block->kids, refer_to(KID(block, 0)->symbol));
        return make_node(N_BLOCK_VALUE, node->type, node->loc, block);
    }
    if (node->kind != N_MEMBER && node->kind != N_BUILTIN)
        return node;
    EACH(kid, node->kids)
        if (!is_repeatable(kid))
            return node;
    if (node->kind == N_MEMBER)
        return WHOLE(node)->kind == N_COMPLEX ? part(WHOLE(node), equal(node->field->name, "im"))
                                              : node;
    if (calls_library(node, "creal cimag"))
        return part(ARGUMENT(node, 0), calls_library(node, "cimag"));
    Node *re = node->type->kind == TY_COMPLEX ? formula(node, 0) : NULL;
    return re ? make_complex(re, formula(node, 1)) : node;
}

/* Both new parts are computed before either is stored. */
static Node *blend_parts(const Rewriter *r, const Node *target, const Node *node)
{
    Node *block = make_leaf(N_BLOCK, NULL, node->loc);

    for (int k = 0; k < 2; k++) {
        Symbol *local = make_local(k ? "im" : "re", target->type->base, node->loc);
        PUSH(block->kids, make_declaration(local, blend(r, part(node, k), part(target, k))));
    }
    for (int k = 0; k < 2; k++)
        PUSH(block->kids, make_assignment(part(target, k), refer_to(KID(block, k)->symbol)));
    return block;
}

static bool has_fixed_address(const Node *object);

/* Whether a part of an address keeps its value when a number is stored: it is made of constants,
 * and of variables that hold integers or pointers. */
static bool is_fixed(const Node *value)
{
    if (takes_address(value))
        return has_fixed_address(OPERAND(value));
    if (!is_integer(value->type) && !is_pointer(value->type))
        return false;
    if (value->kind == N_INT || value->kind == N_SYMBOL || value->kind == N_LANE)
        return true;
    EACH(kid, value->kids)
        if (kid->type && !is_fixed(kid))
            return false;
    return value->kind == N_CAST || value->kind == N_BINARY || value->kind == N_CHOICE ||
           is_integer_division(value) || is_unary(value, ~OP_DEREFERENCE);
}

/* Whether storing the first part of a number in `object` cannot move the second. */
static bool has_fixed_address(const Node *object)
{
    if (object->kind == N_MEMBER)
        return has_fixed_address(WHOLE(object));
    if (object->kind == N_INDEX)
        return is_fixed(POINTER(object)) && is_fixed(INDEX(object));
    if (is_unary(object, OP_DEREFERENCE))
        return is_fixed(OPERAND(object));
    return object->kind == N_SYMBOL || object->kind == N_LANE || object->kind == N_COMPLEX;
}

void emit_complex_store(Rewriter *r, Node *target, Node *node, bool is_first)
{
    bool any_lane_may_store =
        !r->region->mask || target->kind == N_COMPLEX || target->kind == N_LANE;

    if (!is_repeatable(target) || !has_fixed_address(target)) {
        emit_guarded(r, make_assignment(target, node));
    } else if (!is_repeatable(node) || !any_lane_may_store) {
        for (int k = 0; k < 2 && is_first && r->region->mask; k++)
            emit_for_lanes(
                r, make_assignment(part(target, k), zero_of(target->type->base, node->loc)));
        emit_guarded(r, assign_parts(target, node));
    } else if (is_first) {
        emit_start(r, part(target, 0), part(node, 0));
        emit_start(r, part(target, 1), part(node, 1));
    } else {
        emit_for_lanes(r, blend_parts(r, target, node));
    }
}

static Node *repeatable(Rewriter *r, Node *number)
{
    if (is_repeatable(number))
        return number;
    Node *parts = declare_parts(r, "operand", number->type, number->loc);
    emit_complex_store(r, parts, number, true);
    return parts;
}

static Node *is_nan(const Node *number)
{
    return make_binary(OP_NOT_EQUAL, &int_type, part(number, 0), part(number, 0));
}

/* The plain formula on all lanes, and C's rules on those few where it gives a NaN. */
Node *emit_complex_product(Rewriter *r, Node *product)
{
    Loc loc = product->loc;
    Node *result = declare_parts(r, "product", product->type, loc);
    Symbol *nans = make_local("nans", integer_type(product->type->base->size, false), loc);

    EACH(kid, product->kids)
        KID(product, kid_at) = repeatable(r, kid);
    Node *plain = copy_tree(product);
    use_plain_formula(plain);
    emit(r, make_declaration(nans, zero_of(nans->type, loc)));
    emit_complex_store(r, result, in_parts(plain), true);
    Node *found = make_unary(OP_NEGATE, nans->type, convert(is_nan(result), nans->type));
    emit_for_lanes(r, make_update(OP_BIT_OR, refer_to(nans), found));

    product->helper = product->helper == HELP_CMUL ? HELP_CMUL_RARELY : HELP_CDIV_RARELY;
    Node *before = emit_into(r, make_leaf(N_BLOCK, NULL, loc));
    emit_guarded(r,
                 make_node(N_IF, NULL, loc, is_nan(result), assign_parts(result, product), NULL));
    Node *again = emit_into(r, before);
    emit(r, make_node(N_IF, NULL, loc, refer_to(nans), again, NULL));
    return result;
}

Node *polar_in_parts(Rewriter *r, const Node *call)
{
    bool is_angle = calls_library(call, "carg");
    const char *name = format("%s%s", is_angle ? "atan2" : "hypot", math_suffix(call->type));
    Node *number = repeatable(r, ARGUMENT(call, 0));
    Node *real = make_node(N_BUILTIN, call->type, call->loc, part(number, is_angle),
                           part(number, !is_angle));

    real->library = find_library_function(name);
    return with_text(real, name);
}
