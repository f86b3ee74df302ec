#include "exec/mapper.h"

#include "exec/execute.h"
#include "exec/fused.h"
#include "exec/range.h"
#include "host/run.h"
#include "memory/memory.h"

#include <stdlib.h>

uf_mapper *uf_new_mapper(uf_mapping *mapping, char *results, uf_pace *pace)
{
    const uf_job *map = mapping->request->map;
    const uf_place *place = &mapping->place;
    int count = uf_array_count(map), result = map->operands - 1;
    uf_mapper *m = malloc(sizeof *m + (size_t)count * sizeof m->parts[0]);

    if (!m)
        return NULL;
    m->mapping = mapping;
    m->pace = pace;
    m->fold_pace = mapping->fold_pace;
    m->failure = (uf_failure){0};
    m->results = results;
    m->row = (uf_array){.ndim = map->ndim,
                        .memory = place->backend ? place->backend->memory : UF_HOST_MEMORY,
                        .device = place->backend ? place->device : 0};
    uf_borrow(&m->pile, &m->row);
    uf_borrow(&m->present, &m->row);
    uf_borrow(&m->out, mapping->request->out);
    m->job = *map;
    m->job.shape = m->piece.shape;
    for (int k = 0; k < count; k++) {
        uf_borrow(&m->parts[k], k == result ? &m->row : map->arrays[k]);
        m->job.arrays[k] = &m->parts[k];
    }
    return m;
}

/* Makes `view` a dense array with the shape of the piece, but for the axes that are `dropped`. */
static void view_densely(const uf_mapper *m, uf_array *view, void *data, uf_dtype dtype,
                         uint64_t dropped)
{
    int64_t stride = uf_dtypes[dtype].size;

    view->data = data;
    view->dtype = dtype;
    for (int i = 0; i < view->ndim; i++) {
        int axis = m->mapping->pieces.chunks.order[i];
        view->shape[axis] = dropped >> axis & 1 ? 1 : m->piece.shape[axis];
        view->strides[axis] = stride;
        stride *= view->shape[axis];
    }
}

static uf_dtype dtype_of_totals(const uf_mapper *m)
{
    return m->mapping->request->fold->folding.loop->dtypes[0];
}

static const uf_array *view_row(uf_mapper *m, char *totals)
{
    view_densely(m, &m->row, totals, dtype_of_totals(m), m->mapping->pieces.folded);
    return &m->row;
}

/* The rows lie along one of the folded axes. */
static void view_rows(const uf_mapper *m, uf_array *view, void *data, uf_dtype dtype, int64_t rows)
{
    const uf_pieces *pieces = &m->mapping->pieces;
    int axis = __builtin_ctzll(pieces->folded);

    view_densely(m, view, data, dtype, pieces->folded);
    view->shape[axis] = rows;
    view->strides[axis] = pieces->width * uf_dtypes[dtype].size;
}

static const uf_array *view_output(uf_mapper *m)
{
    uf_take_piece(&m->out, m->mapping->request->out, m->job.ndim, &m->piece);
    return &m->out;
}

static bool has_failed(const uf_mapper *m)
{
    return m->mapping->failed_at < INT64_MAX || m->mapping->overflows;
}

static uf_status fold(uf_mapper *m, const uf_array *input, const uf_array *mask, uf_sink sink,
                      uf_error *err)
{
    const uf_mapping *mapping = m->mapping;
    const uf_array *out = sink.row.totals ? view_row(m, sink.row.totals) : view_output(m);
    uf_folding f;

    uf_copy_folding(&f, &mapping->request->fold->folding);
    f.place = &mapping->place;
    f.carries = sink.origin == UF_FROM_TOTALS;
    f.fold.has_start &= sink.origin == UF_FROM_START;
    if (sink.row.present) {
        f.fold.goal = UF_PARTIALS;
        f.fold.partials = sink.row.totals;
        f.fold.present = sink.row.present;
        f.fold.partial_step[0] = 1;
    }
    uf_plan_fold(&f, (const uf_array *[]){input, mask, out}, input->ndim, input->shape,
                 mapping->pieces.folded);
    if (f.place->backend)
        return uf_run_fold(&f, err);
    uf_host_fold_here(&f, &m->fold_pace);
    return uf_check_finished(m->fold_pace.interrupt, err);
}

/* It is faster to compute the elements that a mask leaves out, unless that could be noticed. */
static bool must_skip_unselected(const uf_job *job)
{
    bool must = job->loop->flags & (UF_LOOP_STATUS | UF_LOOP_IN_ORDER | UF_LOOP_UNEVEN);

    for (int k = 0; k < job->operands - 1; k++)
        must |= job->roles[k] & UF_WRITES;
    return must;
}

static uf_status run_map(const uf_mapper *m, uf_failure *failure, uf_error *err)
{
    uf_job job = m->job;
    uf_plan plan;

    job.masked = job.masked && must_skip_unselected(&job);
    if (m->mapping->place.backend) {
        UF_TRY(uf_check_interrupt(uf_current_interrupt(), err));
        return uf_execute(&job, &m->mapping->place, failure, err);
    }
    uf_make_plan(&job, &plan);
    if (job.loop->spared > 0)
        m->pace->has_set_up = uf_pace_of_job(&job, &plan, 0).has_set_up;
    *failure = uf_paced_sweep(&job, &plan, 0, plan.count, m->pace);
    return uf_check_finished(m->pace->interrupt, err);
}

/* For a piece whose arrays are in `parts`. */
static uf_status map_then_fold(uf_mapper *m, uf_sink sink, uf_error *err)
{
    uf_mapping *mapping = m->mapping;
    const uf_array *results = &m->parts[m->job.operands - 1];
    uf_failure failure;
    bool fit = true;

    UF_TRY(run_map(m, &failure, err));
    if (failure.code != 0) {
        uf_keep_first(&m->failure, uf_place_failure(&mapping->pieces.chunks, &m->piece, failure));
        mapping->failed_at = m->failure.element;
    }
    if (mapping->request->is_narrowed && !has_failed(m))
        UF_TRY(uf_all_fit(&fit, results, mapping->request->fold->folding.loop->dtypes[1], &m->job,
                          &mapping->place, err));
    if (!fit)
        mapping->overflows = true;
    if (has_failed(m))
        return UF_OK;
    return fold(m, results, m->job.masked ? m->job.arrays[m->job.operands] : NULL, sink, err);
}

static uf_status fuse_then_fold(uf_mapper *m, const uf_fused_rows *rows, uf_sink sink,
                                uf_error *err)
{
    uf_array *results = &m->parts[m->job.operands - 1];

    /* A fused loop is cheap, so a piece need not be cut to keep the pace. */
    for (int64_t left = uf_size(results), allowed = 1; left > 0 && allowed > 0; left -= allowed)
        allowed = uf_allow(m->pace, left, 1);
    UF_TRY(uf_check_finished(m->pace->interrupt, err));
    uf_total_fused_rows(&m->job, m->mapping->fusion, rows, m->mapping->pieces.chunks.order,
                        results);
    return fold(m, results, NULL, sink, err);
}

/* The map and the fold share one copy of a mask that has to travel. */
static uf_status with_copied_mask(uf_mapper *m, uf_sink sink, uf_error *err)
{
    const uf_place *place = &m->mapping->place;
    const uf_array *mask = &m->parts[m->job.operands];
    uf_array copy;

    UF_TRY(uf_duplicate(&copy, mask, place, place, err));
    m->job.arrays[m->job.operands] = &copy;
    uf_status status = map_then_fold(m, sink, err);
    m->job.arrays[m->job.operands] = mask;
    return uf_release(&copy, place, status, err);
}

static bool comes_after_a_failure(const uf_mapper *m)
{
    const uf_failure first = {.element = 0, .code = 1};
    int64_t failed_at = m->mapping->failed_at;

    return failed_at < INT64_MAX &&
           uf_place_failure(&m->mapping->pieces.chunks, &m->piece, first).element > failed_at;
}

uf_status uf_map_and_fold(uf_mapper *m, uf_sink sink, uf_error *err)
{
    const uf_job *map = m->mapping->request->map;
    int result = map->operands - 1;

    if (comes_after_a_failure(m))
        return UF_OK;
    for (int k = 0; k < uf_array_count(map); k++)
        if (k != result)
            uf_take_piece(&m->parts[k], map->arrays[k], map->ndim, &m->piece);
    view_densely(m, &m->parts[result], m->results, map->loop->dtypes[result], 0);
    if (m->mapping->fusion) {
        const uf_pieces *pieces = &m->mapping->pieces;
        uf_fused_rows rows;
        uf_find_fused_rows(&rows, &m->job, m->mapping->fusion, pieces->chunks.order,
                           pieces->folded);
        if (rows.axes != 0)
            return fuse_then_fold(m, &rows, sink, err);
    }
    if (map->masked && map->arrays[map->operands]->memory != m->row.memory)
        return with_copied_mask(m, sink, err);
    return map_then_fold(m, sink, err);
}

uf_status uf_fold_pile(uf_mapper *m, uf_pile pile, int64_t rows, uf_sink sink, uf_error *err)
{
    if (has_failed(m))
        return UF_OK;
    view_rows(m, &m->pile, pile.totals, dtype_of_totals(m), rows);
    view_rows(m, &m->present, pile.present, UF_BOOL, rows);
    return fold(m, &m->pile, pile.present ? &m->present : NULL, sink, err);
}

uf_status uf_deliver_row(uf_mapper *m, char *totals, uf_error *err)
{
    if (has_failed(m))
        return UF_OK;
    return uf_move(view_output(m), view_row(m, totals), &m->mapping->place, err);
}
