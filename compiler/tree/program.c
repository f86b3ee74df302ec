#include "tree/program.h"

const char *target_name(uf_target target)
{
    static const char *const names[] = {NULL, "cpu", "parallel", "cuda", "cudasim"};
    return names[target];
}

uf_target target_named(const char *name)
{
    uf_target target = UF_CUDASIM;

    while (target != UF_FOLLOW_DATA && !equal(name, target_name(target)))
        target--;
    return target;
}

const char *target_list(unsigned targets)
{
    Strings names = {0};

    for (uf_target target = UF_CPU; target <= UF_CUDASIM; target++)
        if (targets & TARGET_BIT(target))
            PUSH(names, target_name(target));
    return join(names, ", ");
}

const char *loop_signature(const Loop *loop)
{
    Strings inputs = {0}, outputs = {0};

    EACH(operand, loop->operands)
        PUSH(*(operand.role & UF_READS ? &inputs : &outputs), dtype_name(operand.dtype));
    return format("(%s)->(%s)", join(inputs, ","), join(outputs, ","));
}
