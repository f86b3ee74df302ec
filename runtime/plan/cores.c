#include "plan/cores.h"

#include "plan/records.h"
#include "plan/tuning.h"

#include <math.h>
#include <string.h>

/* A call, with one of its axes taken for the first. */
typedef struct planner {
    const uf_job *job;
    const uf_plan *plan;
    const uf_core_forms *forms;
    const uf_core_plan *cores;
    uf_isa isa;
    int64_t locals;
    int axis;
} planner;

static int64_t step_of(const planner *p, int k)
{
    return p->plan->stride[p->axis][k];
}

/* How many rows have the same blocks of operand k. Tiles let them share one copy. */
static int64_t reuses(const planner *p, int k)
{
    int second = p->axis == 0 ? 1 : 0;
    bool may_tile = p->plan->ndim > 1 && p->plan->ndim < UF_MAX_DIMS &&
                    !(p->job->loop->flags & (UF_LOOP_STATUS | UF_LOOP_IN_ORDER));

    return may_tile && p->job->roles[k] == UF_READS && step_of(p, k) != 0 &&
                   p->plan->stride[second][k] == 0
               ? p->plan->length[second]
               : 1;
}

/* Feeding */

/* Whether it has the function's dtype, and all its numbers are on one line. */
static bool is_one_run(const uf_block *block)
{
    return block->is_exact && block->ndim == 1 &&
           (block->is_dense || uf_grain_of(block) == block->size);
}

static bool has_spacing(const planner *p, int k)
{
    const uf_block *block = &p->cores->blocks[k];

    return is_one_run(block) && block->stride[0] % block->size == 0 &&
           uf_is_aligned(p->plan, k, 0, uf_grain_of(block));
}

/* Lanes that are left over work on copies, so `fills_lanes` is needed to use an array itself. */
static uf_feed feed_for(const planner *p, int k, uf_core_way way, bool fills_lanes)
{
    const uf_block *block = &p->cores->blocks[k];
    uf_feed feed = {.repeats =
                        block->bytes == 0 || (p->job->roles[k] == UF_READS && step_of(p, k) == 0)};

    if (block->bytes == 0)
        return feed;
    if (uf_is_whole(p->job, k)) {
        bool is_a_run = fills_lanes && step_of(p, k) == block->bytes;
        feed.is_packed = !has_spacing(p, k) || !block->is_dense ||
                         (way == UF_ACROSS_WAY && !feed.repeats && !is_a_run);
        return feed;
    }
    if (way != UF_ACROSS_WAY || feed.repeats) {
        feed.is_packed = !has_spacing(p, k) || (way != UF_SPACED_WAY && !block->is_dense);
        return feed;
    }
    if (fills_lanes && has_spacing(p, k) && step_of(p, k) == uf_grain_of(block) &&
        uf_grain_of(block) == block->size && block->stride[0] != 0)
        return feed;
    feed.is_turned = block->bytes > uf_grain_of(block);
    feed.is_packed = !feed.is_turned || !is_one_run(block);
    return feed;
}

static int64_t take(uf_core_part *part, int64_t bytes)
{
    int64_t offset = part->scratch;

    part->scratch += (bytes + UF_CACHE_LINE - 1) & -UF_CACHE_LINE;
    return offset;
}

static void lay_out(const planner *p, uf_core_part *part)
{
    int64_t copied = 0; /* for each element */

    for (int k = 0; k < p->job->operands; k++) {
        const uf_feed *feed = &part->feeds[k];
        if (!feed->repeats)
            copied += (feed->is_packed + feed->is_turned) * p->cores->blocks[k].bytes;
    }
    part->own_bytes = p->locals;
    if (part->way == UF_ACROSS_WAY)
        part->own_bytes += p->forms->state_bytes;
    if (part->turns > 0) {
        part->own_bytes = (part->own_bytes + 15) & -16; /* so that each state is aligned */
        part->chunk = uf_min(UF_STRIP_BYTES / (copied + part->own_bytes), UF_WIDEST_STRIP);
    } else {
        part->chunk = copied > 0 ? UF_PACKED_BYTES / copied : part->length;
    }
    part->chunk = uf_min(part->chunk, part->length);
    part->chunk = uf_max(part->chunk & -part->width, part->width);
    part->scratch = 0;
    for (int k = 0; k < p->job->operands; k++) {
        uf_feed *feed = &part->feeds[k];
        int64_t blocks = feed->repeats ? 1 : part->chunk, bytes = p->cores->blocks[k].bytes;
        feed->packed = feed->is_packed ? take(part, blocks * bytes) : 0;
        feed->turned = feed->is_turned ? take(part, blocks * bytes) : 0;
    }
    part->locals = take(part, part->own_bytes * (part->turns > 0 ? part->chunk : part->width));
}

/* Time */

/* For each number, of going through a block in its order. */
static double missing(const uf_block *block)
{
    int64_t wasted = uf_min(uf_magnitude(block->stride[0]), UF_CACHE_LINE) - block->size;

    return (double)uf_max(wasted, 0) / UF_CACHE_LINE * UF_MISS_PICOSECONDS;
}

static double time_to_feed(const planner *p, int k, const uf_core_part *part)
{
    const uf_block *block = &p->cores->blocks[k];
    const uf_feed *feed = &part->feeds[k];
    double each = 0;

    if (feed->is_packed)
        each += UF_PACKING_PICOSECONDS;
    if (feed->is_turned)
        each += block->size < 4 ? UF_NARROW_TURNING_PICOSECONDS
                                : UF_TURNING_PICOSECONDS_PER_BYTE * (double)block->size;
    if (feed->is_packed || feed->is_turned)
        each += missing(block);
    each *= (double)(block->elements + feed->is_turned) *
            (p->job->roles[k] == (UF_READS | UF_WRITES) ? 2 : 1);
    return each / (double)(feed->repeats ? part->length : reuses(p, k));
}

/* How many times as fast the function's code is in vectors, whichever loop the lanes run along. */
static double gain_of(const planner *p)
{
    if (!p->forms->across[p->isa])
        return UF_VECTOR_GAIN;
    int lanes = uf_lanes_in_register(p->isa, p->forms->bits);
    double share = (double)p->forms->vector_share / lanes + p->forms->lane_share;
    return share * lanes > 1 ? 1 / share : lanes;
}

static double time_across(const planner *p, const uf_core_part *part)
{
    const uf_core_work *work = &p->cores->work;
    double share = 1 / gain_of(p), each_access = 0;
    int64_t bytes = p->locals; /* that a lane has for itself */
    bool has_own_block = p->locals > 0;

    for (int k = 0; k < p->job->operands; k++) {
        bytes += part->feeds[k].repeats ? 0 : p->cores->blocks[k].bytes;
        has_own_block |= !part->feeds[k].repeats && p->cores->blocks[k].elements > 1;
    }
    if (has_own_block)
        share += (UF_SCATTERING_FACTOR - 1) * p->forms->lane_share;
    if (bytes * part->width > UF_FIRST_CACHE_BYTES)
        each_access = p->forms->bits / 8.0 * UF_CROWDING_PICOSECONDS_PER_BYTE;
    return work->scalar_cycles * share * UF_PICOSECONDS_PER_CYCLE + work->accesses * each_access;
}

static double time_to_run(const planner *p, const uf_core_part *part)
{
    const uf_core_work *work = &p->cores->work;
    double worst_miss = 0;

    if (part->way == UF_DENSE_WAY)
        return (work->dense_cycles + UF_ELEMENT_CYCLES) * UF_PICOSECONDS_PER_CYCLE;
    if (part->way == UF_ACROSS_WAY)
        return time_across(p, part);
    if (part->way == UF_ABREAST_WAY)
        return (fmax(p->forms->abreast_cycles(p->job->sizes, gain_of(p)),
                     work->dense_cycles / (double)part->width) +
                UF_ELEMENT_CYCLES) *
               UF_PICOSECONDS_PER_CYCLE;
    for (int k = 0; k < p->job->operands; k++)
        if (!part->feeds[k].is_packed && missing(&p->cores->blocks[k]) > worst_miss)
            worst_miss = missing(&p->cores->blocks[k]);
    return (work->scalar_cycles + UF_ELEMENT_CYCLES) * UF_PICOSECONDS_PER_CYCLE +
           work->accesses * worst_miss;
}

static bool is_forced(const planner *p)
{
    return p->forms->flags & UF_FORMS_FORCED;
}

/* Whether it goes through matrices again and again, as their product does. They had better stay in
 * the cache until it has done. */
static bool reuses_matrices(const planner *p)
{
    bool has_matrix = false;
    double numbers = 0;

    for (int k = 0; k < p->job->operands; k++) {
        has_matrix |= uf_rank(p->job, k) > 1;
        numbers += (double)p->cores->blocks[k].elements;
    }
    return has_matrix && p->cores->work.accesses > UF_MUCH_REUSE * numbers;
}

/* How many turns of a loop some lanes are to run before the next ones do; 0 for all. Each turn
 * takes a row of every block that is used where it lies, and only so many rows can be read at once.
 */
static int64_t turns_for(const planner *p, const uf_core_part *part)
{
    int64_t blocks = 0;
    double bytes = 0;

    if (part->way != UF_ACROSS_WAY || p->forms->state_bytes == 0 || part->length < part->width)
        return 0;
    if (is_forced(p))
        return 1 + p->plan->count / 2 % 2;
    for (int k = 0; k < p->job->operands; k++) {
        const uf_feed *feed = &part->feeds[k];
        const uf_block *block = &p->cores->blocks[k];
        if (feed->repeats || feed->is_packed || feed->is_turned || block->elements <= UF_MOST_TURNS)
            continue;
        blocks++;
        bytes += (double)uf_magnitude(block->stride[0]) * (double)block->elements;
    }
    if (blocks == 0 || part->length == part->width || bytes < UF_WORTH_PAUSING ||
        reuses_matrices(p))
        return 0;
    if (bytes < UF_CACHED_BYTES)
        return UF_CACHED_TURNS;
    return uf_max(uf_min(UF_ROWS_AT_ONCE / blocks, UF_MOST_TURNS), UF_FEWEST_TURNS);
}

/* As wide as a chunk, unless an interrupt would then have to wait. */
static int64_t strip_of(const planner *p, const uf_core_part *part)
{
    int64_t strip = part->width;

    if (part->turns == 0)
        return strip;
    int64_t most = p->forms->flags & UF_FORMS_EVEN ? part->chunk : UF_UNEVEN_STRIP;
    while (strip < most && 2 * (double)strip * part->picoseconds < UF_STRIP_SECONDS * 1e12)
        strip *= 2;
    return strip;
}

static int64_t width_of(const planner *p, uf_core_way way, int64_t length)
{
    if (way == UF_ACROSS_WAY)
        return uf_width_of(p->isa, p->forms->bits, p->forms->parts);
    if (way == UF_ABREAST_WAY)
        return length < UF_ABREAST ? 2 : UF_ABREAST;
    return 1;
}

/* The first `length` elements along the axis, run in one way. */
static void weigh(const planner *p, uf_core_way way, int64_t length, uf_core_part *part)
{
    part->first = part->tile = 0;
    part->length = length;
    part->way = way;
    part->width = width_of(p, way, length);
    for (int k = 0; k < p->job->operands; k++)
        part->feeds[k] = feed_for(p, k, way, length >= part->width);
    part->turns = turns_for(p, part);
    lay_out(p, part);

    part->picoseconds = time_to_run(p, part);
    if (length < part->width)
        part->picoseconds *= (double)part->width / (double)length;
    for (int k = 0; k < p->job->operands; k++)
        part->picoseconds += time_to_feed(p, k, part);
    part->strip = strip_of(p, part);
}

/* Choosing */

/* One element at a time. */
static void plan_alone(const planner *p, uf_core_part *part)
{
    bool is_strided = false;
    uf_core_part spaced;

    weigh(p, UF_DENSE_WAY, p->plan->length[0], part);
    for (int k = 0; k < p->job->operands; k++)
        is_strided |= part->feeds[k].is_packed && has_spacing(p, k);
    if (!is_strided || !p->forms || !p->forms->spaced)
        return;
    weigh(p, UF_SPACED_WAY, part->length, &spaced);
    if (spaced.picoseconds < part->picoseconds || part->locals > UF_MOST_COPIED_BYTES ||
        is_forced(p))
        *part = spaced;
}

/* The elements that do not fill a vector. They must get the same bits as the others. False if there
 * is no way to give them those. */
static bool plan_rest(const planner *p, int64_t length, uf_core_part *part)
{
    uf_core_part spaced;

    weigh(p, UF_ACROSS_WAY, length, part);
    bool fits = part->scratch <= UF_MOST_COPIED_BYTES;
    if (p->forms->flags & UF_FORMS_OWN_BITS)
        return fits || uf_needs_lanes(p->job, p->isa);
    weigh(p, UF_SPACED_WAY, length, &spaced);
    if (!fits || (spaced.picoseconds < part->picoseconds && !is_forced(p)))
        *part = spaced;
    return true;
}

/* Fills in one or two parts, and gives their number. 0 if lanes cannot run along this axis. */
static int plan_across(const planner *p, uf_core_part parts[2])
{
    int64_t length = p->plan->length[p->axis];
    int64_t whole = length & -width_of(p, UF_ACROSS_WAY, length);
    int count = 0;

    if (whole > 0) {
        weigh(p, UF_ACROSS_WAY, whole, &parts[count++]);
        if (parts[0].scratch > UF_MOST_THREAD_BYTES && !uf_needs_lanes(p->job, p->isa))
            return 0;
    }
    if (whole < length) {
        if (!plan_rest(p, length - whole, &parts[count]))
            return 0;
        parts[count++].first = whole;
    }
    return parts[0].way == UF_ACROSS_WAY ? count : 0;
}

/* The same for elements abreast. The rest run dense, which must give them the same bits. */
static int plan_abreast(const planner *p, uf_core_part parts[2])
{
    int64_t length = p->plan->length[p->axis],
            whole = length & -width_of(p, UF_ABREAST_WAY, length);

    weigh(p, UF_ABREAST_WAY, whole, &parts[0]);
    if (parts[0].scratch > UF_MOST_THREAD_BYTES)
        return 0;
    if (whole == length)
        return 1;
    weigh(p, UF_DENSE_WAY, length - whole, &parts[1]);
    parts[1].first = whole;
    return p->forms->flags & UF_FORMS_OWN_BITS ? 0 : 2;
}

static double mean_time(const uf_core_part parts[], int count)
{
    double time = 0, length = 0;

    for (int i = 0; i < count; i++) {
        time += parts[i].picoseconds * (double)parts[i].length;
        length += (double)parts[i].length;
    }
    return time / length;
}

/* Takes a way for several elements at once, if along some axis it is faster than `best`. Returns
 * the lesser time. */
static double try_together(planner p, int (*plan)(const planner *, uf_core_part[2]), int64_t fewest,
                           double best, uf_core_plan *cores)
{
    bool keeps_order = p.job->loop->flags & UF_LOOP_STATUS;
    uf_core_part parts[2];

    for (p.axis = 0; p.axis < (keeps_order ? 1 : p.plan->ndim); p.axis++) {
        int count = p.plan->length[p.axis] >= fewest ? plan(&p, parts) : 0;
        if (count == 0 || mean_time(parts, count) >= best)
            continue;
        best = mean_time(parts, count);
        cores->axis = p.axis;
        cores->count = count;
        memcpy(cores->parts, parts, (size_t)count * sizeof *parts);
    }
    return best;
}

static bool can_go_abreast(const planner *p)
{
#ifdef __x86_64__
    if (p->isa == UF_ISA_BASE)
        return false;
#endif
    return p->forms->abreast != NULL;
}

/* Where the ways are forced, three elements go abreast, and so does any even number after that. */
static void plan_together(const planner *p, uf_core_plan *cores)
{
    double best = is_forced(p) ? INFINITY : cores->parts[0].picoseconds / UF_ACROSS_MARGIN;

    if (p->locals > UF_MOST_THREAD_BYTES)
        return;
    if (p->forms->across[p->isa])
        best = try_together(*p, plan_across, UF_FEWEST_ACROSS, best, cores);
    if (is_forced(p))
        best = (p->plan->count < 4 ? p->plan->count == 3 : p->plan->count % 2 == 0) ? INFINITY : 0;
    if (can_go_abreast(p))
        (void)try_together(*p, plan_abreast, 2, best, cores);
}

/* Where every row has the same blocks of an input, a tile of those stays in the cache for them all.
 * One that is copied is then copied once. */
static void cut_into_tiles(const planner *p, uf_core_plan *cores)
{
    uf_core_part *part = &cores->parts[0];
    int64_t bytes = 0;
    bool is_copied = false;

    for (int k = 0; k < p->job->operands; k++) {
        if (reuses(p, k) == 1)
            continue;
        bytes += cores->blocks[k].bytes;
        is_copied |= part->feeds[k].is_packed || part->feeds[k].is_turned;
    }
    if (bytes == 0)
        return;
    int64_t tile =
        is_copied ? part->chunk : uf_max((UF_TILE_BYTES / bytes) & -part->width, part->width);
    int64_t left = part->length % tile;
    if (part->length <= tile)
        return;
    if (left > 0) {
        memmove(part + 1, part, (size_t)cores->count++ * sizeof *part);
        part->length -= left;
        part[1].first = part->length;
        part[1].length = left;
    }
    part->tile = tile;
}

void uf_plan_cores(const uf_job *job, const uf_plan *plan, uf_isa isa, int64_t locals,
                   uf_core_plan *cores)
{
    planner p = {job, plan, job->loop->cores->forms, cores, isa, locals, 0};

    for (int k = 0; k < job->operands; k++)
        cores->blocks[k] = uf_block_of(job, k);
    cores->work = p.forms ? p.forms->work(job->sizes, gain_of(&p)) : (uf_core_work){0};
    cores->axis = 0;
    cores->count = 1;
    if (uf_outputs_overlap(job)) {
        weigh(&p, UF_DENSE_WAY, plan->length[0], &cores->parts[0]);
        return;
    }
    plan_alone(&p, &cores->parts[0]);
    if (uf_needs_lanes(job, isa))
        (void)try_together(p, plan_across, 1, INFINITY, cores);
    else if (p.forms && plan->count > 1)
        plan_together(&p, cores);
    p.axis = cores->axis;
    cut_into_tiles(&p, cores);
}

static void add_axis(uf_plan *to, const uf_plan *from, int axis, int64_t length, int64_t factor)
{
    for (int k = 0; k < from->arrays; k++)
        to->stride[to->ndim][k] = from->stride[axis][k] * factor;
    to->length[to->ndim++] = length;
    to->count *= length;
}

const uf_plan *uf_plan_of_part(const uf_plan *plan, int axis, const uf_core_part *part,
                               uf_plan *own)
{
    if (axis == 0 && part->tile == 0 && part->length == plan->length[0])
        return plan;
    own->arrays = plan->arrays;
    own->ndim = 0;
    own->count = 1;
    for (int k = 0; k < plan->arrays; k++)
        own->data[k] = plan->data[k] + part->first * plan->stride[axis][k];
    add_axis(own, plan, axis, part->tile ? part->tile : part->length, 1);
    for (int other = 0; other < plan->ndim; other++) {
        if (other != axis)
            add_axis(own, plan, other, plan->length[other], 1);
        if (own->ndim == 2 && part->tile)
            add_axis(own, plan, axis, part->length / part->tile, part->tile);
    }
    return own;
}
