/* Launches the kernel that finds the running totals of dense rows in one pass. */
#include "device/launch.h"
#include "memory/pool.h"
#include "plan/tuning.h"

enum { LARGEST_TILE = UF_SWEEP_RUN(1) * UF_WARP * UF_WARP };

static int64_t size_of(const uf_folding *f)
{
    return uf_dtypes[f->loop->dtypes[0]].size;
}

static bool has_dense_rows(const uf_fold *fold, int array, int64_t size)
{
    return !fold->converted[array] && fold->axes[1].stride[array] == size &&
           (fold->kept == 1 || fold->axes[0].stride[array] == fold->folded * size);
}

bool uf_suits_sweep(const uf_folding *f)
{
    const uf_fold *fold = &f->fold;

    return fold->goal == UF_RUNNING && f->reorders && uf_kernels_of(f->loop, f->place)->sweep &&
           !fold->has_start && fold->kept_axes == 1 && fold->folded_axes == 1 &&
           fold->kept * fold->folded >= UF_LEAST_SWEPT &&
           fold->kept * fold->folded <= INT32_MAX - LARGEST_TILE &&
           has_dense_rows(fold, UF_FOLD_IN, size_of(f)) &&
           has_dense_rows(fold, UF_FOLD_OUT, size_of(f));
}

/* Tiles of whole rows and whole runs need not wait for each other, which repays leaving a part of
 * each idle. Returns 0 if that part would be too large. */
static int64_t span_of_whole_rows(int64_t row, int64_t run, int64_t tile)
{
    int64_t rows = 1;

    while (rows * row % run != 0)
        rows *= 2;
    int64_t span = tile - tile % (rows * row);
    return span >= tile - tile / UF_IDLE_TILE_PARTS ? span : 0;
}

static uf_status launch(const uf_folding *f, const uf_sweep *sweep, uf_error *err)
{
    uf_geometry geometry = uf_geometry_for(
        uf_divide_up(sweep->count, sweep->span) * UF_KERNEL_THREADS, UF_KERNEL_THREADS);

    return f->place->backend->launch(uf_kernels_of(f->loop, f->place)->sweep, &geometry, sweep,
                                     f->place->stream, err);
}

static uf_status launch_with_board(const uf_folding *f, uf_sweep *sweep, uf_error *err)
{
    int64_t groups = uf_divide_up(sweep->count, sweep->span), words = UF_CACHE_LINE / 4;

    for (; groups > 1; groups = uf_divide_up(groups, UF_WARP)) {
        sweep->levels_at[sweep->levels++] = (uint32_t)words;
        words += groups * UF_NOTICE_WORDS(size_of(f));
    }
    int64_t bytes = words * (int64_t)sizeof *sweep->board;
    UF_TRY(uf_take_bytes((void **)&sweep->board, bytes, f->place, err));
    uf_status status =
        uf_launch_builtin(UF_BUILTIN_CLEAR, words, &(uf_words){sweep->board, words}, f->place, err);
    return uf_release_bytes(sweep->board, bytes, f->place, status ? status : launch(f, sweep, err),
                            err);
}

uf_status uf_device_sweep(const uf_folding *f, uf_error *err)
{
    const uf_fold *fold = &f->fold;
    int64_t run = UF_SWEEP_RUN(size_of(f)), tile = run * UF_WARP * UF_WARP;
    int64_t count = fold->kept * fold->folded;
    int64_t span = count <= tile ? tile : span_of_whole_rows(fold->folded, run, tile);
    uintptr_t bits = (uintptr_t)fold->data[UF_FOLD_IN] | (uintptr_t)fold->data[UF_FOLD_OUT];
    uf_sweep sweep = {.in = fold->data[UF_FOLD_IN],
                      .out = fold->data[UF_FOLD_OUT],
                      .count = (uint32_t)count,
                      .span = (uint32_t)(span ? span : tile),
                      .row = uf_make_extent(fold->folded),
                      .is_aligned = bits % (uintptr_t)(run * size_of(f)) == 0};

    return span ? launch(f, &sweep, err) : launch_with_board(f, &sweep, err);
}
