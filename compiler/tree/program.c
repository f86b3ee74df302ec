#include "tree/program.h"

const char *loop_signature(const Loop *loop)
{
    Strings inputs = {0}, outputs = {0};

    EACH(operand, loop->operands)
        PUSH(*(operand.role & UF_READS ? &inputs : &outputs), dtype_name(operand.dtype));
    return format("(%s)->(%s)", join(inputs, ","), join(outputs, ","));
}

Symbols roots_of(const Program *program)
{
    Symbols roots = {0};

    EACH(loop, program->loops) {
        const Schedule *schedule = &loop->schedule;
        Symbol *forms[] = {loop->function,
                           loop->identity,
                           schedule->host.vectors.function,
                           schedule->host.by_divisors.function,
                           schedule->host.without_effects,
                           schedule->host.fast_path,
                           schedule->solo,
                           schedule->host.simd,
                           schedule->host.layouts.spaced,
                           schedule->host.layouts.across,
                           schedule->device.team};
        for (int i = 0; i < COUNT_OF(forms); i++)
            if (forms[i])
                PUSH(roots, forms[i]);
        EACH(estimate, schedule->host.layouts.estimates)
            PUSH(roots, estimate);
    }
    EACH(export, program->exports)
        PUSH(roots, export);
    return roots;
}

bool has_methods(const Loop *loop)
{
    EACH(operand, loop->operands)
        if (operand.role == (UF_READS | UF_WRITES))
            return false;
    return !loop->signature && !loop->annotation->status && (loop->nin == 1 || loop->nin == 2) &&
           loop->operands.count == loop->nin + 1;
}

bool folds(const Loop *loop)
{
    const Operand *own = loop->operands.items;
    return has_methods(loop) && loop->nin == 2 && own[0].dtype == own[2].dtype;
}

bool reorders(const Loop *loop)
{
    return folds(loop) && loop->operands.items[0].dtype == loop->operands.items[1].dtype &&
           loop->flags & UF_LOOP_REORDERABLE && !(loop->flags & UF_LOOP_IN_ORDER);
}

bool is_half(uf_dtype dtype)
{
    return dtype == UF_FLOAT16 || dtype == UF_BFLOAT16;
}
