/* Launches the kernels of a fold. */
#include "device/launch.h"
#include "plan/tuning.h"

enum {
    BATCH = 8, /* elements that a thread of the tree kernel loads at once */
    BLOCK_ROWS = UF_KERNEL_THREADS * UF_FOLD_ROWS, /* at most, in one of its thread blocks */
    NEIGHBOURS = 4, /* threads that it takes to use a fair part of a cache line */
};

static int64_t tree_lanes(const uf_fold *fold)
{
    int64_t worthwhile = uf_power_of_two(fold->span / BATCH, UF_KERNEL_THREADS);

    /* A small fold, like that of a large one's partials, is bound by latency. */
    if (fold->is_inner && fold->kept <= UF_FEW_THREADS / worthwhile)
        return worthwhile;
    /* Up to a warp for each row, or more while there are too few rows. */
    if (fold->is_inner)
        return uf_max(
            uf_max(uf_power_of_two(fold->span / UF_LONG_RUN, UF_WARP),
                   uf_power_of_two(fold->span / UF_SHORT_RUN, NEIGHBOURS)),
            uf_power_of_two(uf_min(fold->span / UF_LONG_RUN, UF_ENOUGH_THREADS / fold->kept),
                            UF_KERNEL_THREADS));
    if (fold->kept >= UF_ENOUGH_THREADS)
        return 1;
    /* A thread block's rows are as wide as there are tasks to spare. */
    int64_t width = uf_power_of_two(fold->kept, fold->span > UF_LONG_RUN ? 2 * UF_WARP : UF_WARP);
    return uf_min(worthwhile, UF_KERNEL_THREADS / width);
}

static uf_fold_layout layout_of(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    uf_dtype stored = (uf_dtype)fold->dtype[UF_FOLD_IN];
    uintptr_t bits = (uintptr_t)fold->data[UF_FOLD_IN];

    for (int axis = 0; axis < fold->kept_axes + fold->folded_axes; axis++)
        bits |= (uintptr_t)fold->axes[axis].stride[UF_FOLD_IN];
    if (fold->data[UF_FOLD_MASK] || bits % uf_dtypes[stored].size != 0)
        return UF_ANY_LAYOUT;
    if (fold->converted[UF_FOLD_IN])
        return fold->folded_axes == 1 && uf_has_quick_cast(stored, f->loop->dtypes[0])
                   ? UF_CAST
                   : UF_ANY_LAYOUT;
    if (fold->folded_axes == 1)
        return UF_PLAIN;
    return fold->folded_axes == 2 && fold->folded <= INT32_MAX ? UF_PAIRED : UF_ANY_LAYOUT;
}

/* Whether the tasks are short, and so many that each thread can have several. The tree
 * kernel has wide loads for narrow elements, and so takes over sooner. */
static bool has_many_short_tasks(const uf_fold *fold)
{
    int64_t short_row = UF_ROWS_KERNEL_ROW / 4 * uf_min(uf_dtypes[fold->dtype[UF_FOLD_IN]].size, 4);

    if (fold->axes[0].length < UF_KERNEL_THREADS || fold->folded == 0)
        return false;
    return fold->is_inner
               ? fold->folded <= short_row && fold->kept >= fold->folded
               : fold->folded <= UF_ROWS_KERNEL_COLUMN && fold->kept >= UF_ENOUGH_THREADS;
}

/* It counts rows, and finds those of a thread block, in 32 bits. */
static bool suits_rows_kernel(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    bool is_near = fold->kept_axes <= 2 && fold->kept <= INT32_MAX - BLOCK_ROWS &&
                   uf_magnitude(fold->axes[0].stride[UF_FOLD_IN]) <= INT32_MAX / BLOCK_ROWS;

    return uf_kernels_of(f->loop, f->place)->rows && fold->goal == UF_TOTALS && !fold->starts &&
           has_many_short_tasks(fold) && is_near && layout_of(f) == UF_PLAIN &&
           !fold->converted[UF_FOLD_OUT];
}

static int64_t lanes_of(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;

    if (!f->reorders)
        return 1;
    if (fold->goal == UF_RUNNING || suits_rows_kernel(f))
        return fold->is_inner ? uf_power_of_two(uf_divide_up(fold->span, UF_FOLD_RUN), UF_WARP) : 1;
    return tree_lanes(fold);
}

int64_t uf_device_span(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;
    int64_t lanes = lanes_of(f);
    int64_t segments =
        uf_min(UF_ENOUGH_THREADS / lanes / fold->kept, fold->folded / (lanes * UF_LONG_RUN / 2));

    /* Running totals in segments read the input twice, which only a real shortage repays. */
    if (suits_rows_kernel(f) || segments < (fold->goal == UF_RUNNING ? 8 : 2))
        return fold->folded;
    return uf_divide_up(uf_divide_up(fold->folded, segments), lanes * BATCH) * lanes * BATCH;
}

static uf_status launch(const uf_folding *f, uf_launcher *kernel, const void *arguments,
                        double threads, uint32_t crew, uf_error *err)
{
    if (threads / UF_KERNEL_THREADS >= INT32_MAX)
        return uf_fail(err, UF_ERR_MEMORY, "there are too many results for one launch");
    uf_geometry geometry = uf_geometry_for((int64_t)threads, crew);
    return f->place->backend->launch(kernel, &geometry, arguments, f->place->stream, err);
}

uf_status uf_device_fold(const uf_folding *f, uf_error *err)
{
    const uf_kernels *kernels = uf_kernels_of(f->loop, f->place);
    uf_launcher *kernel = kernels->fold;
    uf_fold fold = f->fold;
    uint32_t crew = 1;
    int64_t tasks = fold.kept;

    fold.lanes = (int32_t)lanes_of(f);
    if (suits_rows_kernel(f)) {
        kernel = kernels->rows;
        crew = UF_WARP;
        fold.sheet_blocks =
            uf_make_extent(uf_divide_up(fold.axes[0].length * fold.lanes, BLOCK_ROWS));
        tasks = fold.kept / fold.axes[0].length * fold.sheet_blocks.length *
                (UF_KERNEL_THREADS / fold.lanes);
    } else if (fold.goal != UF_RUNNING && f->reorders) {
        kernel = kernels->tree;
        fold.layout = layout_of(f);
        if (fold.layout == UF_PAIRED && fold.folded > 0)
            fold.inner_folded = uf_make_extent(fold.axes[fold.kept_axes].length);
        crew = fold.lanes > 1 ? UF_KERNEL_THREADS : 1;
    } else if (fold.lanes > 1) {
        kernel = kernels->scan;
        crew = UF_WARP;
    }
    return launch(f, kernel, &fold, (double)tasks * (double)fold.segments * fold.lanes, crew, err);
}

/* The kernel of a released library has a thread for each update of each kept position. */
static uf_status update_as_released(const uf_folding *f, uf_sorted *sorted, uf_error *err)
{
    uf_fold *fold = &sorted->fold;

    fold->offsets = sorted->keys;
    fold->order = sorted->order;
    fold->segments = fold->folded = sorted->count;
    fold->span = fold->lanes = 1;
    return launch(f, uf_kernels_of(f->loop, f->place)->at, fold, (double)fold->kept * sorted->count,
                  1, err);
}

uf_status uf_device_update(const uf_folding *f, uf_sorted *sorted, uf_error *err)
{
    uf_launcher *kernel = uf_kernels_of(f->loop, f->place)->updates;
    uf_fold *fold = &sorted->fold;

    if (!kernel)
        return update_as_released(f, sorted, err);
    fold->lanes = fold->kept < UF_WIDE_SORTED_UPDATE ? UF_WARP : 1;
    fold->layout =
        fold->folded_axes == 1 && !fold->converted[UF_FOLD_IN] ? UF_PLAIN : UF_ANY_LAYOUT;
    int64_t each = uf_divide_up(sorted->count, fold->lanes) * fold->lanes;
    return launch(f, kernel, sorted, (double)fold->kept * (double)each, (uint32_t)fold->lanes, err);
}
