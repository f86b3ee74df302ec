/* Chooses how an elementwise loop runs on the CPU. It starts as a loop over blocks, if it can be
 * one. Then the first rewrite that has something to offer gets it. */
#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "schedule/schedule.h"
#include "simd/simd.h"
#include "tree/tuning.h"

/* Why no rewrite may touch a loop, or NULL. */
static const char *obstacle_to_blocks(const Loop *loop, Estimate whole)
{
    if (whole.nodes == ENDLESS_COST)
        return "recursion";
    if (whole.nodes > HEAVY_NODES)
        return "too much code to inline";
    return loop->flags & UF_LOOP_IN_ORDER ? "effects" : NULL;
}

void estimate_cost(Loop *loop)
{
    Estimate whole = estimate_function(loop->function);
    Cost *cost = &loop->schedule.cost;
    HostSchedule *host = &loop->schedule.host;
    const char *obstacle = obstacle_to_blocks(loop, whole);

    loop->flags |= whole.has_loop ? UF_LOOP_UNEVEN : 0;
    cost->cycles = whole.cycles;
    cost->is_heavy = whole.nodes > HEAVY_NODES;
    cost->is_light = whole.nodes <= LIGHT_NODES && !(loop->flags & UF_LOOP_IN_ORDER);
    if (!obstacle)
        judge_for_lanes(loop->function);
    if (loop->signature) {
        /* The runtime multiplies this by the sizes, which stand for the trips of its loops. */
        cost->cycles =
            whole.nodes < HEAVY_NODES ? whole.nodes / NODES_PER_CYCLE + 1 : UNKNOWN_CYCLES;
    } else {
        host->strategy = obstacle ? BY_ELEMENT : BY_BLOCK;
        host->obstacle = obstacle;
    }
}

/* Whether no rewrite has taken the loop yet. */
static bool is_open(const Loop *loop)
{
    return loop->schedule.host.strategy == BY_BLOCK && !loop->schedule.host.fast_path;
}

void schedule_plain_products(Loop *loop)
{
    if (is_open(loop))
        loop->schedule.host.fast_path = with_plain_products(loop);
}

static bool spares_scalar_work(Invariants invariants)
{
    EACH(invariant, invariants)
        if (obstacle_to_vectors(invariant.node, false))
            return true;
    return false;
}

void schedule_lanes(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;
    Symbol *function = loop->function;

    if (!is_open(loop))
        return;
    const char *obstacle = obstacle_to_lanes(function);
    Invariants invariants = obstacle ? (Invariants){0} : find_invariants(loop);
    if (!needs_lanes(function->body) && !spares_scalar_work(invariants)) {
        host->obstacle = obstacle_to_vectors(function->body, false);
        return;
    }
    host->obstacle = obstacle ? obstacle : obstacle_to_vectors(function->body, true);
    if (obstacle)
        return;
    host->strategy = BY_LANES;
    host->lanes = rewrite_for_lanes(function, invariants);
    host->invariants = invariants.count;
    EACH(invariant, invariants)
        if (!invariant.is_nested)
            host->invariant_cycles += estimate_code(invariant.node).cycles;
}

/* In a loop each division waits for the last, and a processor's own is then as fast. */
void schedule_divisors(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;

    if (is_open(loop) && loop->schedule.cost.is_light && !(loop->flags & UF_LOOP_UNEVEN) &&
        !obstacle_to_lanes(loop->function))
        host->fast_path = with_prepared_divisors(loop, &host->divisors);
}
