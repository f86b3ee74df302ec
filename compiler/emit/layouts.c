/* Describes the forms that a gufunc has for blocks that are not dense. loops/element.h,
 * normal/spacing.h and simd/pauses.h give their parameters. */
#include "emit/emitter.h"

#include <ufunc/support/widths.h>

static void add_sizes(const Loop *loop, Strings *arguments)
{
    for (int i = 0; i < loop->signature->dimensions.count; i++)
        PUSH(*arguments, format("size[%d]", i));
}

static const char *arguments_of(const Loop *loop, const Value *operands, bool has_lanes)
{
    bool has_status = loop->status, has_scratch = loop->schedule.solo->scratch;
    int slots = has_lanes ? loop->schedule.host.layouts.state_slots : 0;
    const char *scratch = slots > 0 ? format("state + %d * width", 8 * slots) : "scratch";
    Strings arguments = {0};

    EACH(operand, operands->items)
        PUSH(arguments, format("(void *)at_%s", text_of(operand, "name")));
    if (has_status)
        PUSH(arguments, "status");
    add_sizes(loop, &arguments);
    if (has_scratch)
        PUSH(arguments, scratch);
    EACH(operand, operands->items)
        PUSH(arguments,
             format("at_%s, spacing_%s", text_of(operand, "name"), text_of(operand, "name")));
    if (has_lanes && has_status)
        PUSH(arguments, "(char *)status, 1");
    if (has_lanes && has_scratch)
        PUSH(arguments, format("%s, width", scratch));
    if (has_lanes)
        PUSH(arguments, "0");
    if (slots > 0)
        PUSH(arguments, "state, turns, &is_paused");
    return join(arguments, ", ");
}

static void describe_estimates(Emitter *e, const Loop *loop, Value *value)
{
    Strings sizes = {0}, calls = {0};

    add_sizes(loop, &sizes);
    EACH(estimate, loop->schedule.host.layouts.estimates)
        PUSH(calls, format("%s(%s, gain)", global_name(e->names, estimate), join(sizes, ", ")));
    set_text(value, "estimates", join(calls, ", "));
}

static void describe_across(Emitter *e, const Loop *loop, Value *value)
{
    const Layouts *layouts = &loop->schedule.host.layouts;

    set_text(value, "across_call",
             format("UF_FOR_ISA(isa, %s)(%s)", copies_name(e->names, layouts->across),
                    arguments_of(loop, map_get(&value->fields, "operands"), true)));
    set_number(value, "operand_count", loop->operands.count);
    set_flag(value, "can_pause", layouts->state_slots > 0);
    set_number(value, "state_bytes", 8L * layouts->state_slots);
    set_number(value, "bits", layouts->across->shape.bits);
    set_number(value, "parts", layouts->across->shape.parts);
    set_text(value, "vector_share", format("%.3ff", layouts->vector_share));
    set_text(value, "lane_share", format("%.3ff", layouts->lane_share));
}

/* An argument for each element, whose number goes between the two texts. */
static void add_for_each(Strings *arguments, const char *before, const char *after)
{
    for (int i = 0; i < UF_ABREAST; i++)
        PUSH(*arguments, format("%s%d%s", before, i, after));
}

static void describe_abreast(Emitter *e, const Loop *loop, Value *value)
{
    const Layouts *layouts = &loop->schedule.host.layouts;
    const Value *operands = map_get(&value->fields, "operands");
    Strings arguments = {0}, sizes = {0};

    EACH(operand, operands->items) {
        const char *name = text_of(operand, "name");
        add_for_each(&arguments, format("(void *)(at_%s + ", name),
                     format(" * gap * step_%s)", name));
    }
    if (loop->status)
        add_for_each(&arguments, "status + ", "");
    add_sizes(loop, &arguments);
    if (loop->schedule.solo->scratch)
        add_for_each(&arguments, "scratch + ", format(" * spacing[%d]", loop->operands.count + 1));
    PUSH(arguments, "count == 2");
    add_sizes(loop, &sizes);
    /* Threads then change which elements go together, and that must not show. */
    set_flag(value, "takes_far_elements", !loop->status && e->options->fp == FP_PRECISE);
    set_text(value, "abreast_call",
             format("%s(%s)", global_name(e->names, layouts->abreast), join(arguments, ", ")));
    set_text(
        value, "abreast_estimate",
        format("%s(%s, gain)", global_name(e->names, layouts->abreast_cycles), join(sizes, ", ")));
}

static const char *flags_of(const Layouts *layouts, FloatMode fp)
{
    Strings flags = {0};

    if (layouts->is_certain)
        PUSH(flags, "UF_FORMS_EVEN");
    /* The C compiler fuses and reorders each form in its own way. */
    if (layouts->has_vector_math || fp != FP_PRECISE)
        PUSH(flags, "UF_FORMS_OWN_BITS");
    if (layouts->is_forced)
        PUSH(flags, "UF_FORMS_FORCED");
    return flags.count > 0 ? join(flags, " | ") : "0";
}

void describe_layouts(Emitter *e, const Loop *loop, Value *value)
{
    const Layouts *layouts = &loop->schedule.host.layouts;

    set_flag(value, "has_forms", layouts->estimates.count > 0);
    set_flag(value, "has_spaced", layouts->spaced != NULL);
    set_flag(value, "has_across", layouts->across != NULL);
    set_flag(value, "has_abreast", layouts->abreast != NULL);
    set_flag(value, "is_forced", layouts->is_forced);
    set_text(value, "form_flags", flags_of(layouts, e->options->fp));
    describe_estimates(e, loop, value);
    if (layouts->spaced)
        set_text(value, "spaced_call",
                 format("%s(%s)", global_name(e->names, layouts->spaced),
                        arguments_of(loop, map_get(&value->fields, "operands"), false)));
    if (layouts->across)
        describe_across(e, loop, value);
    if (layouts->abreast)
        describe_abreast(e, loop, value);
    e->has_normal_forms |= layouts->spaced != NULL;
}
