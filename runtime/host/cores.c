/* Feeds a gufunc's blocks to its generated loop. Those that are dense and of the function's dtype
 * are used where they lie. The rest are packed, a few at a time, in each thread's scratch. */
#include "base/convert.h"
#include "host/run.h"
#include "host/share.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 24 << 10,
    SHORT_RUN = 16,
};

typedef struct feed {
    uf_block block;
    bool is_packed;
    bool repeats;   /* one block serves a whole row */
    int64_t offset; /* of its packed blocks in the scratch */
} feed;

typedef struct feeder {
    const uf_job *job;
    const uf_plan *plan;
    feed feeds[UF_MAX_CORE_OPERANDS];
    int64_t chunk;           /* elements of the loop shape in one call */
    int64_t locals, scratch; /* where the function's own scratch starts, and the size of it all */
    atomic_bool lacks_memory;
} feeder;

/* Copies `count` blocks, `step` bytes apart in the array, into their dense form or out of it. */
static void exchange(const feeder *f, int k, char *real, int64_t step, char *dense, int64_t count,
                     bool inward)
{
    const uf_block *block = &f->feeds[k].block;
    struct {
        int64_t length, real, dense, index;
    } axes[UF_MAX_CORE_DIMS + 1];
    int ndim = block->ndim + 1, inner = 0;

    for (int64_t axis = 0, pitch = block->size; axis < block->ndim;
         pitch *= block->length[axis++]) {
        axes[axis].length = block->length[axis];
        axes[axis].real = block->stride[axis];
        axes[axis].dense = pitch;
    }
    axes[ndim - 1].length = count;
    axes[ndim - 1].real = step;
    axes[ndim - 1].dense = block->bytes;
    for (int axis = 0; axis < ndim; axis++) {
        axes[axis].index = 0;
        if (axes[inner].length < SHORT_RUN && axes[axis].length > axes[inner].length)
            inner = axis;
    }

    uf_row array = uf_row_of(f->job->arrays[k], real, axes[inner].real);
    uf_row buffer = {dense, axes[inner].dense, block->dtype, false};
    for (int axis = 0; axis < ndim;) {
        uf_convert_through(inward ? &buffer : &array, inward ? &array : &buffer, block->through,
                           axes[inner].length);
        for (axis = 0; axis < ndim; axis++) {
            if (axis == inner)
                continue;
            int64_t move = ++axes[axis].index < axes[axis].length ? 1 : 1 - axes[axis].length;
            array.data += move * axes[axis].real;
            buffer.data += move * axes[axis].dense;
            if (move == 1)
                break;
            axes[axis].index = 0;
        }
    }
}

static uf_failure run_chunks(const feeder *f, int64_t first, int64_t end, char *scratch,
                             uf_pace *pace)
{
    const uf_job *job = f->job;
    uf_host_core_loop *loop = job->loop->cores->host[uf_host_isa()];
    char *real[UF_MAX_CORE_OPERANDS] = {0}, *data[UF_MAX_CORE_OPERANDS];
    int64_t step[UF_MAX_CORE_OPERANDS];
    uf_cursor cursor;
    int32_t code = 0;

    uf_seek(&cursor, f->plan, first);
    while (first < end) {
        int64_t count = uf_min(uf_min(end - first, f->chunk), uf_left_in_row(&cursor, f->plan));
        count = uf_allow(pace, count, 1);
        if (count == 0)
            break;
        for (int k = 0; k < job->operands; k++) {
            const feed *feed = &f->feeds[k];
            char *here = feed->block.bytes > 0 ? uf_pointer(&cursor, f->plan, k) : scratch;
            bool is_there = feed->repeats && here == real[k];
            data[k] = feed->is_packed ? scratch + feed->offset : here;
            step[k] = feed->repeats     ? 0
                      : feed->is_packed ? feed->block.bytes
                                        : f->plan->stride[0][k];
            real[k] = here;
            if (feed->is_packed && job->roles[k] & UF_READS && !is_there)
                exchange(f, k, here, f->plan->stride[0][k], data[k], feed->repeats ? 1 : count,
                         true);
        }
        int64_t done = loop(data, step, count, job->sizes, scratch + f->locals, &code);
        if (done < count)
            return (uf_failure){first + done, code};
        for (int k = 0; k < job->operands; k++)
            if (f->feeds[k].is_packed && job->roles[k] & UF_WRITES)
                exchange(f, k, real[k], f->plan->stride[0][k], data[k], count, false);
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

    if (f->scratch > STACK_BYTES &&
        posix_memalign(&large, UF_CACHE_LINE, (size_t)f->scratch) != 0) {
        f->lacks_memory = true;
        return (uf_failure){0};
    }
    uf_failure failure = run_chunks(f, first, end, large ? large : small, pace);
    free(large);
    return failure;
}

static void lay_out(feeder *f)
{
    int64_t packed = 0;

    for (int k = 0; k < f->job->operands; k++) {
        feed *feed = &f->feeds[k];
        const uf_block *block = &feed->block;
        feed->block = uf_block_of(f->job, k);
        feed->repeats =
            block->bytes == 0 || (f->job->roles[k] == UF_READS && f->plan->stride[0][k] == 0);
        feed->is_packed =
            block->bytes > 0 && !(block->is_dense && block->is_exact &&
                                  uf_is_aligned(f->plan, k, 0, uf_part_size(block->dtype)));
        packed += feed->is_packed && !feed->repeats ? block->bytes : 0;
    }
    f->chunk = packed > 0 ? uf_max(UF_PACKED_BYTES / packed, 1) : INT64_MAX;
    f->locals = 0;
    for (int k = 0; k < f->job->operands; k++) {
        feed *feed = &f->feeds[k];
        feed->offset = f->locals;
        if (feed->is_packed)
            f->locals += (feed->block.bytes * (feed->repeats ? 1 : f->chunk) + UF_CACHE_LINE - 1) &
                         -UF_CACHE_LINE;
    }
}

uf_status uf_host_run_cores(const uf_job *job, const uf_plan *plan, int threads,
                            uf_failure *failure, uf_error *err)
{
    int64_t locals = uf_scratch_bytes(job, job->loop->cores->scratch);
    feeder f;

    if (locals < 0)
        return uf_fail(err, UF_ERR_MEMORY, "the local arrays are too large");
    f.job = job;
    f.plan = plan;
    f.lacks_memory = false;
    lay_out(&f);
    f.scratch = f.locals + locals;

    double each = uf_picoseconds_each(job, plan);
    uf_work work = {
        run_range, &f, plan->count, 1, each, job->loop->flags, uf_pace_of(job->loop, each)};
    *failure = uf_share(&work, threads);
    if (f.lacks_memory)
        return uf_fail(err, UF_ERR_MEMORY, "no host memory for %lld bytes of scratch",
                       (long long)f.scratch);
    return uf_check_finished(work.pace.interrupt, err);
}
