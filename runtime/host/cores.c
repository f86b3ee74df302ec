/* Feeds a gufunc's blocks to one of its generated loops, as plan/cores.c has decided. What cannot
 * be used where it lies is copied, a few blocks at a time, in each thread's scratch. */
#include "host/packing.h"
#include "host/run.h"
#include "host/share.h"
#include "host/spread.h"
#include "host/thread_pool.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { STACK_BYTES = 24 << 10 };

typedef struct feeder {
    const uf_job *job;
    const uf_plan *plan; /* of the part */
    const uf_block *blocks;
    const uf_core_part *part;

    /* As the loop gets them */
    int64_t step[UF_MAX_CORE_OPERANDS];
    int64_t spacing[UF_MAX_CORE_OPERANDS + 2];

    atomic_bool lacks_memory;
} feeder;

static void find_steps(feeder *f, int k)
{
    const uf_block *block = &f->blocks[k];
    const uf_feed *feed = &f->part->feeds[k];

    f->step[k] = feed->is_packed ? block->bytes : f->plan->stride[0][k];
    f->spacing[k] = feed->is_packed ? 1 : block->stride[0] / block->size;
    if (feed->is_turned) {
        f->step[k] = uf_grain_of(block);
        f->spacing[k] = f->part->chunk;
    }
    if (feed->repeats)
        f->step[k] = 0;
    if (feed->repeats && f->part->way == UF_ACROSS_WAY)
        f->spacing[k] = 0;
}

static int64_t call_loop(const feeder *f, char *const data[], int64_t count, char *scratch,
                         int32_t *code)
{
    const uf_core_loop *loops = f->job->loop->cores;
    const int64_t *sizes = f->job->sizes;

    scratch += f->part->locals;
    if (f->part->way == UF_DENSE_WAY)
        return loops->host[uf_host_isa()](data, f->step, count, sizes, scratch, code);
    uf_host_spaced_loop *loop = loops->forms->across[uf_host_isa()];
    if (f->part->way != UF_ACROSS_WAY)
        loop = f->part->way == UF_SPACED_WAY ? loops->forms->spaced : loops->forms->abreast;
    return loop(data, f->step, f->spacing, count, sizes, scratch, code);
}

/* Returns where the loop finds the operand. `held` says what its buffers have from the last time.
 */
static char *fetch(const feeder *f, int k, char *here, int64_t count, uf_blocks *held)
{
    const uf_feed *feed = held->feed;
    int role = f->job->roles[k];

    if (!feed->is_packed && !feed->is_turned)
        return f->blocks[k].bytes > 0 ? here : held->scratch;
    count = feed->repeats ? 1 : count;
    if (role != UF_READS || here != held->data || count > held->count) {
        held->data = here;
        held->count = count;
        if (role & UF_READS)
            uf_fetch_blocks(held,
                            feed->repeats ? 1 : (count + f->part->width - 1) & -f->part->width);
    }
    return held->scratch + (feed->is_turned ? feed->turned : feed->packed);
}

static uf_failure run_chunks(const feeder *f, int64_t first, int64_t end, char *scratch,
                             uf_pace *pace)
{
    const uf_job *job = f->job;
    const uf_core_part *part = f->part;
    uf_blocks held[UF_MAX_CORE_OPERANDS];
    char *data[UF_MAX_CORE_OPERANDS];
    uf_cursor cursor;
    int32_t code = 0;

    for (int k = 0; k < job->operands; k++)
        held[k] = (uf_blocks){.array = job->arrays[k],
                              .block = &f->blocks[k],
                              .feed = &part->feeds[k],
                              .step = f->plan->stride[0][k],
                              .scratch = scratch,
                              .chunk = part->chunk};
    uf_seek(&cursor, f->plan, first);
    while (first < end) {
        int64_t count = uf_min(uf_min(end - first, part->chunk), uf_left_in_row(&cursor, f->plan));
        count = uf_allow(pace, count, part->strip);
        if (count == 0)
            break;
        for (int k = 0; k < job->operands; k++)
            data[k] = fetch(f, k, uf_pointer(&cursor, f->plan, k), count, &held[k]);
        int64_t done = call_loop(f, data, (count + part->width - 1) & -part->width, scratch, &code);
        if (done < count)
            return (uf_failure){first + done, code};
        for (int k = 0; k < job->operands; k++)
            if (job->roles[k] & UF_WRITES)
                uf_store_blocks(&held[k]);
        uf_advance(&cursor, f->plan, count);
        first += count;
    }
    return (uf_failure){0};
}

static uf_failure run_range(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    _Alignas(UF_CACHE_LINE) char small[STACK_BYTES];
    feeder *f = context;
    void *large = NULL;

    if (f->part->scratch > STACK_BYTES &&
        posix_memalign(&large, UF_CACHE_LINE, (size_t)f->part->scratch) != 0) {
        f->lacks_memory = true;
        return (uf_failure){0};
    }
    uf_failure failure = run_chunks(f, first, end, large ? large : small, pace);
    free(large);
    return failure;
}

/* Whether the threads do better to share each element's marked loops than to share the elements. */
static bool should_spread(const feeder *f, const uf_core_work *work, int threads)
{
    const uf_core_forms *forms = f->job->loop->cores->forms;

    if (threads == 1 || f->part->way != UF_DENSE_WAY || !forms)
        return false;
    if (forms->flags & UF_FORMS_FORCED)
        return true;
    if (work->serial_cycles >= work->dense_cycles)
        return false;
    threads = threads > 0 ? threads : uf_available_threads();
    double shared = (work->dense_cycles - work->serial_cycles) * UF_SPREAD_OVERHEAD / threads;
    return (double)f->plan->count * (work->serial_cycles + shared) <
           (double)uf_divide_up(f->plan->count, threads) * work->dense_cycles;
}

/* A task has a whole strip, unless that would leave a thread idle. */
static int64_t grain_of(const feeder *f, int threads)
{
    int64_t grain = f->part->strip;

    if (grain > f->part->width && threads == 0)
        threads = uf_available_threads();
    while (grain > f->part->width && grain / 2 * threads >= f->plan->count)
        grain /= 2;
    return grain;
}

static uf_work work_of(feeder *f, int threads)
{
    const uf_loop *loop = f->job->loop;
    const uf_core_forms *forms = loop->cores->forms;
    bool is_even = forms && forms->flags & UF_FORMS_EVEN;
    double each = uf_picoseconds_each(f->job, f->plan);

    if (is_even || f->part->picoseconds > each)
        each = f->part->picoseconds;
    uf_work work = {run_range, f, f->plan->count, grain_of(f, threads), each, loop->flags, {0}};
    if (is_even)
        work.flags &= ~(uint32_t)UF_LOOP_UNEVEN;
    work.pace = uf_pace_of(&(uf_loop){.flags = work.flags}, each);
    return work;
}

static _Thread_local const char *last_way;

const char *uf_last_core_way(void)
{
    const char *way = last_way;

    last_way = NULL;
    return way;
}

static void note_way(const uf_core_part *part, bool spreads)
{
    static const char *const names[][2] = {[UF_DENSE_WAY] = {"dense", "dense,tiled"},
                                           [UF_SPACED_WAY] = {"spaced", "spaced,tiled"},
                                           [UF_ACROSS_WAY] = {"across", "across,tiled"},
                                           [UF_ABREAST_WAY] = {"abreast", "abreast,tiled"}};
    static const char *const banded[] = {"across,banded", "across,banded,tiled"};

    last_way =
        spreads ? "dense,spread" : (part->turns > 0 ? banded : names[part->way])[part->tile > 0];
}

static uf_status run_part(const uf_job *job, const uf_plan *plan, const uf_core_plan *cores,
                          const uf_core_part *part, int threads, uf_failure *failure, uf_error *err)
{
    uf_plan own;
    feeder f;

    f.job = job;
    f.plan = uf_plan_of_part(plan, cores->axis, part, &own);
    f.blocks = cores->blocks;
    f.part = part;
    f.lacks_memory = false;
    for (int k = 0; k < job->operands; k++)
        find_steps(&f, k);
    f.spacing[job->operands] = part->turns;
    f.spacing[job->operands + 1] =
        part->turns > 0 || part->way == UF_ABREAST_WAY ? part->own_bytes : 0;

    uf_work work = work_of(&f, threads);
    bool spreads = should_spread(&f, &cores->work, threads);
    bool is_bulky = part->way == UF_ACROSS_WAY && part->scratch > UF_MOST_THREAD_BYTES;
    int before = uf_spread_over(spreads ? threads : 1);
    uf_failure first = uf_share(&work, spreads || is_bulky ? 1 : threads);
    uf_spread_over(before);
    if (part == cores->parts)
        note_way(part, spreads);

    /* A loop with a status keeps its axes in order, and has no tiles. */
    if (first.code != 0)
        first.element = first.element / part->length * plan->length[0] + part->first +
                        first.element % part->length;
    uf_keep_first(failure, first);
    if (f.lacks_memory)
        return uf_fail(err, UF_ERR_MEMORY, "no host memory for %lld bytes of scratch",
                       (long long)part->scratch);
    return uf_check_finished(work.pace.interrupt, err);
}

uf_status uf_host_run_cores(const uf_job *job, const uf_plan *plan, int threads,
                            uf_failure *failure, uf_error *err)
{
    int64_t locals = uf_scratch_bytes(job, job->loop->cores->scratch);
    uf_core_plan cores;

    if (locals < 0)
        return uf_fail(err, UF_ERR_MEMORY, "the local arrays are too large");
    *failure = (uf_failure){0};
    if (plan->count == 0)
        return UF_OK;
    uf_plan_cores(job, plan, uf_host_isa(), locals, &cores);
    for (int i = 0; i < cores.count; i++)
        UF_TRY(run_part(job, plan, &cores, &cores.parts[i], threads, failure, err));
    return UF_OK;
}
