/* Describes the call of a vectorised loop to the templates. simd/simd.h gives its parameters. */
#include "emit/emitter.h"

void describe_vectors(Emitter *e, const Loop *loop, Symbol *function, int slots, Value *value)
{
    const Value *operands = map_get(&value->fields, "operands");
    bool is_staged = loop->annotation->status != STATUS_NONE;
    Strings arguments = {0}, scalar_tests = {0};

    EACH(operand, loop->operands)
        is_staged |= is_half(operand.dtype);
    if (slots > 0)
        PUSH(arguments, "memo");
    PUSH(arguments, is_staged ? "UF_LANES" : "count");
    EACH(operand, loop->operands) {
        const char *name = text_of(operands->items.items[operand_at], "name");
        if (is_half(operand.dtype))
            PUSH(arguments, format("(char *)v_%s, sizeof(float)", name));
        else
            PUSH(arguments, format(is_staged ? "(char *)at_%s, step_%s" : "data_%s, step_%s", name, name));
        if (operand.role & UF_READS)
            PUSH(scalar_tests, format("step_%s == 0", name));
    }
    if (loop->annotation->status)
        PUSH(arguments, "(char *)status, sizeof *status");
    if (function == loop->schedule.host.fast_path)
        PUSH(arguments, "by");

    set_flag(value, "is_staged", is_staged);
    set_number(value, "slots", slots);
    set_text(value, "has_scalar_operand", join(scalar_tests, " || "));
    set_text(value, "vector_call",
             format("UF_FOR_ISA(isa, %s)(%s)", copies_name(e->names, function), join(arguments, ", ")));
}
