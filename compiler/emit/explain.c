#include "emit/emit.h"

static bool is_lane_math(const Node *node)
{
    return node->kind == N_LANE_MATH;
}

/* Only the math is sure to be in vectors: the C compiler decides on the rest. */
static const char *in_lanes(const Loop *loop)
{
    Text text = {0};

    if (find_through_calls(loop->lanes->body, is_lane_math))
        put(&text, "vectorised: rewritten for lanes, with vector math and masks; the arithmetic "
                   "between is left to the C compiler");
    else
        put(&text, "rewritten for lanes, with masks, and left to the C compiler to widen");
    if (loop->steady_parts)
        put(&text, "; costly work on scalar operands is done once");
    if (loop->obstacle)
        putf(&text, "; a part stays scalar, because of %s", loop->obstacle);
    return string_of(&text);
}

static const char *host_strategy(const Loop *loop)
{
    switch (loop->strategy) {
    case BY_ELEMENT:
        return format("not vectorised, because of %s: one call for each element", loop->obstacle);
    case BY_BLOCK:
        return format(
            "%s%s",
            loop->obstacle
                ? format("not vectorised, because of %s: inlined in a loop over blocks",
                         loop->obstacle)
                : "left to the C compiler: inlined in a loop over blocks, which it may widen",
            loop->divisors.count > 0 ? "; division by a scalar operand is a multiplication"
            : loop->shortcut
                ? "; a block that gives a NaN is done again, by C's rules for complex numbers"
                : "");
    default:
        return in_lanes(loop);
    }
}

static const char *device_strategy(const Loop *loop)
{
    if (pack_of(loop) == 1)
        return "a thread for each element";
    return format("a thread for each %d elements, in 16-byte accesses, where the layout allows",
                  pack_of(loop));
}

static void explain_marked(Text *text, const Loop *loop, Variant kind)
{
    EACH(marked, loop->marked) {
        Position position = position_of(marked.loc);
        if (marked.kind == kind)
            putf(text, "      the marked loop at %s:%d %s%s\n", position.file, position.line,
                 marked.obstacle        ? "runs in order, because "
                 : kind == VARIANT_SIMD ? "runs several iterations at once"
                                        : "is shared by the team",
                 marked.obstacle ? marked.obstacle : "");
    }
}

static void explain_gufunc(Text *text, const Loop *loop, unsigned targets)
{
    EACH(operand, loop->operands)
        if (operand.needs_zeroing)
            putf(text, "    '%s' is zeroed first, because not all of it is sure to be written\n",
                 operand.name);
    if (targets & HOST_TARGETS) {
        putf(text, "    %s: one call for each element of the loop shape, on dense blocks\n",
             target_list(targets & HOST_TARGETS));
        explain_marked(text, loop, VARIANT_SIMD);
    }
    if (targets & DEVICE_TARGETS) {
        putf(text,
             "    %s: a thread%s for each element of the loop shape, with small blocks staged in "
             "shared memory\n",
             target_list(targets & DEVICE_TARGETS),
             loop->team ? ", or by the core size a warp or a thread block," : "");
        explain_marked(text, loop, VARIANT_TEAM);
    }
}

const char *explain_program(const Program *program)
{
    Text text = {0};

    EACH(ufunc, program->ufuncs) {
        Strings inputs = {0}, outputs = {0};
        EACH(operand, ufunc->loops.items[0]->operands)
            PUSH(*(operand.role & UF_READS ? &inputs : &outputs), operand.name);
        putf(&text, "%s(%s) -> (%s)\n", ufunc->name, join(inputs, ", "), join(outputs, ", "));
        if (ufunc->loops.items[0]->signature)
            putf(&text, "  signature %s\n", ufunc->loops.items[0]->signature->text);
        EACH(loop, ufunc->loops) {
            putf(&text, "  %s\n", loop_signature(loop));
            if (loop->signature) {
                explain_gufunc(&text, loop, ufunc->targets);
                continue;
            }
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
