#include "tree/effects.h"

Symbol *variable_of(const Node *object)
{
    while (object->kind == N_MEMBER)
        object = WHOLE(object);
    return object->kind == N_SYMBOL && object->symbol->kind == SYM_LOCAL ? object->symbol : NULL;
}

static Effects of_arguments(const Node *call)
{
    for (int i = first_argument(call); i < call->kids.count; i++)
        if (holds(KID(call, i)->type, is_pointer))
            return EFFECT_READS | EFFECT_LENDS;
    return 0;
}

static Effects of_builtin(const Node *call)
{
    if (!call->library) {
        if (helper_has_effects(call->helper))
            return EFFECT_VISIBLE;
        return call->helper == HELP_BITS || call->helper == HELP_HALF ||
                       call->helper == HELP_UNLIKELY
                   ? 0
                   : EFFECT_COSTLY;
    }
    int flags = call->library->flags;
    Effects effects = 0;

    if (flags & LIB_WRITES)
        effects |= EFFECT_STORES;
    if (flags & LIB_VISIBLE)
        effects |= EFFECT_VISIBLE;
    if (!(flags & LIB_INLINE))
        effects |= EFFECT_COSTLY;
    if (calls_library(call, "abs labs llabs"))
        effects |= EFFECT_UNDEFINED;
    return effects;
}

static bool may_be_undefined(const Node *node)
{
    if (node->kind == N_CAST)
        return node->type->kind == TY_INT && OPERAND(node)->type->kind == TY_FLOAT;
    if (node->kind != N_BINARY && node->kind != N_UNARY)
        return false;

    bool is_signed = node->type->kind == TY_INT && !node->type->is_unsigned;
    if (node->op & OPS_SHIFT) {
        const Node *count = RIGHT(node);
        bool is_within =
            count->kind == N_INT && count->integer >= 0 && count->integer < 8 * node->type->size;
        return !is_within || (is_signed && node->op == OP_SHIFT_LEFT);
    }
    return (is_signed || is_pointer(node->type)) && node->op & (OPS_RING | OP_NEGATE);
}

Effects own_effects(const Node *node)
{
    Effects effects = node->type && node->type->is_volatile ? EFFECT_VOLATILE : 0;

    if (is_update(node))
        return effects | (variable_of(TARGET(node)) ? EFFECT_ASSIGNS : EFFECT_STORES);
    switch (node->kind) {
    case N_CALL:
        return effects | EFFECT_CALLS | of_arguments(node);
    case N_BUILTIN:
        return effects | of_builtin(node) | of_arguments(node);
    case N_ASSEMBLY:
        return EFFECT_VISIBLE;
    case N_STORAGE:
        return EFFECT_ALLOCATES;
    case N_BLOCK_VALUE:
        return effects | EFFECT_STATEMENTS;
    default:
        if (node->kind == N_INDEX || is_unary(node, OP_DEREFERENCE))
            effects |= EFFECT_READS;
        return effects | (may_be_undefined(node) ? EFFECT_UNDEFINED : 0);
    }
}

Effects effects_of(const Node *node)
{
    Effects effects = node ? own_effects(node) : 0;

    for (int i = 0; node && i < node->kids.count; i++)
        effects |= effects_of(KID(node, i));
    return effects;
}

bool stands_alone(const Node *node)
{
    if (node->kind != N_BUILTIN)
        return node->kind == N_CALL;
    EACH(argument, node->kids)
        if (argument->type->kind == TY_COMPLEX)
            return true;
    return node->type->kind == TY_COMPLEX || own_effects(node) & EFFECTS_LASTING;
}
