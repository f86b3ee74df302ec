/* Gives a gufunc the forms for blocks that are not dense, and the estimates by which the runtime
 * chooses among its forms. */
#include "analysis/cost.h"
#include "analysis/work.h"
#include "loops/element.h"
#include "normal/abreast.h"
#include "normal/normal.h"
#include "normal/spacing.h"
#include "schedule/schedule.h"
#include "simd/pauses.h"
#include "simd/simd.h"
#include "simd/wholes.h"
#include "tree/tuning.h"

/* In the order in which emit/layouts.c passes them. */
static Spaces spaces_of(const Loop *loop, bool has_lanes)
{
    Spaces spaces = {0};

    EACH(operand, loop->operands)
        PUSH(spaces,
             {operand.name, operand_at, .may_be_shared = has_lanes && operand.role == UF_READS});
    if (has_lanes && loop->status)
        PUSH(spaces, {"status", loop->operands.count, .may_be_shared = false});
    if (has_lanes && loop->schedule.solo->scratch)
        PUSH(spaces, {"scratch", LOCAL_ARRAYS, .may_be_shared = false});
    return spaces;
}

const char *obstacle_to_estimates(const Loop *loop)
{
    if (loop->flags & UF_LOOP_IN_ORDER)
        return "effects";
    if (loop->may_recurse)
        return "recursion";
    return loop->schedule.cost.is_heavy ? "too much code" : NULL;
}

static bool is_math_call(const Node *node)
{
    return node->kind == N_VECTOR_MATH;
}

static void schedule_across(const Loop *loop, const Symbol *element, Layouts *layouts)
{
    Symbol *spaced = with_whole_structs(loop, element->normal, spaces_of(loop, true), true);

    if (!spaced) {
        layouts->obstacle = "a pointer to a local array that we cannot follow";
        return;
    }
    /* An elementwise ufunc must get the same bits whether or not its struct is shared. */
    bool math_varies = !loop_as_called(loop)->signature;
    Vectorised made = vectorise_across(loop->schedule.vector_forms, spaced, math_varies);
    double scalar = made.tally.scalar > 0 ? made.tally.scalar : 1;
    if (made.tally.each_lane >= scalar && !loop->schedule.vector_forms->is_forced) {
        layouts->obstacle = "work that must be done lane by lane, which is most of it";
        return;
    }
    bool never_pauses = loop->is_thrifty && has_small_blocks(loop);
    Pausing pausing =
        never_pauses ? (Pausing){.function = made.loop.function} : with_pauses(made.loop.function);
    layouts->across = pausing.function;
    layouts->state_slots = pausing.slots;
    layouts->vector_share = made.tally.vector / scalar;
    layouts->lane_share = made.tally.each_lane / scalar;
    layouts->has_vector_math = find_through_calls(layouts->across->body, is_math_call) != NULL;
}

Symbol *estimate(const Loop *loop, Symbol *element, Measure measure, MarkedLoops marked, Work *work)
{
    static const Type type = {.kind = TY_FUNCTION, .size = 1, .base = &double_type};
    static const char *const names[] = {
        [SCALAR_CYCLES] = "scalar_cycles",     [DENSE_CYCLES] = "dense_cycles",
        [SERIAL_CYCLES] = "serial_cycles",     [ACCESSES] = "accesses",
        [UNSHARED_CYCLES] = "unshared_cycles", [SHARED_LOOPS] = "shared_loops",
        [SHARED_TURNS] = "shared_turns",       [ABREAST_CYCLES] = "abreast_cycles"};
    Loc loc = element->loc;
    Symbol *function = function_like(&(Symbol){.type = &type, .loc = loc},
                                     format("%s_%s", loop->function->name, names[measure]));

    EACH(param, element->params)
        if (is_integer(param->type))
            PUSH(function->params, param);
    Vectors vectors = {marked, make_local("gain", &double_type, loc)};
    *work = work_of(element, element->body, function->params, measure, vectors);
    PUSH(function->params, vectors.gain);
    function->body = make_node(N_BLOCK, NULL, loc, make_node(N_RETURN, NULL, loc, work->formula));
    return function;
}

static bool shares_a_loop(const Loop *loop)
{
    EACH(marked, loop->schedule.host.marked)
        if (!marked.obstacle || marked.is_spread || marked.has_copies)
            return true;
    return false;
}

/* The elements that are left over run dense, so that must keep the order of every loop too. The
 * tests' reductions are exact in any order. */
static void schedule_abreast(const Loop *loop, Symbol *element, Layouts *layouts)
{
    bool suits =
        !shares_a_loop(loop) && estimate_function(loop->function).nodes <= MOST_ABREAST_NODES;
    Work work;

    if (loop->flags & UF_LOOP_HEAP || !(suits || layouts->is_forced))
        return;
    Symbol *cycles = estimate(loop, element, ABREAST_CYCLES, loop->schedule.host.marked, &work);
    Abreast made = put_abreast(element->normal, work.waiting);
    if (!made.function || (made.is_partial && !layouts->is_forced))
        return;
    layouts->abreast = made.function;
    layouts->abreast_cycles = cycles;
}

void schedule_layouts(Loop *loop)
{
    Layouts *layouts = &loop->schedule.host.layouts;

    if (!(loop->targets & HOST_TARGETS))
        return;
    layouts->obstacle = obstacle_to_estimates(loop);
    if (layouts->obstacle)
        return;
    Symbol *element = whole_element(loop);
    layouts->is_forced = loop->schedule.vector_forms->is_forced;
    for (Measure measure = SCALAR_CYCLES; measure <= ACCESSES; measure++) {
        Work work;
        PUSH(layouts->estimates,
             estimate(loop, element, measure, loop->schedule.host.marked, &work));
        layouts->is_certain = work.is_certain;
    }
    layouts->obstacle = obstacle_to_normal_form(loop->schedule.solo);
    if (layouts->obstacle)
        return;
    normalise(element);
    if (element->normal)
        layouts->spaced = with_whole_structs(loop, element->normal, spaces_of(loop, false), false);
    if (layouts->spaced)
        schedule_across(loop, element, layouts);
    else
        layouts->obstacle = "a pointer into a block that we cannot follow";
    if (layouts->across && (!loop->is_thrifty || loop->schedule.cost.is_light))
        schedule_abreast(loop, element, layouts);
}
