/* Chooses how an elementwise loop runs on the CPU. It starts as a loop that the C compiler is left
 * to do its best with. Then the first rewrite that has something to offer gets it. */
#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "normal/normal.h"
#include "schedule/schedule.h"
#include "simd/simd.h"
#include "tree/tuning.h"

void estimate_cost(Loop *loop)
{
    Estimate whole = estimate_function(loop->function);
    Cost *cost = &loop->schedule.cost;
    HostSchedule *host = &loop->schedule.host;

    loop->flags |= whole.has_loop ? UF_LOOP_UNEVEN : 0;
    cost->cycles = whole.cycles;
    cost->is_heavy = whole.nodes > HEAVY_NODES;
    cost->is_light = whole.nodes <= LIGHT_NODES && !(loop->flags & UF_LOOP_IN_ORDER);
    if (loop->signature) {
        /* The runtime multiplies this by the sizes, which stand for the trips of its loops. */
        cost->cycles =
            whole.nodes < HEAVY_NODES ? whole.nodes / NODES_PER_CYCLE + 1 : UNKNOWN_CYCLES;
    } else {
        bool has_effects = loop->flags & UF_LOOP_IN_ORDER;
        host->strategy = has_effects || cost->is_heavy ? BY_ELEMENT : BY_BLOCK;
        host->obstacle = has_effects ? "effects" : NULL;
    }
}

/* Whether no rewrite has taken the loop yet. */
static bool is_open(const Loop *loop)
{
    const HostSchedule *host = &loop->schedule.host;

    return !loop->signature && loop->targets & HOST_TARGETS && !host->obstacle && !host->vectors &&
           !host->fast_path;
}

void schedule_plain_products(Loop *loop)
{
    if (is_open(loop) && !loop->schedule.cost.is_heavy)
        loop->schedule.host.fast_path = with_plain_products(loop);
}

static bool is_math(const Node *node)
{
    return is_vector_math(node) || is_complex_product(node);
}

/* In a loop each division waits for the last, and a processor's own is then as fast. */
void schedule_divisors(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;

    if (!is_open(loop) || !loop->schedule.cost.is_light || loop->flags & UF_LOOP_UNEVEN ||
        obstacle_to_normal_form(loop->function) || find_through_calls(loop->function->body, is_math))
        return;
    Symbol *copy = with_prepared_divisors(loop, &host->divisors);
    if (copy) {
        host->fast_path = vectorise_elements(loop, copy, false).function;
        host->fast_path->shape.parts = ELEMENT_PARTS;
    }
}

static bool needs_vectoriser(const Loop *loop)
{
    const HostSchedule *host = &loop->schedule.host;

    if (loop->signature || !(loop->targets & HOST_TARGETS) || host->obstacle ||
        (host->fast_path && host->divisors.count == 0))
        return false;
    return loop->schedule.vector_forms->is_forced || loop->schedule.cost.is_heavy ||
           !is_plain_arithmetic(loop->function->body);
}

void normalise_loop(Loop *loop)
{
    if (!needs_vectoriser(loop))
        return;
    loop->schedule.host.obstacle = obstacle_to_normal_form(loop->function);
    normalise(loop->function);
}

/* On AVX2, which most machines have. */
static bool pays(const Vectorised *made)
{
    int lanes = 256 / made->function->shape.bits;
    Tally t = made->tally;

    return t.vector / lanes + t.each_lane < t.scalar || t.spared > t.scalar / 2;
}

void schedule_vectors(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;

    if (!needs_vectoriser(loop))
        return;
    Vectorised made = vectorise_elements(loop, loop->function, true);
    if (!pays(&made) && !loop->schedule.vector_forms->is_forced) {
        host->obstacle = "work that has no vector instructions, which is most of it";
        return;
    }
    host->strategy = BY_VECTORS;
    host->vectors = made.function;
    host->vectors->shape.parts = ELEMENT_PARTS;
    host->invariants = made.slots;
    host->spared_share = made.tally.spared / made.tally.scalar;
}
