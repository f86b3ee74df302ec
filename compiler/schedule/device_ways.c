/* Gives a gufunc its direct kernel, and the estimates by which the runtime chooses among its
 * kernels.
 */
#include "analysis/work.h"
#include "loops/element.h"
#include "normal/normal.h"
#include "normal/spacing.h"
#include "schedule/schedule.h"
#include "simd/simd.h"
#include "tree/tuning.h"

/* In the order in which emit/device_ways.c passes them. */
static Spaces spaces_of(const Loop *loop)
{
    Spaces spaces = {0};

    EACH(operand, loop->operands)
        if (operand.shape.count > 0)
            PUSH(spaces, {operand.name, operand_at, .finder = HELP_SPACED,
                          .is_read_only = operand.role == UF_READS});
    if (loop->schedule.solo->scratch)
        PUSH(spaces, {"scratch", LOCAL_ARRAYS, .finder = HELP_INTERLEAVED});
    return spaces;
}

static const char *obstacle_to_direct(const Loop *loop)
{
    if (loop->flags & UF_LOOP_HEAP)
        return "its use of the heap";
    if (loop->is_thrifty && !loop->schedule.cost.is_light)
        return "the time that so large a program takes to build";
    EACH(operand, loop->operands)
        if (is_half(operand.dtype) || operand.needs_tidying)
            return "a dtype that must be converted";
    const char *obstacle = obstacle_to_estimates(loop);
    return obstacle ? obstacle : obstacle_to_normal_form(loop->schedule.solo);
}

static void count_input(Node *node, void *count)
{
    *(int *)count += node->helper == HELP_READ_ONLY;
}

/* With few threads, a loop is as fast as the loads that it has in flight. */
static void unroll_if_short(Node *node, void *unused)
{
    int loads = 0;

    (void)unused;
    if (node->kind != N_LOOP || find_node(BODY(node), is_loop) ||
        count_nodes(node) >= STREAMED_LOOP_NODES)
        return;
    walk(node, count_input, &loads);
    if (loads > 0)
        node->unrolling = (int8_t)(loads <= 2 ? 16 / loads : 4);
}

static void unroll_short_loops(Symbol *function)
{
    Symbols reached = reachable_from(function);

    EACH(symbol, reached)
        walk(symbol->body, unroll_if_short, NULL);
}

static void schedule_direct(const Loop *loop, Symbol *element, DeviceSchedule *device)
{
    device->obstacle = obstacle_to_direct(loop);
    if (device->obstacle)
        return;
    normalise(element);
    device->direct = element->normal ? with_spacing(element->normal, spaces_of(loop), false) : NULL;
    if (device->direct)
        unroll_short_loops(device->direct);
    else
        device->obstacle = "a pointer into a block that we cannot follow";
}

void schedule_device_ways(Loop *loop)
{
    static const Measure measures[] = {SCALAR_CYCLES, ACCESSES, UNSHARED_CYCLES, SHARED_LOOPS,
                                       SHARED_TURNS};
    DeviceSchedule *device = &loop->schedule.device;

    if (!(loop->targets & DEVICE_TARGETS))
        return;
    Symbol *element = whole_element(loop);
    device->is_forced = loop->schedule.vector_forms->is_forced;
    schedule_direct(loop, element, device);
    if (device->counts || device->copies)
        unroll_short_loops(device->team);
    for (int i = 0; (device->direct || device->team) && i < COUNT_OF(measures); i++)
        PUSH(device->estimates, estimate(loop, element, measures[i], device->marked, &(Work){0}));
}
