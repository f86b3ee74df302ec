/* Costly work that depends on only some inputs. Where a call gives scalars for those, every block
 * would compute the same again. So the first keeps its result, and the values that it came from, in
 * a slot of the memo.
 *
 *                               if (the slot's key is `k` in every running lane) {
 *                                   invariant = the slot's value;
 *     x * lgamma(k)     =>      } else {
 *                                   invariant = lgamma(k);
 *                                   keep them in the slot, unless it has missed too often;
 *                               }
 *                               x * invariant
 *
 * The keys are compared each time, so a wrong guess at what is invariant costs only time. */
#include "simd/vectoriser.h"
#include "tree/effects.h"
#include "tree/tuning.h"

static bool is_costly(const Node *node)
{
    if (is_binary(node, OP_DIVIDE))
        return !is_constant(RIGHT(node));
    return node->kind == N_CALL || calls_library(node, "sqrt") ||
           (node->library && node->kind == N_BUILTIN && own_effects(node) & EFFECT_COSTLY);
}

/* Whether its value could change while its variables do not. */
static bool has_hidden_input(const Node *node)
{
    if (node->kind == N_SYMBOL)
        return node->symbol->is_in_memory || node->symbol->type->is_volatile;
    return node->kind == N_BUILTIN && own_effects(node) & EFFECTS_LASTING;
}

static void note_key(Node *node, void *keys)
{
    if (is_variable(node))
        add_symbol(keys, node->symbol);
}

static Node *in_slot(const Vectoriser *v, int slot)
{
    return make_helper(HELP_SLOT, v->memo->type, NOWHERE, refer_to(v->memo),
                       make_number(&int_type, slot, NOWHERE));
}

/* Entry `i` of a slot, in every lane of a vector of this type. */
static Node *recalled(const Vectoriser *v, int slot, int i, const Type *type)
{
    return vector_op(HELP_VRECALL, type->base, type, in_slot(v, slot),
                     make_number(&int_type, i, NOWHERE));
}

static Node *new_block(Vectoriser *v, Loc loc)
{
    return emit_into(v, make_leaf(N_BLOCK, NULL, loc));
}

/* Declares a flag that says whether the slot has the answer. Floats are compared by their bits. */
static Symbol *look_in_slot(Vectoriser *v, int slot, Symbols keys, Loc loc)
{
    Symbol *is_known = declare(v, make_local("is_known", &bool_type, loc));
    Node *differs = NULL;

    emit(v, make_assignment(refer_to(is_known),
                            make_helper(HELP_HAS_VALUE, &bool_type, loc, in_slot(v, slot))));
    Node *outer = new_block(v, loc);
    EACH(key, keys) {
        Node *value = vector_of(v, refer_to(key));
        const Type *bits = register_for(integer_type(value->type->base->size, true));
        Node *own = vector_op(HELP_VNOT_EQUAL, bits->base, &mask_type, convert(value, bits),
                              recalled(v, slot, key_at + 1, bits));
        differs = differs ? combined(differs, OP_BIT_OR, own) : own;
    }
    Symbol *misses = new_vectors(v, "misses", combined(running_mask(v), OP_BIT_AND, differs));
    emit(v, make_assignment(refer_to(is_known),
                            convert(make_unary(OP_NOT, &int_type, any_lane(misses)), &bool_type)));
    Node *comparing = emit_into(v, outer);
    emit(v, make_node(N_IF, NULL, loc, refer_to(is_known), comparing, NULL));
    return is_known;
}

static void keep_entry(Vectoriser *v, int slot, int i, Node *value)
{
    Symbol *entry = new_vectors(v, "entry", value);

    emit(v, vector_op(HELP_VREMEMBER, entry->type->base, &void_type, in_slot(v, slot),
                      make_number(&int_type, i, NOWHERE), refer_to(entry), refer_to(v->on)));
}

static void keep_in_slot(Vectoriser *v, int slot, Symbols keys, Symbol *result)
{
    Loc loc = result->loc;
    Node *outer = new_block(v, loc);

    keep_entry(v, slot, 0, part_of(result));
    EACH(key, keys)
        keep_entry(v, slot, key_at + 1, vector_of(v, refer_to(key)));
    Node *keeping = emit_into(v, outer);
    Node *wanted = make_helper(HELP_WANTS_VALUE, &bool_type, loc, in_slot(v, slot));
    emit(v, make_node(N_IF, NULL, loc, wanted, keeping, NULL));
}

static Node *by_way_of_memo(Vectoriser *v, const Node *node, Symbols keys, uint64_t inputs)
{
    const Type *type = register_for(node->type);
    Symbol *result = declare(v, make_vectors("invariant", type, node->loc));
    uint64_t all_inputs = v->all_inputs;
    int slot = v->form->slots++;
    double before = v->form->tally.scalar;

    require_a_lane(v);
    Symbol *is_known = look_in_slot(v, slot, keys, node->loc);
    Node *outer = new_block(v, node->loc);
    set_parts(v, result, recalled(v, slot, 0, type));
    Node *recalling = new_block(v, node->loc);

    /* Within it, only what depends on still fewer inputs can save more. */
    v->all_inputs = inputs;
    double spared = v->form->tally.spared;
    set_parts(v, result, as_register(computed(v, node), node->type));
    v->form->tally.spared = spared + v->form->tally.scalar - before;
    v->all_inputs = all_inputs;
    keep_in_slot(v, slot, keys, result);
    Node *computing = emit_into(v, outer);
    emit(v, make_node(N_IF, NULL, node->loc, refer_to(is_known), recalling, computing));
    return part_of(result);
}

Node *remembered(Vectoriser *v, const Node *node)
{
    if (!v->memo || v->form->slots >= MOST_INVARIANTS || !is_real(node->type) ||
        node->type->kind == TY_BOOL || !fits_a_variable(node->type))
        return NULL;

    Form form = form_of(&v->uniformity, node);
    uint64_t inputs = form.inputs & v->all_inputs;
    if (form.spread != VARYING || inputs == v->all_inputs || !find_node(node, is_costly) ||
        find_node(node, has_hidden_input))
        return NULL;

    Symbols keys = {0};
    walk((Node *)node, note_key, &keys);
    EACH(key, keys)
        if (is_pointer(key->type) && !is_uniform(&v->uniformity, refer_to(key)))
            return NULL;
    return keys.count <= UF_MEMO_KEYS ? by_way_of_memo(v, node, keys, inputs) : NULL;
}
