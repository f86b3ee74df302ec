/* Calls in vectors: of the user's helpers, of the math library, and of our own helpers. */
#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "simd/vectoriser.h"
#include "tree/tuning.h"

/* Vector math is slow on any lane that is outside the function's domain, even an idle one. */
static Symbol *math_argument(Vectoriser *v, const Node *call, int i)
{
    Node *value = vector_of(v, ARGUMENT(call, i));
    Node *harmless = make_real(call->type, calls_library(call, "acosh") ? 2 : 0.5, call->loc);

    if (v->running != ALL_LANES)
        value = selected(running_mask(v), value, splat(harmless));
    return new_vectors(v, "argument", value);
}

static Node *vector_math(Vectoriser *v, const Node *call)
{
    Symbol *x = math_argument(v, call, 0);
    Symbol *y = call->kids.count > 1 ? math_argument(v, call, 1) : x;
    Symbol *result = declare(v, make_vectors(format("%s_of", call->text), x->type, call->loc));
    Node *math =
        make_node(N_VECTOR_MATH, &void_type, call->loc, refer_to(result), refer_to(x), refer_to(y));

    math->integer = call->kids.count;
    emit(v, with_text(math, call->text));
    return part_of(result);
}

/* The name in support/vectors.h, which is the same for every type. */
static const char *plain_name(const Node *call)
{
    static const char *const names[][2] = {
        {"abs labs llabs", "abs"},    {"clz clzl", "clz"},   {"ctz ctzl", "ctz"},
        {"bswap32 bswap64", "bswap"}, {"nearbyint", "rint"}, {"popcount popcountl", "popcount"},
        {"scalbn", "ldexp"},
    };

    for (int i = 0; i < COUNT_OF(names); i++)
        if (calls_library(call, names[i][0]))
            return names[i][1];
    return substring(call->text, strlen(call->text) - (call->type->size == 4));
}

/* A function that is a few instructions. */
static Node *short_function(Vectoriser *v, const Node *call)
{
    const Type *type = unqualified(ARGUMENT(call, 0)->type);
    Node *value = make_leaf(N_BUILTIN, register_for(type), call->loc);

    EACH(argument, call->kids) {
        bool is_exponent = call->library == &short_power && argument_at == 1;
        PUSH(value->kids, is_exponent ? scalar_of(v, argument) : vector_of(v, argument));
    }
    with_text(with_element(with_helper(value, HELP_VFUNCTION), type), plain_name(call));
    return converted(value, type, call->type);
}

static Node *integer_division(Vectoriser *v, const Node *call)
{
    const Type *type = unqualified(ARGUMENT(call, 0)->type);
    Node *dividend = vector_of(v, ARGUMENT(call, 0));

    if (is_prepared_division(call))
        return vector_op(call->helper == HELP_DIV_BY ? HELP_VDIV_BY : HELP_VMOD_BY, type,
                         dividend->type, dividend, scalar_of(v, ARGUMENT(call, 1)),
                         scalar_of(v, ARGUMENT(call, 2)));
    Node *divisor = vector_of(v, ARGUMENT(call, 1));
    return vector_op(call->helper == HELP_DIV ? HELP_VDIV : HELP_VMOD, call->type, dividend->type,
                     dividend, divisor, running_mask(v));
}

Node *builtin_in_vectors(Vectoriser *v, const Node *call)
{
    double cycles = (double)own_cycles(call);

    if (call->helper == HELP_UNLIKELY)
        return mask_of(v, ARGUMENT(call, 0));
    if (call->helper == HELP_BITS) {
        Node *value = vector_of(v, ARGUMENT(call, 0));
        const Type *type = register_for(call->type);
        return make_node(N_CAST, type, call->loc, value);
    }
    count_cost(v, cycles, cycles, 0);
    if (call->helper == HELP_HALF)
        return with_text(vector_op(HELP_VFUNCTION, ARGUMENT(call, 0)->type,
                                   register_for(call->type), vector_of(v, ARGUMENT(call, 0))),
                         call->text);
    if (call->helper)
        return integer_division(v, call);
    return is_vector_math(call) ? vector_math(v, call) : short_function(v, call);
}

/* The user's helpers */

static bool is_plain(const Vectoriser *v, const Node *passed)
{
    const Family *family = passed ? family_of_passed(v->uniformity.aliases, passed) : NULL;

    return family && !is_interleaved(&v->uniformity, family);
}

static Calling calling_for(const Vectoriser *v, const Node *call, const Node *target)
{
    int count = call->kids.count - 1;
    Calling calling = {.is_masked = v->running != ALL_LANES,
                       .math_varies = v->uniformity.math_varies,
                       .passings = NEW_ARRAY(Passing, count + 1)};
    bool remembers = v->memo && v->form->slots < MOST_INVARIANTS;

    for (int i = 0; i < count; i++) {
        Passing *passing = &calling.passings[i];
        *passing =
            (Passing){form_of(&v->uniformity, ARGUMENT(call, i)), is_plain(v, ARGUMENT(call, i))};
        bool is_invariant = (passing->form.inputs & v->all_inputs) != v->all_inputs;
        if (remembers && is_invariant && passing->form.spread != UNIFORM)
            calling.all_inputs = v->all_inputs;
    }
    calling.passings[count].is_plain = is_plain(v, target);
    return calling;
}

static Node *as_argument(Vectoriser *v, const Node *argument, const Symbol *param, Form form)
{
    if (param->is_in_memory)
        return refer_to(map_at(&v->symbols, argument->symbol));
    if (form.spread == VARYING)
        return refer_to(
            new_vectors(v, param->name, as_register(in_register(v, argument), param->type)));
    if (form.spread == LINEAR && !is_pointer(param->type))
        return first_lane(v, argument);
    return scalar_of(v, argument);
}

static void count_callee(Vectoriser *v, const VectorForm *callee)
{
    count_cost(v, callee->tally.scalar, callee->tally.vector, callee->tally.each_lane);
    v->form->tally.spared += v->turns * v->share * callee->tally.spared;
    v->form->slots += callee->slots;
    EACH(loc, callee->uneven_loops)
        if (!is_listed(v->form->uneven_loops, loc))
            PUSH(v->form->uneven_loops, loc);
}

Node *call_in_vectors(Vectoriser *v, const Node *call, const Node *target)
{
    const Symbol *callee = call->normal_callee;
    Calling calling = calling_for(v, call, target);
    const VectorForm *form = vector_form(v->forms, callee, &calling);
    Node *made = make_node(N_CALL, &void_type, call->loc, refer_to(form->function));
    Symbol *result = NULL;

    if (calling.is_masked)
        PUSH(made->kids, refer_to(new_vectors(v, "called", running_mask(v))));
    if (form->slots > 0)
        PUSH(made->kids, make_helper(HELP_SLOT, v->memo->type, call->loc, refer_to(v->memo),
                                     make_number(&int_type, v->form->slots, call->loc)));
    count_callee(v, form);
    if (fits_a_variable(call->type)) {
        const char *name = format("%s_of", callee->name);
        result = declare(v, make_vectors(name, register_for(call->type), call->loc));
        PUSH(made->kids, refer_to(result));
    } else if (call->type->kind != TY_VOID) {
        PUSH(made->kids, refer_to(map_at(&v->symbols, target->symbol)));
    }
    EACH(param, callee->params)
        PUSH(made->kids,
             as_argument(v, ARGUMENT(call, param_at), param, calling.passings[param_at].form));
    emit(v, made);
    return result ? part_of(result) : NULL;
}
