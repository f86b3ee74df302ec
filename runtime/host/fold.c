/* One pass of a fold on the host. Rows of elements go through the elementwise loop, or through
 * uf_host_totals where the loop has them. How the work is cut depends on its layout and never on
 * the number of threads, so neither does the result. */
#include "base/convert.h"
#include "host/run.h"
#include "host/share.h"
#include "host/tile.h"
#include "memory/place.h"
#include "plan/tuning.h"

#include <ufunc/support/cast.h>

enum { TURN = 256 }; /* positions of one task that the scalar loop folds at a time */

typedef struct tiling {
    const uf_folding *folding;
    int axis;             /* the kept axis along which a tile is wide */
    int64_t width, depth; /* of a full tile's rows */
    int64_t tiles;
    uf_fold_way way;
} tiling;

/* Whether each task is a row that fits a buffer. One that must be gathered there is long enough to
 * repay it. */
static bool has_short_rows(const uf_folding *f, int64_t capacity)
{
    const uf_fold *fold = &f->fold;
    bool is_dense =
        fold->dtype[UF_FOLD_IN] == f->loop->dtypes[1] &&
        fold->axes[fold->kept_axes].stride[UF_FOLD_IN] == uf_dtypes[f->loop->dtypes[1]].size;

    return f->loop->totals && fold->is_inner && fold->folded <= capacity &&
           fold->folded_axes == 1 && !fold->starts && !fold->data[UF_FOLD_MASK] &&
           (is_dense || fold->folded >= UF_NARROW_TILE);
}

/* Whether running totals are worth making in lanes, where each also rounds fewer times. */
static bool scans_in_lanes(const uf_folding *f)
{
    return f->fold.goal == UF_RUNNING && f->reorders && f->loop->lanes > 1 &&
           !(f->loop->totals && uf_is_integer(f->loop->dtypes[0]));
}

static bool has_own_scan(const uf_folding *f)
{
    return f->fold.goal == UF_RUNNING && f->reorders && f->loop->running_totals;
}

/* Whether the loop's own scan can take the input and the output of a task as they lie. */
static bool scans_directly(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    const int64_t *along = fold->axes[fold->kept_axes].stride;
    int64_t size = uf_dtypes[f->loop->dtypes[0]].size;

    return has_own_scan(f) && !fold->converted[UF_FOLD_IN] && !fold->converted[UF_FOLD_OUT] &&
           along[UF_FOLD_IN] == size && along[UF_FOLD_OUT] == size;
}

/* Whether a fold in order is best left to the scalar loop, on the arrays where they lie. Lanes
 * would need a transposition, or be left empty by an axis of this length. */
static bool suits_scalar_loop(const uf_folding *f, int64_t length)
{
    const uf_fold *fold = &f->fold;
    bool lies_ready = !fold->data[UF_FOLD_MASK] && !fold->converted[UF_FOLD_IN] &&
                      !(fold->goal == UF_RUNNING && fold->converted[UF_FOLD_OUT]);

    return lies_ready && f->loop->strided && !(f->loop->flags & UF_LOOP_IN_ORDER) &&
           fold->goal != UF_UPDATES && fold->folded_axes == 1 &&
           (fold->is_inner ? fold->span >= UF_NARROW_TILE
                           : length < UF_NARROW_TILE && fold->span >= UF_LONG_FOLD);
}

/* So few rows are one batch, which is folded in order in any case. */
static bool goes_pairwise(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    bool is_one_batch =
        fold->folded <= UF_FOLD_BATCH && !fold->is_inner && !fold->data[UF_FOLD_MASK];

    return f->reorders && (fold->goal == UF_PARTIALS || (fold->goal == UF_TOTALS && !is_one_batch));
}

/* The innermost kept axis that fills a vector, or else the longest. */
static int wide_axis(const uf_fold *fold)
{
    int axis = 0;

    for (int i = 1; i < fold->kept_axes && fold->axes[axis].length < UF_NARROW_TILE; i++)
        if (fold->axes[i].length > fold->axes[axis].length)
            axis = i;
    return axis;
}

/* Chooses the way, and the shape of a tile. The first case that fits is taken. A fold is inner if
 * the elements of a task lie closer together than those of neighbouring tasks.
 *
 *   The fold                            Way       Tasks in a tile     Positions in a row
 *   goes pairwise, and
 *     has short rows                    BY_ROWS   as many as fit      1
 *     is masked, or long and inner      PAIRWISE  1                   as many as fit
 *     is long                           PAIRWISE  as many as fit      as many as then fit
 *     is short                          PAIRWISE  as many as fit      1
 *   goes in order, and
 *     is one long scan, not serial      IN_ORDER  1                   as many as fit
 *     suits the scalar loop, if inner   DIRECTLY  a buffer's worth    -
 *     suits the scalar loop             DIRECTLY  the whole axis      -
 *     is masked, or has effects         IN_ORDER  1                   as many as fit
 *     is long, and inner or very narrow IN_ORDER  1                   as many as fit
 *     is anything else                  IN_ORDER  as many as fit      1
 *
 * A tile that comes out with one task always has as many positions as fit. */
static tiling tiling_of(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    bool is_pairwise = goes_pairwise(f);
    int64_t capacity = UF_ROW_BYTES;
    tiling t = {.folding = f, .way = is_pairwise ? UF_PAIRWISE : UF_IN_ORDER};

    for (int k = 0; k <= f->inputs; k++)
        capacity = uf_min(capacity, UF_ROW_BYTES / uf_dtypes[f->loop->dtypes[k]].size);
    if (is_pairwise && has_short_rows(f, capacity)) {
        t.way = UF_BY_ROWS;
        capacity = uf_min(capacity, UF_LEAST_SEGMENT / fold->folded);
    }
    int64_t long_span = fold->is_inner && is_pairwise ? UF_LONG_INNER_FOLD : UF_LONG_FOLD;
    bool is_long = t.way != UF_BY_ROWS && fold->span >= long_span;
    bool is_deep = is_pairwise && is_long;

    t.axis = is_deep ? 0 : wide_axis(fold);
    int64_t length = fold->axes[t.axis].length;
    bool is_very_narrow = !is_pairwise && length < 4 && fold->goal != UF_UPDATES;
    bool alone = fold->data[UF_FOLD_MASK] || f->loop->flags & UF_LOOP_IN_ORDER ||
                 (is_long && (fold->is_inner || is_very_narrow));
    bool is_long_scan =
        alone && (scans_directly(f) || (scans_in_lanes(f) && fold->span >= capacity));

    t.width = alone ? 1 : uf_min(length, capacity);
    if (!is_pairwise && !is_long_scan && suits_scalar_loop(f, length)) {
        t.way = UF_DIRECTLY;
        t.width = fold->is_inner ? uf_min(length, uf_divide_up(capacity, fold->span)) : length;
    }
    t.depth = t.width == 1 || is_deep ? uf_power_of_two(capacity / t.width + 1, INT64_MAX) / 2 : 1;
    t.tiles = fold->kept / length * uf_divide_up(length, t.width);
    return t;
}

int64_t uf_host_span(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    tiling t = tiling_of(f);
    int64_t segments =
        uf_min(UF_ENOUGH_TASKS / t.tiles, fold->folded / uf_divide_up(UF_LEAST_SEGMENT, t.width));

    /* Running totals in segments read the input twice, which only a real shortage repays. */
    if (t.way == UF_BY_ROWS || segments < (fold->goal == UF_RUNNING ? 16 : 2))
        return fold->folded;
    return uf_divide_up(uf_divide_up(fold->folded, segments), t.depth) * t.depth;
}

static uf_tile tile_number(const tiling *t, int64_t number, uf_folder *folder)
{
    const uf_fold *fold = &t->folding->fold;
    const uf_fold_axis *wide = &fold->axes[t->axis];
    int64_t step = 1, along = uf_divide_up(wide->length, t->width), i = number % t->tiles;

    for (int axis = 0; axis < t->axis; axis++)
        step *= fold->axes[axis].length;
    int64_t index = i / step % along * t->width;
    int64_t position = i % step + step * (index + wide->length * (i / step / along));
    return (uf_tile){t->folding,
                     uf_task_at(fold, position, number / t->tiles),
                     uf_min(t->width, wide->length - index),
                     wide->stride,
                     step,
                     t->depth,
                     uf_dtypes[t->folding->loop->dtypes[0]].size,
                     t->way,
                     folder};
}

/* The tile's partials, or with `back` those of an earlier segment. */
static uf_row partials_of(const uf_tile *tile, int64_t back)
{
    const uf_fold *fold = &tile->folding->fold;
    return (uf_row){fold->partials + uf_partial_number(fold, &tile->task, back) * tile->size,
                    tile->position_step * fold->partial_step[0] * tile->size,
                    tile->folding->loop->dtypes[0], false};
}

static uf_row dense_row(const uf_tile *tile, char *data, int operand)
{
    uf_dtype dtype = tile->folding->loop->dtypes[operand];
    return (uf_row){data, uf_dtypes[dtype].size, dtype, false};
}

static uf_row output_of(const uf_tile *tile)
{
    return (uf_row){tile->task.data[UF_FOLD_OUT], tile->stride[UF_FOLD_OUT],
                    tile->folding->fold.dtype[UF_FOLD_OUT], tile->folding->swapped[UF_FOLD_OUT]};
}

static void copy(uf_row to, uf_row from, int64_t count)
{
    uf_convert(&to, &from, count);
}

/* Puts what the tasks start from in `totals`, if anything. */
static bool begin(const uf_tile *tile, char *totals)
{
    const uf_fold *fold = &tile->folding->fold;
    uf_row row = dense_row(tile, totals, 0), start = {(char *)fold->start, 0, row.dtype, false};

    if (fold->goal == UF_RUNNING && tile->task.segment > 0)
        start = partials_of(tile, 1);
    else if (tile->folding->carries)
        start = output_of(tile);
    else if (!fold->has_start)
        return false;
    copy(row, start, tile->width);
    return true;
}

/* totals[i + 1] = f(totals[i], row[i]), or with a `step` of 0, all into totals[0]. */
static void fold_serially(const uf_tile *tile, char *totals, int64_t step, char *row, int64_t count)
{
    const uf_loop *loop = tile->folding->loop;

    uf_run_paced(tile, loop->scalar, (char *[]){totals, row, totals + step},
                 (int64_t[]){step, uf_dtypes[loop->dtypes[1]].size, step}, count, 1);
}

/* The same running totals of a full row, with a stretch of it in each lane. Each lane first runs
 * through its own stretch, and then adds the total of all the stretches before it. */
static void scan_in_lanes(const uf_tile *tile, char *totals, char *row)
{
    _Alignas(UF_CACHE_LINE) char turned[UF_ROW_BYTES], carries[(UF_MAX_LANES + 1) * 16];
    int64_t lanes = tile->folding->loop->lanes, stretch = tile->depth / lanes, size = tile->size;
    int64_t pitch = lanes * size;
    uf_dtype dtype = tile->folding->loop->dtypes[0];

    for (int64_t i = 0; i < stretch; i++) {
        char *step = turned + i * pitch;
        copy(dense_row(tile, step, 0), (uf_row){row + i * size, stretch * size, dtype, false},
             lanes);
        if (i > 0)
            uf_combine(tile, step - pitch, step, step, lanes);
    }
    memcpy(carries, totals, (size_t)size);
    fold_serially(tile, carries, size, turned + (stretch - 1) * pitch, lanes - 1);
    for (int64_t i = 0; i < stretch; i++) {
        char *step = turned + i * pitch;
        uf_combine(tile, carries, step, step, lanes);
        copy((uf_row){totals + (i + 1) * size, stretch * size, dtype, false},
             dense_row(tile, step, 0), lanes);
    }
}

/* The rest of one task's running totals, on the arrays where they lie. */
static void scan_directly(const uf_tile *tile, const char *before, int64_t next)
{
    const uf_folding *f = tile->folding;

    for (int64_t count; next < tile->task.end; next += count) {
        char *out = uf_task_element(&f->fold, &tile->task, UF_FOLD_OUT, next);
        count = uf_min(tile->task.end - next, UF_LIGHT_STRETCH);
        uf_fold_lightly(tile->folder, count);
        f->loop->running_totals(out, before,
                                uf_task_element(&f->fold, &tile->task, UF_FOLD_IN, next), count);
        before = out + (count - 1) * tile->size;
    }
}

/* One task, a row of its positions at a time. */
static void fold_alone(const uf_tile *tile, char *totals, int64_t next, char *buffer)
{
    const uf_folding *f = tile->folding;

    if (scans_directly(f)) {
        scan_directly(tile, totals, next);
        return;
    }
    while (next < tile->task.end) {
        int64_t first = next, depth = uf_min(tile->depth, tile->task.end - next);
        if (tile->task.data[UF_FOLD_MASK]) {
            fold_serially(tile, totals, 0, buffer, uf_fetch_selected(tile, &next, depth, buffer));
            continue;
        }
        char *row = uf_fetch_row(tile, first, depth, buffer);
        if (has_own_scan(f)) {
            uf_fold_lightly(tile->folder, depth);
            f->loop->running_totals(totals + tile->size, totals, row, depth);
        } else if (scans_in_lanes(f) && depth == tile->depth) {
            scan_in_lanes(tile, totals, row);
        } else {
            fold_serially(tile, totals, f->fold.goal == UF_RUNNING ? tile->size : 0, row, depth);
        }
        if (f->fold.goal == UF_RUNNING) {
            uf_store_row(tile, first, depth, totals + tile->size);
            memcpy(totals, totals + depth * tile->size, (size_t)tile->size);
        }
        next += depth;
    }
}

/* Carries the tasks on from position `next`, which is not their first. They take turns, since they
 * may share cache lines. */
static void fold_directly(const uf_tile *tile, char *totals, int64_t next)
{
    const uf_fold *fold = &tile->folding->fold;
    uf_host_loop *scalar = tile->folding->loop->scalar;
    const int64_t *along = fold->axes[fold->kept_axes].stride;
    bool is_running = fold->goal == UF_RUNNING;
    int64_t step = is_running ? along[UF_FOLD_OUT] : 0;

    for (; next < tile->task.end; next += TURN) {
        char *in = uf_task_element(fold, &tile->task, UF_FOLD_IN, next);
        char *out = is_running ? uf_task_element(fold, &tile->task, UF_FOLD_OUT, next - 1) : totals;
        for (int64_t i = 0; i < tile->width; i++) {
            char *total = out + i * (is_running ? tile->stride[UF_FOLD_OUT] : tile->size);
            uf_run_paced(
                tile, scalar, (char *[]){total, in + i * tile->stride[UF_FOLD_IN], total + step},
                (int64_t[]){step, along[UF_FOLD_IN], step}, uf_min(TURN, tile->task.end - next), 1);
        }
    }
}

/* With no start value, the first position is the first total. */
static void fold_in_order(const uf_tile *tile, char *totals, bool has_begun)
{
    _Alignas(UF_CACHE_LINE) char buffer[UF_ROW_BYTES];
    bool is_running = tile->folding->fold.goal == UF_RUNNING;

    for (int64_t next = tile->task.first; next < tile->task.end; next++, has_begun = true) {
        if (tile->way == UF_DIRECTLY && next > tile->task.first) {
            fold_directly(tile, totals, next);
            return;
        }
        if (tile->way == UF_IN_ORDER && has_begun && tile->depth > 1) {
            fold_alone(tile, totals, next, buffer);
            return;
        }
        char *row = uf_fetch_row(tile, next, 1, buffer);
        if (has_begun)
            uf_combine(tile, totals, row, totals, tile->width);
        else
            copy(dense_row(tile, totals, 0), dense_row(tile, row, 1), tile->width);
        if (is_running)
            uf_store_row(tile, next, 1, totals);
    }
}

static bool reordered_totals(const uf_tile *tile, char *totals)
{
    if (tile->way == UF_BY_ROWS)
        uf_row_totals(tile, totals);
    return tile->way == UF_BY_ROWS || uf_pairwise_totals(tile, totals);
}

static void fold_tile(const uf_tile *tile)
{
    _Alignas(UF_CACHE_LINE) char totals[UF_ROW_BYTES + 16], more[UF_ROW_BYTES];
    const uf_fold *fold = &tile->folding->fold;
    bool has_begun = begin(tile, totals), present = true;

    if (tile->way == UF_IN_ORDER || tile->way == UF_DIRECTLY)
        fold_in_order(tile, totals, has_begun);
    else if (!has_begun)
        present = reordered_totals(tile, totals);
    else if (reordered_totals(tile, more))
        uf_combine(tile, totals, more, totals, tile->width);

    if (fold->goal == UF_TOTALS)
        copy(output_of(tile), dense_row(tile, totals, 0), tile->width);
    if (fold->goal == UF_PARTIALS && present)
        copy(partials_of(tile, 0), dense_row(tile, totals, 0), tile->width);
    if (fold->goal == UF_PARTIALS && fold->present)
        fold->present[uf_partial_number(fold, &tile->task, 0)] = present;
}

/* For a tile of one task, on an array in native byte order. A call of uf_convert for each element
 * would take several times as long as the update. */
static void update_singly(const uf_tile *tile, char *buffer)
{
    const uf_folding *f = tile->folding;
    const uint8_t *dtypes = f->loop->dtypes;
    const uf_dtype stored = f->fold.dtype[UF_FOLD_OUT];
    _Alignas(16) char before[16], after[16];
    int32_t code;

    for (int64_t done = 0, count; done < f->fold.folded; done += count) {
        count = uf_fold_next(tile->folder, uf_min(f->fold.folded - done, tile->depth), 1);
        char *values =
            f->inputs == 2 ? uf_fetch_row(tile, f->first_update + done, count, buffer) : NULL;
        for (int64_t i = 0; i < count; i++) {
            char *element = tile->task.data[UF_FOLD_OUT] + f->fold.offsets[done + i];
            char *data[] = {element, element, element};
            if (f->fold.converted[UF_FOLD_OUT]) {
                uf_write_number(before, dtypes[0], uf_read_number(element, stored));
                data[0] = before;
                data[f->inputs] = after;
            }
            if (values)
                data[1] = values + i * uf_dtypes[dtypes[1]].size;
            f->loop->scalar(data, (const int64_t[]){0, 0, 0}, 1, &code);
            if (f->fold.converted[UF_FOLD_OUT])
                uf_write_number(element, stored, uf_read_number(after, dtypes[f->inputs]));
        }
    }
}

static void update_tile(const uf_tile *tile)
{
    _Alignas(UF_CACHE_LINE) char before[UF_ROW_BYTES], buffer[UF_ROW_BYTES], after[UF_ROW_BYTES];
    const uf_folding *f = tile->folding;
    uf_row real = output_of(tile);
    bool in_place = !f->fold.converted[UF_FOLD_OUT] && real.step == tile->size;

    if (tile->width == 1 && !real.swapped) {
        update_singly(tile, buffer);
        return;
    }
    for (int64_t i = 0; i < f->fold.folded; i++) {
        char *values = f->inputs == 2 ? uf_fetch_row(tile, f->first_update + i, 1, buffer) : NULL;
        real.data = tile->task.data[UF_FOLD_OUT] + f->fold.offsets[i];
        if (in_place) {
            uf_combine(tile, real.data, values, real.data, tile->width);
            continue;
        }
        copy(dense_row(tile, before, 0), real, tile->width);
        uf_combine(tile, before, values, after, tile->width);
        copy(real, dense_row(tile, after, f->inputs), tile->width);
    }
}

/* For reduceat on a dense vector, whose segments may be too short to repay a tile. False if this is
 * not such a segment. */
static bool total_segment(const tiling *t, int64_t segment, uf_folder *folder)
{
    const uf_folding *f = t->folding;
    const uf_fold *fold = &f->fold;

    if (!fold->starts || fold->kept > 1 || t->way != UF_PAIRWISE || !f->loop->totals ||
        fold->converted[UF_FOLD_IN] || fold->converted[UF_FOLD_OUT] ||
        fold->axes[fold->kept_axes].stride[UF_FOLD_IN] != uf_dtypes[f->loop->dtypes[0]].size)
        return false;
    uf_task task = uf_task_at(fold, 0, segment);
    if (task.end - task.first > t->depth)
        return false;
    uf_fold_lightly(folder, task.end - task.first);
    f->loop->totals[uf_host_isa()].of_rows(task.data[UF_FOLD_OUT],
                                           uf_task_element(fold, &task, UF_FOLD_IN, task.first), 0,
                                           1, task.end - task.first);
    return true;
}

/* Compilers optimise less around a setjmp, so this is kept out of the function that has one. */
__attribute__((noinline)) static void run_tiles(const tiling *t, int64_t first, int64_t end,
                                                uf_folder *folder)
{
    for (int64_t number = first; number < end; number++) {
        if (total_segment(t, number, folder))
            continue;
        uf_tile tile = tile_number(t, number, folder);
        uf_fold_lightly(folder, tile.width);
        (t->folding->fold.goal == UF_UPDATES ? update_tile : fold_tile)(&tile);
    }
}

static uf_failure run_until_stopped(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    uf_folder folder;

    folder.pace = *pace;
    folder.light = 0;
    if (setjmp(folder.way_out) == 0) {
        run_tiles(context, first, end, &folder);
        *pace = folder.pace;
    }
    return (uf_failure){0};
}

void uf_host_fold_here(uf_folding *f, uf_pace *pace)
{
    f->fold.segments = 1;
    f->fold.span = f->fold.folded;

    tiling t = tiling_of(f);
    (void)run_until_stopped(&t, 0, t.tiles, pace);
}

uf_status uf_host_fold_segment(const uf_folding *f, int64_t segment, uf_error *err)
{
    tiling t = tiling_of(f);
    uf_pace pace = uf_pace_of(f->loop, f->loop->cost);

    (void)run_until_stopped(&t, segment, segment + 1, &pace);
    return uf_check_interrupt(pace.interrupt, err);
}

uf_status uf_host_fold(const uf_folding *f, uf_error *err)
{
    tiling t = tiling_of(f);
    double each = f->loop->cost + 2 * UF_PICOSECONDS_PER_BYTE * uf_dtypes[f->loop->dtypes[0]].size;
    uf_work work = {run_until_stopped,
                    &t,
                    t.tiles * f->fold.segments,
                    1,
                    each * (double)(t.width * (f->fold.span + 1)),
                    f->loop->flags | (f->fold.starts ? UF_LOOP_UNEVEN : 0),
                    uf_pace_of(f->loop, each)};

    (void)uf_share(&work, f->place->threads);
    return uf_check_finished(work.pace.interrupt, err);
}
