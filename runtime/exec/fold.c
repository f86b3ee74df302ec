/* Runs a planned fold: in one pass, or where it is cut into segments, in two or three. */
#include "exec/fold.h"

#include "device/launch.h"
#include "host/run.h"
#include "memory/memory.h"

static uf_status run_pass(const uf_folding *f, uf_error *err)
{
    return f->place->backend ? uf_device_fold(f, err) : uf_host_fold(f, err);
}

/* The fold of the partials of `whole`: into its output, or for running totals, in place. */
static void fold_partials(uf_folding *f, const uf_fold *whole)
{
    uf_fold *fold = &f->fold;
    uf_dtype dtype = f->loop->dtypes[0];
    int64_t step = whole->partial_step[0];

    fold->folded = fold->axes[fold->kept_axes].length = whole->segments;
    fold->folded_axes = 1;
    for (int i = 0; i <= fold->kept_axes; i++) {
        int64_t *stride = fold->axes[i].stride;
        stride[UF_FOLD_MASK] = i < fold->kept_axes ? step : whole->partial_step[1];
        stride[UF_FOLD_IN] = stride[UF_FOLD_MASK] * uf_dtypes[dtype].size;
        if (fold->goal == UF_RUNNING)
            stride[UF_FOLD_OUT] = stride[UF_FOLD_IN];
        step *= fold->axes[i].length;
    }
    for (int k = 0; k < UF_FOLD_ARRAYS; k++) {
        if (k == UF_FOLD_OUT && fold->goal != UF_RUNNING)
            continue;
        fold->data[k] = k == UF_FOLD_MASK ? (char *)whole->present : whole->partials;
        fold->dtype[k] = (int32_t)(k == UF_FOLD_MASK ? UF_BOOL : dtype);
        fold->converted[k] = f->swapped[k] = false;
    }
    uf_find_fold_direction(fold);
}

/* Whether it is the running totals of one vector, by a light function on the host. */
static bool is_plain_scan(const uf_folding *f)
{
    return !f->place->backend && f->fold.goal == UF_RUNNING && f->fold.kept == 1 &&
           !f->fold.has_start && !f->carries && f->loop->running_totals &&
           !(f->loop->flags & UF_LOOP_EXCLUSIVE);
}

/* Makes a segment's partial the total of all up to its end. */
static void carry_into(const uf_folding *f, int64_t segment)
{
    int64_t size = uf_dtypes[f->loop->dtypes[0]].size;
    char *partial = f->fold.partials + segment * size;

    if (segment > 0)
        f->loop->running_totals(partial, partial - size, partial, 1);
}

/* One thread does all for a segment while that is in the cache, so it reads the array once. The
 * slower pass goes first, to hide the wait for memory, unless it overwrites the input. */
static uf_status scan_alone(const uf_folding *f, const uf_folding *partials, uf_error *err)
{
    bool is_in_place = f->fold.data[UF_FOLD_IN] == f->fold.data[UF_FOLD_OUT];

    for (int64_t segment = 0; segment < f->fold.segments; segment++) {
        UF_TRY(uf_host_fold_segment(is_in_place ? partials : f, segment, err));
        UF_TRY(uf_host_fold_segment(is_in_place ? f : partials, segment, err));
        carry_into(f, segment);
    }
    return UF_OK;
}

/* The same operations, and so the same bits, with the threads sharing each pass. */
static uf_status scan_together(const uf_folding *f, const uf_folding *partials, uf_error *err)
{
    UF_TRY(uf_host_fold(partials, err));
    for (int64_t segment = 0; segment < f->fold.segments; segment++)
        carry_into(f, segment);
    return uf_host_fold(f, err);
}

/* Each segment is folded by itself, and then the segments' partials are. Running totals need a
 * third pass, in which each segment carries on from the running total of those before it. */
static uf_status run_in_segments(const uf_folding *whole, const uf_folding *f, uf_error *err)
{
    uf_folding pass = *f;

    pass.fold.goal = UF_PARTIALS;
    pass.fold.has_start = false;
    if (is_plain_scan(f))
        return (f->place->threads == 1 ? scan_alone : scan_together)(f, &pass, err);
    UF_TRY(run_pass(&pass, err));
    pass = *whole;
    fold_partials(&pass, &f->fold);
    UF_TRY(uf_run_fold(&pass, err));
    return f->fold.goal == UF_RUNNING ? run_pass(f, err) : UF_OK;
}

static uf_status cut_and_run(const uf_folding *whole, uf_error *err)
{
    uf_folding f = *whole;
    uf_fold *fold = &f.fold;
    uf_array memory;

    fold->segments = uf_divide_up(fold->folded, fold->span);
    fold->partial_step[0] = fold->is_inner ? fold->segments : 1;
    fold->partial_step[1] = fold->is_inner ? 1 : fold->kept;
    int64_t count = fold->kept * fold->segments, bytes = count * uf_dtypes[f.loop->dtypes[0]].size;
    UF_TRY(uf_allocate(&memory, UF_UINT8, 1, (int64_t[]){bytes + count}, NULL, f.place, err));
    fold->partials = memory.data;
    fold->present = fold->data[UF_FOLD_MASK] ? (uint8_t *)memory.data + bytes : NULL;
    return uf_release(&memory, f.place, run_in_segments(whole, &f, err), err);
}

/* A kernel carries on only in running totals, from the partials of the segment before. So that
 * segment is an empty one, whose partials are the output. Each running total replaces the last. */
static uf_status carry_on_device(uf_folding *f, uf_error *err)
{
    uf_fold *fold = &f->fold;

    fold->goal = UF_RUNNING;
    fold->segments = 2;
    fold->span = 0;
    fold->partials = fold->data[UF_FOLD_OUT];
    fold->partial_step[0] = 1;
    return uf_device_fold(f, err);
}

uf_status uf_run_fold(uf_folding *f, uf_error *err)
{
    uf_fold *fold = &f->fold;

    if (f->carries && f->place->backend)
        return carry_on_device(f, err);
    if (f->place->backend && uf_suits_sweep(f))
        return uf_device_sweep(f, err);
    if (fold->starts) {
        fold->span = uf_divide_up(fold->folded, fold->segments);
        return run_pass(f, err);
    }
    fold->segments = 1;
    fold->span = fold->folded;
    if (f->reorders)
        fold->span = f->place->backend ? uf_device_span(f) : uf_host_span(f);
    return fold->span >= fold->folded ? run_pass(f, err) : cut_and_run(f, err);
}
