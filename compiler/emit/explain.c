#include "emit/emit.h"

static const char *host_strategy(const Loop *loop)
{
    switch (loop->strategy) {
    case BY_ELEMENT:
        return format("not vectorised, because of %s: one call for each element", loop->obstacle);
    case BY_BLOCK:
        return loop->obstacle
                   ? format("not vectorised, because of %s: inlined in a loop over blocks",
                            loop->obstacle)
                   : "vectorised: inlined in a loop over blocks, for the C compiler to widen";
    default:
        return format(
            "vectorised: rewritten for lanes, with vector math and masks%s",
            loop->obstacle ? format("; a part stays scalar, because of %s", loop->obstacle) : "");
    }
}

static const char *device_strategy(const Loop *loop)
{
    if (pack_of(loop) == 1)
        return "a thread for each element";
    return format("a thread for each %d elements, in 16-byte accesses, where the layout allows",
                  pack_of(loop));
}

const char *explain_program(const Program *program)
{
    Text text = {0};

    EACH(ufunc, program->ufuncs) {
        Strings inputs = {0}, outputs = {0};
        EACH(operand, ufunc->loops.items[0]->operands)
            PUSH(*(operand.role & UF_READS ? &inputs : &outputs), operand.name);
        putf(&text, "%s(%s) -> (%s)\n", ufunc->name, join(inputs, ", "), join(outputs, ", "));
        EACH(loop, ufunc->loops) {
            putf(&text, "  %s\n", loop_signature(loop));
            if (ufunc->targets & HOST_TARGETS)
                putf(&text, "    %s: %s\n", target_list(ufunc->targets & HOST_TARGETS),
                     host_strategy(loop));
            if (ufunc->targets & DEVICE_TARGETS)
                putf(&text, "    %s: %s\n", target_list(ufunc->targets & DEVICE_TARGETS),
                     device_strategy(loop));
        }
    }
    return string_of(&text);
}
