/* Feeds a generated loop whole rows where they lie. That is all that the usual call needs: each
 * operand is contiguous along a row, or is one value for all of it. The rest is left to buffered.c.
 */
#include "base/convert.h"
#include "host/run.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

enum { SPLAT_BYTES = 2048 }; /* for a block of copies of each repeated operand */

typedef struct rows {
    const uf_job *job;
    const uf_plan *plan;
    uf_host_loop *blocks;
    uint32_t repeated; /* a bit for each such operand */
    char *data[UF_MAX_OPERANDS];
    const char *values[UF_MAX_OPERANDS]; /* that a repeated one has copies of */
} rows;

bool uf_is_usable(const uf_job *job, const uf_plan *plan, int k, uf_dtype dtype)
{
    const uf_array *array = job->arrays[k];

    return array->dtype == dtype && !(array->flags & UF_BYTESWAPPED) &&
           uf_is_aligned(plan, k, 0, uf_part_size(dtype));
}

static bool set_up(rows *r, char splats[])
{
    const uf_job *job = r->job;
    const uf_plan *plan = r->plan;
    int64_t used = 0;

    if (job->masked ||
        (plan->ndim > 1 && (plan->length[0] < UF_LONG_ROW ||
                            (!job->loop->strided && plan->length[0] & (job->loop->lanes - 1)))))
        return false;
    r->repeated = 0;
    for (int k = 0; k < job->operands; k++) {
        uf_dtype dtype = job->loop->dtypes[k];
        if (plan->stride[0][k] == uf_dtypes[dtype].size && uf_is_usable(job, plan, k, dtype))
            continue;
        if (plan->stride[0][k] != 0 || job->roles[k] != UF_READS)
            return false;
        r->repeated |= (uint32_t)1 << k;
        r->values[k] = NULL;
        r->data[k] = splats + used;
        used += (job->loop->lanes * uf_dtypes[dtype].size + UF_CACHE_LINE - 1) & -UF_CACHE_LINE;
        if (used > SPLAT_BYTES)
            return false;
    }
    return true;
}

static void repeat(rows *r, int k, char *value)
{
    uf_dtype dtype = r->job->loop->dtypes[k];
    int64_t size = uf_dtypes[dtype].size;
    uf_row from = uf_row_of(r->job->arrays[k], value, 0), first = {r->data[k], 0, dtype, false};

    uf_convert(&first, &from, 1);
    uf_convert(&(uf_row){first.data + size, size, dtype, false}, &first, r->job->loop->lanes - 1);
    r->values[k] = value;
}

/* Runs part of the row in hand, which starts with element number `first`. */
static uf_failure run_part(const rows *r, uf_host_loop *loop, int64_t first, int64_t from,
                           int64_t to)
{
    const int64_t *step = r->plan->stride[0];
    char *moved[UF_MAX_OPERANDS];
    int32_t code = 0;

    if (!loop)
        return uf_host_buffered(r->job, r->plan, first + from, first + to);
    for (int k = 0; from > 0 && k < r->job->operands; k++)
        moved[k] = r->data[k] + from * step[k];
    int64_t reached = from + loop(from > 0 ? moved : r->data, step, to - from, &code);
    return reached < to ? (uf_failure){first + reached, code} : (uf_failure){0};
}

/* A vector that straddles two cache lines costs double, so the blocks start where the last operand
 * meets one. */
static int64_t before_blocks(const rows *r, int64_t count)
{
    int last = r->job->operands - 1;

    if (count < UF_WORTH_ALIGNING || !r->job->loop->strided || r->repeated >> last & 1)
        return 0;
    return (int64_t)(-(uintptr_t)r->data[last] % UF_CACHE_LINE) / r->plan->stride[0][last];
}

static uf_failure run_row(const rows *r, int64_t first, int64_t count)
{
    const uf_loop *loop = r->job->loop;
    int64_t head = before_blocks(r, count);
    int64_t tail = r->blocks ? head + ((count - head) & -(int64_t)loop->lanes) : head;
    uf_failure failure = {0};

    if (head > 0)
        failure = run_part(r, loop->strided, first, 0, head);
    if (tail > head && failure.code == 0)
        failure = run_part(r, r->blocks, first, head, tail);
    if (count > tail && failure.code == 0)
        failure = run_part(r, loop->strided, first, tail, count);
    return failure;
}

/* Runs `height` rows of `count` elements, from the cursor on along axis 1. */
static uf_failure run_rows(rows *r, const uf_cursor *cursor, int64_t first, int64_t count,
                           int64_t height)
{
    const int operands = r->job->operands;
    char *at[UF_MAX_OPERANDS];

    for (int k = 0; k < operands; k++)
        at[k] = uf_pointer(cursor, r->plan, k);
    for (;; first += count) {
        for (int k = 0; k < operands; k++) {
            if (!(r->repeated >> k & 1))
                r->data[k] = at[k];
            else if (r->values[k] != at[k])
                repeat(r, k, at[k]);
        }
        uf_failure failure = run_row(r, first, count);
        if (failure.code != 0 || --height == 0)
            return failure;
        for (int k = 0; k < operands; k++)
            at[k] += r->plan->stride[1][k];
    }
}

uf_failure uf_host_sweep(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end)
{
    _Alignas(UF_CACHE_LINE) char splats[SPLAT_BYTES];
    uf_failure failure = {0};
    uf_cursor cursor;
    rows r;

    r.job = job;
    r.plan = plan;
    r.blocks = job->loop->blocks[uf_host_isa()];
    if (!set_up(&r, splats))
        return uf_host_buffered(job, plan, first, end);
    if (plan->ndim == 1 && !r.repeated) { /* a small call would notice the cursor */
        for (int k = 0; k < job->operands; k++)
            r.data[k] = plan->data[k] + first * plan->stride[0][k];
        return run_row(&r, first, end - first);
    }
    while (failure.code == 0 && first < end) {
        uf_seek(&cursor, plan, first);
        int64_t count = uf_min(end - first, uf_left_in_row(&cursor, plan));
        int64_t height = plan->ndim > 1 && count == plan->length[0]
                             ? uf_min((end - first) / count, plan->length[1] - cursor.index[1])
                             : 1;
        failure = run_rows(&r, &cursor, first, count, height);
        first += count * height;
    }
    return failure;
}

bool uf_sweep_in_steps(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end,
                       uf_pace *pace, uf_failure *failure)
{
    _Alignas(UF_CACHE_LINE) char splats[SPLAT_BYTES];
    rows r = {.job = job, .plan = plan, .blocks = job->loop->blocks[uf_host_isa()]};

    if (plan->ndim != 1 || !set_up(&r, splats))
        return false;
    for (int k = 0; k < job->operands; k++)
        if (r.repeated >> k & 1)
            repeat(&r, k, plan->data[k]);
    while (first < end && failure->code == 0) {
        int64_t count = uf_allow(pace, end - first, job->loop->lanes);
        if (count == 0)
            break;
        for (int k = 0; k < job->operands; k++)
            if (!(r.repeated >> k & 1))
                r.data[k] = plan->data[k] + first * plan->stride[0][k];
        *failure = run_row(&r, first, count);
        first += count;
    }
    return true;
}
