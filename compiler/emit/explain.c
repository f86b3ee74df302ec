#include "emit/emit.h"

static bool is_lane_math(const Node *node)
{
    return node->kind == N_LANE_MATH;
}

/* Only the math is sure to be in vectors: the C compiler decides on the rest. */
static void explain_lanes(Text *text, const HostSchedule *host)
{
    if (find_through_calls(host->lanes->body, is_lane_math))
        put(text, "vectorised: rewritten for lanes, with vector math and masks; the arithmetic "
                  "between is left to the C compiler");
    else
        put(text, "rewritten for lanes, with masks, and left to the C compiler to widen");
    if (host->invariants)
        put(text, "; costly work on scalar operands is done once");
    if (host->obstacle)
        putf(text, "; a part stays scalar, because of %s", host->obstacle);
}

static void explain_blocks(Text *text, const HostSchedule *host)
{
    if (host->obstacle)
        putf(text, "not vectorised, because of %s: inlined in a loop over blocks", host->obstacle);
    else
        put(text, "left to the C compiler: inlined in a loop over blocks, which it may widen");
    if (host->divisors.count > 0)
        put(text, "; division by a scalar operand is a multiplication");
    else if (host->fast_path)
        put(text, "; a block that gives a NaN is done again, by C's rules for complex numbers");
}

static const char *host_strategy(const Loop *loop)
{
    const HostSchedule *host = &loop->schedule.host;
    Text text = {0};

    if (host->strategy == BY_ELEMENT)
        putf(&text, "not vectorised, because of %s: one call for each element", host->obstacle);
    else if (host->strategy == BY_BLOCK)
        explain_blocks(&text, host);
    else
        explain_lanes(&text, host);
    return string_of(&text);
}

static const char *device_strategy(const Loop *loop)
{
    if (loop->schedule.device.pack == 1)
        return "a thread for each element";
    return format("a thread for each %d elements, in 16-byte accesses, where the layout allows",
                  loop->schedule.device.pack);
}

/* `how` is what is said of a loop that is shared. */
static void explain_marked(Text *text, MarkedLoops loops, const char *how)
{
    EACH(marked, loops) {
        Position position = position_of(marked.loc);
        putf(text, "      the marked loop at %s:%d %s\n", position.file, position.line,
             marked.obstacle ? format("runs in order, because %s", marked.obstacle) : how);
    }
}

static void explain_gufunc(Text *text, const Loop *loop)
{
    EACH(operand, loop->operands)
        if (operand.needs_zeroing)
            putf(text, "    '%s' is zeroed first, because not all of it is sure to be written\n",
                 operand.name);
    if (loop->targets & HOST_TARGETS) {
        putf(text, "    %s: one call for each element of the loop shape, on dense blocks\n",
             target_list(loop->targets & HOST_TARGETS));
        explain_marked(text, loop->schedule.host.marked, "runs several iterations at once");
    }
    if (loop->targets & DEVICE_TARGETS) {
        putf(text,
             "    %s: a thread%s for each element of the loop shape, with small blocks staged in "
             "shared memory\n",
             target_list(loop->targets & DEVICE_TARGETS),
             loop->schedule.device.team ? ", or by the core size a warp or a thread block," : "");
        explain_marked(text, loop->schedule.device.marked, "is shared by the team");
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
                explain_gufunc(&text, loop);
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
