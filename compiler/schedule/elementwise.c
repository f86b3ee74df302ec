/* Chooses how an elementwise loop runs on the CPU. It starts as a loop that the C compiler is left
 * to do its best with. Then the first rewrite that has something to offer gets it. */
#include "analysis/cost.h"
#include "analysis/vectors.h"
#include "lower/lower.h"
#include "normal/normal.h"
#include "schedule/schedule.h"
#include "simd/deferring.h"
#include "tree/tuning.h"

void defer_effects(Loop *loop)
{
    if (loop->flags & UF_LOOP_IN_ORDER && !loop->signature && loop->targets & HOST_TARGETS &&
        !sees_environment(loop))
        loop->schedule.host.without_effects =
            with_effects_deferred(loop->schedule.vector_forms, loop->function);
}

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

    return !loop->signature && loop->targets & HOST_TARGETS && !host->obstacle && !host->fast_path;
}

void schedule_plain_products(Loop *loop)
{
    if (is_open(loop) && !loop->schedule.cost.is_heavy && !loop->schedule.vector_forms->is_forced)
        loop->schedule.host.fast_path = with_plain_products(loop);
}

static bool is_math(const Node *node)
{
    return is_vector_math(node) || is_complex_product(node);
}

/* Our lanes have at least 32 bits. The C compiler can fit more narrow numbers in a register. */
static bool is_narrow(const Loop *loop)
{
    EACH(operand, loop->operands)
        if (type_of_dtype(operand.dtype)->size > 2)
            return false;
    return true;
}

/* In a loop each division waits for the last, and a processor's own is then as fast. */
void schedule_divisors(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;

    if (!is_open(loop) || !loop->schedule.cost.is_light || loop->flags & UF_LOOP_UNEVEN ||
        obstacle_to_normal_form(loop->function) ||
        find_through_calls(loop->function->body, is_math))
        return;
    Symbol *copy = with_prepared_divisors(loop, &host->divisors);
    if (copy && is_narrow(loop) && is_plain_arithmetic(loop->function->body) &&
        !loop->schedule.vector_forms->is_forced)
        host->fast_path = copy;
    else if (copy)
        host->by_divisors = vectorise_elements(loop, copy, TAKES_DIVISORS).loop;
}

/* Before AVX-512, no instruction converts 64-bit integers to reals; and none divides them. */
static bool lacks_instruction(const Node *node)
{
    if (node->kind == N_CAST && node->type->kind == TY_FLOAT)
        node = OPERAND(node);
    else if (!is_binary(node, OPS_DIVISION))
        return false;
    return node->type->kind == TY_INT && node->type->size == 8;
}

/* C compilers are slow to make bytes of the comparisons of wider numbers. */
static bool packs_truths(const Loop *loop)
{
    bool gives_truths = false, takes_wide = false;

    EACH(operand, loop->operands) {
        gives_truths |= operand.role & UF_WRITES && operand.dtype == UF_BOOL;
        takes_wide |= operand.role & UF_READS && type_of_dtype(operand.dtype)->size >= 4;
    }
    return gives_truths && takes_wide;
}

/* The function that the vectoriser is to get, or NULL. */
static Symbol *candidate(const Loop *loop)
{
    bool is_wanted = loop->schedule.vector_forms->is_forced || loop->schedule.cost.is_heavy ||
                     !is_plain_arithmetic(loop->function->body) || packs_truths(loop) ||
                     find_through_calls(loop->function->body, lacks_instruction);

    return is_open(loop) && is_wanted ? loop->function : loop->schedule.host.without_effects;
}

void normalise_loop(Loop *loop)
{
    Symbol *function = candidate(loop);

    if (function && obstacle_to_normal_form(function))
        loop->schedule.host.obstacle = obstacle_to_normal_form(function);
    else if (function)
        normalise(function);
}

/* On AVX2, which most machines have. */
static bool pays(const Vectorised *made)
{
    int lanes = 256 / made->loop.function->shape.bits;
    Tally t = made->tally;

    return t.vector / lanes + t.each_lane < t.scalar || t.spared > t.scalar / 2;
}

void schedule_vectors(Loop *loop)
{
    HostSchedule *host = &loop->schedule.host;
    VectorForms *forms = loop->schedule.vector_forms;
    Symbol *function = candidate(loop);

    if (!function || !function->normal)
        return;
    bool has_effects = function == host->without_effects;
    Vectorised made = vectorise_elements(loop, function, has_effects ? DEFERS_EFFECTS : NO_EXTRA);
    if (!pays(&made) && !forms->is_forced) {
        host->obstacle = "work that must be done lane by lane, which is most of it";
        return;
    }
    /* Which elements give up depends on their neighbours, so they must get the same code again. */
    bool may_restart = !has_effects && !(loop->flags & UF_LOOP_HEAP);
    bool is_uneven = may_restart && made.uneven_loops.count > 0;
    Symbol *impatient =
        is_uneven ? with_long_loops_deferred(forms, function, made.uneven_loops) : NULL;
    if (impatient)
        made = vectorise_elements(loop, impatient, DEFERS_LONG_LOOPS);
    host->strategy = BY_VECTORS;
    host->obstacle = NULL;
    host->vectors = made.loop;
    host->spared_share = made.tally.spared / made.tally.scalar;
}
