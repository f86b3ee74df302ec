#include "host/tile.h"

#include "base/convert.h"
#include "host/run.h"

/* A batch of rows is folded one after another, and batches in pairs. */
enum { LEVELS = 10 }; /* of pairs; the last takes all that come */

static uf_dtype dtype_in_loop(const uf_folding *f, int array)
{
    return f->loop->dtypes[array == UF_FOLD_OUT ? f->inputs : f->inputs - 1];
}

/* How many folded positions from `first` on are a fixed stride apart. */
static int64_t run_from(const uf_fold *fold, int64_t first)
{
    int64_t length = fold->axes[fold->kept_axes].length;
    return length - (fold->folded_axes == 1 ? first : first % length);
}

/* Some lines of elements in one of the arrays. */
typedef struct grid {
    char *data;
    int64_t lines, pitch;
    int64_t length, step;
} grid;

/* Copies a grid from the input, or to the output, along whichever of its sides is longer. */
static void copy_grid(const uf_folding *f, int array, grid g, char *buffer)
{
    int64_t size = uf_dtypes[dtype_in_loop(f, array)].size;
    bool across = g.lines > g.length;
    uf_row real = {g.data, across ? g.pitch : g.step, f->fold.dtype[array], f->swapped[array]};
    uf_row dense = {buffer, across ? g.length * size : size, dtype_in_loop(f, array), false};

    for (int64_t i = 0; i < (across ? g.length : g.lines); i++) {
        real.data = g.data + i * (across ? g.step : g.pitch);
        dense.data = buffer + i * (across ? size : g.length * size);
        uf_convert(array == UF_FOLD_OUT ? &real : &dense, array == UF_FOLD_OUT ? &dense : &real,
                   across ? g.lines : g.length);
    }
}

static void copy_row(const uf_tile *tile, int array, int64_t first, int64_t depth, char *row)
{
    const uf_fold *fold = &tile->folding->fold;
    int64_t size = uf_dtypes[dtype_in_loop(tile->folding, array)].size;

    for (int64_t end = first + depth; first < end;) {
        grid g = {uf_task_element(fold, &tile->task, array, first),
                  uf_min(end - first, run_from(fold, first)),
                  fold->axes[fold->kept_axes].stride[array], tile->width, tile->stride[array]};
        copy_grid(tile->folding, array, g, row);
        first += g.lines;
        row += g.lines * g.length * size;
    }
}

/* Whether the input has such a row as it is. */
static bool lies_ready(const uf_tile *tile, int64_t first, int64_t depth)
{
    const uf_fold *fold = &tile->folding->fold;
    int64_t size = uf_dtypes[dtype_in_loop(tile->folding, UF_FOLD_IN)].size;

    return !fold->converted[UF_FOLD_IN] && (tile->width == 1 || tile->stride[UF_FOLD_IN] == size) &&
           (depth == 1 || (fold->axes[fold->kept_axes].stride[UF_FOLD_IN] == size * tile->width &&
                           depth <= run_from(fold, first)));
}

char *uf_fetch_row(const uf_tile *tile, int64_t first, int64_t depth, char *buffer)
{
    if (lies_ready(tile, first, depth))
        return uf_task_element(&tile->folding->fold, &tile->task, UF_FOLD_IN, first);
    copy_row(tile, UF_FOLD_IN, first, depth, buffer);
    return buffer;
}

int64_t uf_fetch_selected(const uf_tile *tile, int64_t *next, int64_t depth, char *buffer)
{
    const uf_fold *fold = &tile->folding->fold;
    int64_t size = uf_dtypes[dtype_in_loop(tile->folding, UF_FOLD_IN)].size, count = 0;
    int64_t mask_step = fold->axes[fold->kept_axes].stride[UF_FOLD_MASK];

    while (count < depth && *next < tile->task.end) {
        int64_t run = uf_min(uf_min(depth - count, tile->task.end - *next), run_from(fold, *next));
        uf_row mask = {uf_task_element(fold, &tile->task, UF_FOLD_MASK, *next), mask_step, UF_BOOL,
                       false};
        uf_row row = {uf_fetch_row(tile, *next, run, buffer + count * size), size,
                      dtype_in_loop(tile->folding, UF_FOLD_IN), false};
        uf_fold_lightly(tile->folder, run);
        count += uf_exchange_selected(buffer + count * size, &row, &mask, run, true);
        *next += run;
    }
    return count;
}

void uf_store_row(const uf_tile *tile, int64_t first, int64_t depth, char *row)
{
    copy_row(tile, UF_FOLD_OUT, first, depth, row);
}

void uf_combine(const uf_tile *tile, char *a, char *b, char *out, int64_t count)
{
    const uf_loop *loop = tile->folding->loop;
    int inputs = tile->folding->inputs;
    uf_host_loop *blocks = loop->blocks[uf_host_isa()];
    int64_t whole = blocks ? count & -(int64_t)loop->lanes : 0, step[3] = {0};
    char *data[] = {a, inputs == 2 ? b : out, out};

    for (int k = 0; k <= inputs; k++)
        step[k] = uf_dtypes[loop->dtypes[k]].size;
    uf_run_paced(tile, blocks, data, step, whole, loop->lanes);
    uf_run_paced(tile, loop->scalar, data, step, count - whole, 1);
}

/* Like a binary counter: level i holds the total of 2^i batches, or nothing. */
typedef struct pile {
    const uf_tile *tile;
    char *levels[LEVELS], *batch;
    uint32_t occupied;
    char *so_far; /* the batch in hand: in `batch`, or still in the input; NULL if it is empty */
    int rows;
} pile;

static void close_batch(pile *p, int64_t count)
{
    int level = 0;

    for (; p->occupied >> level & 1; level++) {
        uf_combine(p->tile, p->levels[level], p->batch, p->batch, count);
        p->occupied &= ~(1u << level);
        if (level == LEVELS - 1)
            break;
    }
    char *spare = p->levels[level];
    p->levels[level] = p->batch;
    p->batch = spare;
    p->occupied |= 1u << level;
    p->so_far = NULL;
    p->rows = 0;
}

/* The total of all the full rows, in p->batch. */
static bool collapse(pile *p, int64_t count)
{
    size_t bytes = (size_t)(count * p->tile->size);
    bool is_there = p->rows > 0;

    if (is_there)
        memmove(p->batch, p->so_far, bytes);
    for (int level = 0; p->occupied >> level; level++) {
        if (!(p->occupied >> level & 1))
            continue;
        if (is_there)
            uf_combine(p->tile, p->levels[level], p->batch, p->batch, count);
        else
            memcpy(p->batch, p->levels[level], bytes);
        is_there = true;
    }
    return is_there;
}

static const uf_host_totals *totals_of(const uf_tile *tile)
{
    const uf_host_totals *totals = tile->folding->loop->totals;
    return totals ? &totals[uf_host_isa()] : NULL;
}

/* Folds the batch from position `first` on in one pass, if the loop can and all of it lies ready.
 */
static bool fold_batch(pile *p, int64_t first)
{
    const uf_tile *tile = p->tile;
    const uf_fold *fold = &tile->folding->fold;

    if (!totals_of(tile) || tile->width == 1 || p->rows > 0 ||
        UF_FOLD_BATCH * tile->depth > uf_min(tile->task.end - first, run_from(fold, first)) ||
        !lies_ready(tile, first, tile->depth))
        return false;
    uf_fold_lightly(tile->folder, UF_FOLD_BATCH * tile->width * tile->depth);
    totals_of(tile)->of_columns(p->batch, uf_task_element(fold, &tile->task, UF_FOLD_IN, first),
                                tile->depth * fold->axes[fold->kept_axes].stride[UF_FOLD_IN],
                                tile->width * tile->depth);
    close_batch(p, tile->width * tile->depth);
    return true;
}

/* The total of each line of a grid in the input. A line fits a buffer. */
static void total_lines(const uf_tile *tile, grid g, char *totals)
{
    _Alignas(UF_CACHE_LINE) char buffer[UF_ROW_BYTES];
    int64_t bytes = g.length * tile->size;

    uf_fold_lightly(tile->folder, g.lines * g.length);
    if (!tile->folding->fold.converted[UF_FOLD_IN] && uf_magnitude(g.step) == tile->size) {
        char *lowest = g.data + (g.length - 1) * uf_min(g.step, 0);
        totals_of(tile)->of_rows(totals, lowest, g.pitch, g.lines, g.length);
        return;
    }
    if (!tile->folding->fold.converted[UF_FOLD_IN] && tile->folding->loop->strided_totals) {
        tile->folding->loop->strided_totals(totals, g.data, g.pitch, g.lines, g.length, g.step);
        return;
    }
    for (int64_t done = 0, most = UF_ROW_BYTES / bytes; done < g.lines; done += most) {
        grid some = {g.data + done * g.pitch, uf_min(most, g.lines - done), g.pitch, g.length,
                     g.step};
        copy_grid(tile->folding, UF_FOLD_IN, some, buffer);
        totals_of(tile)->of_rows(totals + done * tile->size, buffer, bytes, some.lines, g.length);
    }
}

void uf_row_totals(const uf_tile *tile, char *totals)
{
    const uf_fold *fold = &tile->folding->fold;

    total_lines(tile,
                (grid){tile->task.data[UF_FOLD_IN], tile->width, tile->stride[UF_FOLD_IN],
                       fold->folded, fold->axes[fold->kept_axes].stride[UF_FOLD_IN]},
                totals);
}

/* For a tile of one task: the next lines of its input, which are whole runs if those are short, and
 * else pieces of one. */
static grid lines_from(const uf_tile *tile, int64_t first)
{
    const uf_fold *fold = &tile->folding->fold;
    const uf_fold_axis *inner = &fold->axes[fold->kept_axes], *outer = inner + 1;
    int64_t left = tile->task.end - first, run = uf_min(left, run_from(fold, first));
    grid g = {.data = uf_task_element(fold, &tile->task, UF_FOLD_IN, first),
              .length = uf_min(run, tile->depth),
              .step = inner->stride[UF_FOLD_IN]};
    bool is_whole = fold->folded_axes > 1 && g.length == inner->length;

    g.lines = is_whole ? uf_min(left / g.length, outer->length - first / g.length % outer->length)
                       : run / g.length;
    g.pitch = is_whole ? outer->stride[UF_FOLD_IN] : g.length * g.step;
    return g;
}

/* Fills a row with the totals of lines, in place of their elements. Moves *next past them, and
 * gives their number. */
static int64_t fetch_totals(const uf_tile *tile, int64_t *next, char *row)
{
    int64_t count = 0;

    while (count < tile->depth && *next < tile->task.end) {
        grid g = lines_from(tile, *next);
        g.lines = uf_min(g.lines, tile->depth - count);
        total_lines(tile, g, row + count * tile->size);
        count += g.lines;
        *next += g.lines * g.length;
    }
    return count;
}

bool uf_pairwise_totals(const uf_tile *tile, char *totals)
{
    _Alignas(UF_CACHE_LINE) char memory[LEVELS + 1][UF_ROW_BYTES];
    int64_t next = tile->task.first, count = tile->width * tile->depth, depth;
    int64_t pitch = tile->width * tile->size;
    pile p = {.tile = tile, .batch = memory[LEVELS]};
    char *row = totals;

    for (int level = 0; level < LEVELS; level++)
        p.levels[level] = memory[level];
    for (;;) {
        while (fold_batch(&p, next))
            next += UF_FOLD_BATCH * tile->depth;
        char *buffer = p.so_far || tile->task.end - next < tile->depth ? totals : p.batch;
        if (tile->task.data[UF_FOLD_MASK]) {
            depth = uf_fetch_selected(tile, &next, tile->depth, row = totals);
        } else if (totals_of(tile) && tile->width == 1) {
            depth = fetch_totals(tile, &next, row = totals);
        } else if ((depth = uf_min(tile->depth, tile->task.end - next)) > 0) {
            row = uf_fetch_row(tile, next, depth, buffer);
            next += depth;
        }
        if (depth < tile->depth)
            break;
        if (p.so_far)
            uf_combine(tile, p.so_far, row, p.batch, count);
        else if (row == totals)
            row = memcpy(p.batch, row, (size_t)(count * tile->size));
        p.so_far = p.so_far ? p.batch : row;
        if (++p.rows == UF_FOLD_BATCH)
            close_batch(&p, count);
    }

    /* The last row is short. Then the positions within a row are folded, half onto half. */
    if (collapse(&p, count)) {
        uf_combine(tile, p.batch, row, p.batch, depth * tile->width);
        depth = tile->depth;
    } else {
        memcpy(p.batch, row, (size_t)(depth * pitch));
    }
    if (totals_of(tile) && tile->width == 1 && depth > 0) {
        totals_of(tile)->of_rows(totals, p.batch, 0, 1, depth);
        return true;
    }
    for (; depth > 1; depth -= depth / 2)
        uf_combine(tile, p.batch, p.batch + (depth - depth / 2) * pitch, p.batch,
                   depth / 2 * tile->width);
    memcpy(totals, p.batch, (size_t)(depth * pitch));
    return depth > 0;
}
