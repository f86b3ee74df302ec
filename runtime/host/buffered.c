/* Feeds a range of a plan's elements to a generated loop, a chunk at a time.
 *
 * A generated loop takes only its own dtypes, and its fast form only contiguous or repeated
 * operands in whole blocks. Operands that are already so are used where they lie. The rest go
 * through small buffers, which is how casts, strides, short rows, masks and tails all reach the
 * same vector code, and so get the same bits. */
#include "base/convert.h"
#include "host/run.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

#include <string.h>

enum { SCRATCH_BYTES = (UF_MAX_OPERANDS * 16 + 1) * UF_MAX_LANES }; /* a block of the widest call */

typedef struct feed {
    int64_t size;     /* of an element in the loop's dtype */
    bool usable;      /* by uf_is_usable */
    int64_t dense;    /* so many consecutive elements are contiguous, */
    int64_t repeated; /* or are one and the same */
    int64_t period;   /* or repeat a short pattern of this length, */
    int64_t periodic; /* so many */
    char *buffer;
    const char *splat;   /* the element that the buffer holds a block of copies of, if any */
    const char *pattern; /* or the start of the pattern that it is full of */
} feed;

typedef struct sweep {
    const uf_job *job;
    const uf_plan *plan;
    uf_host_loop *blocks; /* NULL to use only the strided loop */
    int64_t lanes;
    bool by_rows;     /* a chunk ends with its row */
    int64_t room;     /* elements in a buffer */
    int64_t capacity; /* of a chunk */
    uf_cursor cursor;
    feed feeds[UF_MAX_ARRAYS];
    char *data[UF_MAX_OPERANDS];
    int64_t step[UF_MAX_OPERANDS];
} sweep;

static uf_dtype loop_dtype(const uf_job *job, int k)
{
    return k < job->operands ? job->loop->dtypes[k] : UF_BOOL;
}

/* Whether operand k never needs more buffer than one block. */
static bool flows(const sweep *s, int k)
{
    const feed *f = &s->feeds[k];
    int64_t span = s->by_rows ? s->plan->length[0] : s->plan->count;

    return f->repeated >= span || (f->usable && (f->dense >= span || (s->by_rows && !s->blocks)));
}

static void choose_method(sweep *s)
{
    const uf_loop *loop = s->job->loop;
    int64_t row = s->plan->length[0];
    int64_t gathering = 0; /* picoseconds for an element */

    for (int k = 0; k < s->job->operands; k++)
        if (s->feeds[k].usable && s->feeds[k].dense < row && s->feeds[k].repeated < row)
            gathering += UF_GATHER_PICOSECONDS;
    bool is_better_strided = row < loop->lanes || loop->cost < gathering;
    s->blocks = loop->blocks[uf_host_isa()];
    s->by_rows = s->plan->ndim == 1 || row >= UF_LONG_ROW;
    if (loop->strided && (s->by_rows || row >= UF_STRIDED_ROW) && is_better_strided &&
        !s->job->masked) {
        s->blocks = NULL;
        s->by_rows = true;
    }
    s->by_rows &= !s->job->masked;
    s->lanes = s->blocks ? loop->lanes : 1;
}

/* An input that is broadcast over short rows, like the (3,) in (n,3) + (3,), needs buffering once.
 */
static void find_period(sweep *s, int k)
{
    const uf_plan *plan = s->plan;
    feed *f = &s->feeds[k];
    int64_t period = 1;
    int axis = 0;

    for (; axis < plan->ndim && (axis == 0 || plan->stride[axis][k] != 0); axis++)
        period *= plan->length[axis];
    for (f->periodic = period; axis < plan->ndim && plan->stride[axis][k] == 0; axis++)
        f->periodic *= plan->length[axis];
    if (s->by_rows || s->job->masked || s->job->roles[k] != UF_READS ||
        period > s->room / 2 - s->lanes || f->periodic < 2 * s->room)
        return;
    f->period = period;
    s->capacity = uf_min(s->capacity, (s->room - period) & -s->lanes);
}

static void set_up(sweep *s, char *scratch)
{
    const uf_job *job = s->job;
    int64_t bytes = 0;

    for (int k = 0; k < s->plan->arrays; k++) {
        feed *f = &s->feeds[k];
        uf_dtype dtype = loop_dtype(job, k);
        f->size = uf_dtypes[dtype].size;
        f->usable = uf_is_usable(job, s->plan, k, dtype);
        f->dense = uf_run_length(s->plan, k, f->size);
        f->repeated =
            k < job->operands && job->roles[k] == UF_READS ? uf_run_length(s->plan, k, 0) : 0;
        f->splat = f->pattern = NULL;
        f->period = 0;
        bytes += f->size;
    }
    choose_method(s);

    bool unbounded = !job->masked;
    s->capacity = UF_BUFFERED_ELEMENTS;
    while (s->capacity * bytes > SCRATCH_BYTES)
        s->capacity /= 2;
    for (int k = 0; k < s->plan->arrays; k++) {
        s->feeds[k].buffer = scratch;
        scratch += s->capacity * s->feeds[k].size;
        unbounded &= flows(s, k);
    }
    s->room = s->capacity;
    for (int k = 0; k < job->operands && s->plan->count > s->room; k++)
        find_period(s, k);
    if (unbounded)
        s->capacity = INT64_MAX;
}

/* Copies some whole short rows, from `start` in the array, to or from the buffer's row. */
static void exchange_columns(const sweep *s, int k, char *start, int64_t rows, uf_row buffer,
                             bool into_buffer)
{
    const uf_plan *plan = s->plan;
    uf_row array = uf_row_of(s->job->arrays[k], start, plan->stride[1][k]);

    buffer.step *= plan->length[0];
    for (int64_t column = 0; column < plan->length[0]; column++) {
        uf_convert(into_buffer ? &buffer : &array, into_buffer ? &array : &buffer, rows);
        array.data += plan->stride[0][k];
        buffer.data += s->feeds[k].size;
    }
}

/* Copies `count` elements of array k, from the cursor on, into its buffer or out of it. With
 * `mask`, only those that it selects. */
static void exchange(const sweep *s, int k, int64_t count, bool into_buffer, const char *mask)
{
    const uf_plan *plan = s->plan;
    const feed *f = &s->feeds[k];
    uf_row buffer = {f->buffer, f->size, loop_dtype(s->job, k), false};
    uf_row array = uf_row_of(s->job->arrays[k], NULL, plan->stride[0][k]);
    uf_cursor cursor;

    memcpy(cursor.index, s->cursor.index, (size_t)plan->ndim * sizeof cursor.index[0]);
    for (int64_t done = 0; done < count;) {
        int64_t row = uf_min(count - done, uf_left_in_row(&cursor, plan));
        char *start = uf_pointer(&cursor, plan, k);
        int64_t rows = !mask && plan->ndim > 1 && row == plan->length[0] && row < UF_COLUMNWISE_ROW
                           ? uf_min((count - done) / row, plan->length[1] - cursor.index[1])
                           : 0;
        bool by_columns = rows > row;
        if (by_columns) {
            exchange_columns(s, k, start, rows, buffer, into_buffer);
            row *= rows;
            buffer.data += row * f->size;
        }
        bool sifts = mask && f->usable && memchr(mask + done, 0, (size_t)row);
        if (sifts) {
            array.data = start;
            buffer.data +=
                f->size * uf_exchange_selected(buffer.data, &array,
                                               &(uf_row){(char *)mask + done, 1, UF_BOOL, false},
                                               row, into_buffer);
        }
        for (int64_t i = 0, end; i < row && !by_columns && !sifts; i = end + 1) {
            const char *gap = mask ? memchr(mask + done + i, 0, (size_t)(row - i)) : NULL;
            end = gap ? gap - (mask + done) : row;
            if (end == i)
                continue;
            array.data = start + i * array.step;
            uf_convert(into_buffer ? &buffer : &array, into_buffer ? &array : &buffer, end - i);
            buffer.data += (end - i) * f->size;
        }
        uf_advance(&cursor, plan, row);
        done += row;
    }
}

/* Fills elements [filled, total) of a buffer with the one before. A padding lane so repeats a real
 * element's work, and cannot trap or take longer. */
static void pad(const sweep *s, int k, int64_t filled, int64_t total)
{
    const feed *f = &s->feeds[k];
    uf_row rest = {f->buffer + filled * f->size, f->size, loop_dtype(s->job, k), false};
    uf_row last = {rest.data - f->size, 0, rest.dtype, false};

    if (filled < total)
        uf_convert(&rest, &last, total - filled);
}

/* Whether `count` elements from number `first` lie within one run. */
static bool within(const sweep *s, int64_t run, int64_t first, int64_t count)
{
    if (run == s->plan->count || (s->by_rows && run >= s->plan->length[0]))
        return true;
    return run >= count && first % run + count <= run;
}

/* Where the buffer has the elements from number `first` on, once it is full of the pattern. */
static char *in_pattern(sweep *s, int k, int64_t first)
{
    feed *f = &s->feeds[k];
    int64_t phase = first % f->period;

    uf_seek(&s->cursor, s->plan, first - phase);
    const char *start = uf_pointer(&s->cursor, s->plan, k);
    if (f->pattern != start) {
        exchange(s, k, f->period, true, NULL);
        for (int64_t filled = f->period; filled < s->room; filled *= 2)
            memcpy(f->buffer + filled * f->size, f->buffer,
                   (size_t)(uf_min(filled, s->room - filled) * f->size));
        f->pattern = start;
        f->splat = NULL;
    }
    uf_advance(&s->cursor, s->plan, phase);
    return f->buffer + phase * f->size;
}

/* Points the loop at operand k, for `count` elements of which `live` are selected and which are
 * padded to `total`. Returns whether it must be copied out afterwards. */
static bool supply(sweep *s, int k, int64_t first, int64_t count, int64_t live, int64_t total,
                   bool strided, const char *mask)
{
    feed *f = &s->feeds[k];
    char *here = uf_pointer(&s->cursor, s->plan, k);
    bool as_it_lies = f->usable && !mask && total == count;

    s->data[k] = here;
    s->step[k] = s->plan->stride[0][k];
    if (as_it_lies && strided && s->by_rows)
        return false;
    s->step[k] = f->size;
    if (as_it_lies && within(s, f->dense, first, count))
        return false;

    s->data[k] = f->buffer;
    if (f->repeated && within(s, f->repeated, first, count)) {
        s->step[k] = 0;
        if (f->splat != here) {
            exchange(s, k, 1, true, NULL);
            pad(s, k, 1, s->lanes);
            f->splat = here;
            f->pattern = NULL;
        }
        return false;
    }
    if (f->period && total == count && within(s, f->periodic, first, count)) {
        s->data[k] = in_pattern(s, k, first);
        return false;
    }
    f->splat = f->pattern = NULL;
    if (s->job->roles[k] & UF_READS) {
        exchange(s, k, count, true, mask);
        pad(s, k, live, total);
    }
    return s->job->roles[k] & UF_WRITES;
}

/* The position of the selected element that has `rank` others before it. */
static int64_t nth_selected(const char *mask, int64_t rank)
{
    int64_t i = 0;

    while (!mask[i] || rank-- > 0)
        i++;
    return i;
}

static uf_failure run_chunk(sweep *s, int64_t first, int64_t count)
{
    const uf_job *job = s->job;
    const char *mask = job->masked ? s->feeds[job->operands].buffer : NULL;
    int64_t live = count;

    if (mask) {
        exchange(s, job->operands, count, true, NULL);
        for (int64_t i = 0; i < count; i++)
            live -= !mask[i];
        if (live == 0)
            return (uf_failure){0};
    }

    bool strided = !s->blocks || (live < s->lanes && job->loop->strided);
    int64_t total = strided ? live : (live + s->lanes - 1) & -s->lanes;
    uint32_t buffered = 0;
    int32_t code = 0;

    for (int k = 0; k < job->operands; k++)
        buffered |= (uint32_t)supply(s, k, first, count, live, total, strided, mask) << k;
    int64_t done = (strided ? job->loop->strided : s->blocks)(s->data, s->step, total, &code);
    if (done < total)
        return (uf_failure){first + (mask ? nth_selected(mask, done) : done), code};
    for (int k = 0; k < job->operands; k++)
        if (buffered >> k & 1)
            exchange(s, k, count, false, mask);
    return (uf_failure){0};
}

uf_failure uf_host_buffered(const uf_job *job, const uf_plan *plan, int64_t first, int64_t end)
{
    _Alignas(UF_CACHE_LINE) char scratch[SCRATCH_BYTES];
    uf_failure failure = {0};
    sweep s;

    s.job = job;
    s.plan = plan;
    set_up(&s, scratch);
    uf_seek(&s.cursor, plan, first);
    while (first < end && failure.code == 0) {
        int64_t count = uf_min(end - first, s.capacity);
        if (s.by_rows)
            count = uf_min(count, uf_left_in_row(&s.cursor, plan));
        if (count > s.lanes)
            count &= -s.lanes;
        failure = run_chunk(&s, first, count);
        uf_advance(&s.cursor, plan, count);
        first += count;
    }
    return failure;
}
