/* In an array of bools any byte but 0 is true, and images have 255. C expects a 1. So in a gufunc
 * with such an input, `count += row[i]` becomes `count += (bool)((const uint8_t *)row)[i]`. If the
 * function could see the bytes in some other way, the runtime hands it a tidy copy instead. */
#include "analysis/uses.h"
#include "lower/lower.h"

static bool points_to_bool(const Type *type)
{
    return is_pointer(type) && innermost(type->base)->kind == TY_BOOL;
}

static bool may_see_bytes(const Node *node)
{
    if (node->kind == N_SYMBOL)
        return node->symbol->kind == SYM_FUNCTION &&
               (!node->symbol->is_defined || node->symbol->is_shared);
    if (node->kind == N_CAST && points_to_bool(decayed(OPERAND(node)->type)) &&
        is_pointer(node->type))
        return !points_to_bool(node->type);
    return node->kind == N_ASSEMBLY || disguises_address(node);
}

static void read_as_bytes(Node *node)
{
    EACH(kid, node->kids) {
        if (!kid)
            continue;
        read_as_bytes(kid);
        bool is_read = kid_at > 0 || !(is_update(node) || takes_address(node));
        bool is_element = kid->kind == N_INDEX || is_unary(kid, OP_DEREFERENCE);
        if (!is_read || !is_element || kid->type->kind != TY_BOOL)
            continue;
        kid->type = qualified(integer_type(1, true), true, kid->type->is_volatile);
        POINTER(kid) = convert(POINTER(kid), pointer_to(kid->type));
        KID(node, kid_at) = convert(kid, &bool_type);
    }
}

static bool reads_bool_block(Operand operand)
{
    return operand.dtype == UF_BOOL && operand.is_pointer && operand.role & UF_READS;
}

void tidy_bools(Program *program)
{
    Symbols readers = {0};

    EACH(loop, program->loops) {
        bool reads_bools = false, sees_bytes = !loop->function->body;
        EACH(operand, loop->operands)
            reads_bools |= loop->signature && reads_bool_block(operand);
        Symbols code = reads_bools ? reachable_from(loop->function) : (Symbols){0};
        EACH(symbol, code)
            sees_bytes |= symbol->is_shared || find_node(symbol->body, may_see_bytes);
        for (int k = 0; k < loop->operands.count; k++)
            loop->operands.items[k].needs_tidying =
                reads_bools && sees_bytes && reads_bool_block(loop->operands.items[k]);
        if (reads_bools && !sees_bytes)
            PUSH(readers, loop->function);
    }
    Symbols reached = reachable(readers);
    EACH(symbol, reached)
        if (symbol->kind == SYM_FUNCTION)
            read_as_bytes(symbol->body);
}
