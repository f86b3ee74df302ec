/* The order in which the pieces of map_reduce are made and folded.
 *
 * A fold that keeps its order carries its totals along each strip. Any other is a tree: each piece
 * gives a row of totals, and a pile of such rows is folded into one row of the next pile. On the
 * host, strips are cut into segments for the threads. None of this depends on how many there are,
 * so neither does the result. */
#include "base/overlap.h"
#include "device/launch.h"
#include "exec/execute.h"
#include "exec/fused.h"
#include "exec/mapper.h"
#include "exec/trace.h"
#include "host/share.h"
#include "host/thread_pool.h"
#include "memory/memory.h"
#include "plan/tuning.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 256,
    MOST_PILE_ROWS = 256,
    ALL_THREADS_BYTES = 48 << 20, /* for the workspaces of the host's threads */
};

typedef struct schedule {
    uf_mapping mapping;
    int64_t total_size; /* the bytes in one total */
    bool is_tree;
    bool interleaves; /* the pieces go in C order, and the output carries the totals */
    int64_t segments; /* in a strip */
    uf_pile partials; /* a row for each segment, if a strip has several */
    int64_t pile_rows;

    /* A thread's workspace has the results of a piece, a row of totals, and then its piles. */
    int64_t results_bytes, row_bytes, pile_bytes, workspace_bytes;
    _Atomic uf_status status;
} schedule;

typedef struct worker {
    const schedule *schedule;
    uf_mapper *mapper;
    char *row, *piles;
    int64_t strip;
} worker;

static const uf_sink OUTPUT = {.origin = UF_FROM_START};

static int64_t aligned(int64_t bytes)
{
    return uf_divide_up(bytes, ALIGNMENT) * ALIGNMENT;
}

static int64_t pile_bytes(const schedule *s, int64_t rows)
{
    return aligned(rows * s->mapping.pieces.width *
                   (s->total_size + s->mapping.request->map->masked));
}

static uf_pile pile_in(const schedule *s, char *memory, int64_t rows)
{
    char *end = memory + rows * s->mapping.pieces.width * s->total_size;
    return (uf_pile){memory, s->mapping.request->map->masked ? (uint8_t *)end : NULL};
}

static uf_pile from_row(const schedule *s, uf_pile pile, int64_t row)
{
    int64_t first = row * s->mapping.pieces.width;
    return (uf_pile){pile.totals + first * s->total_size,
                     pile.present ? pile.present + first : NULL};
}

static uf_status fold_step(const worker *w, int64_t step, uf_sink sink, uf_error *err)
{
    uf_find_piece(&w->schedule->mapping.pieces, w->strip, step, &w->mapper->piece);
    return uf_map_and_fold(w->mapper, sink, err);
}

/* Folds steps [first, end) as a tree, with the piles from `memory` on. */
static uf_status fold_tree(const worker *w, int64_t first, int64_t end, char *memory, uf_sink sink,
                           uf_error *err)
{
    const schedule *s = w->schedule;
    int64_t span = 1, rows = 0;

    if (end - first == 1)
        return fold_step(w, first, sink, err);
    while (uf_divide_up(end - first, span) > s->pile_rows)
        span *= s->pile_rows;
    uf_pile pile = pile_in(s, memory, s->pile_rows);
    for (; first < end; first += span)
        UF_TRY(fold_tree(w, first, uf_min(first + span, end), memory + s->pile_bytes,
                         (uf_sink){from_row(s, pile, rows++), UF_FROM_NOTHING}, err));
    return uf_fold_pile(w->mapper, pile, rows, sink, err);
}

static uf_status fold_strip(const worker *w, uf_error *err)
{
    const schedule *s = w->schedule;
    int64_t steps = s->mapping.pieces.steps;
    uf_sink sink = {{w->row, NULL}, UF_FROM_START};

    if (!w->row)
        return fold_tree(w, 0, steps, w->piles, OUTPUT, err);
    if (s->is_tree)
        UF_TRY(fold_tree(w, 0, steps, w->piles, sink, err));
    for (int64_t step = 0; step < steps && !s->is_tree; step++, sink.origin = UF_FROM_TOTALS)
        UF_TRY(fold_step(w, step, sink, err));
    return uf_deliver_row(w->mapper, w->row, err);
}

static uf_status fold_in_c_order(const worker *w, uf_error *err)
{
    const uf_pieces *pieces = &w->schedule->mapping.pieces;
    uf_chunk *piece = &w->mapper->piece;

    for (int64_t number = 0; number < pieces->strips * pieces->steps; number++) {
        uf_sink sink = OUTPUT;
        uf_find_chunk(&pieces->chunks, number, piece);
        for (int axis = 0; axis < pieces->chunks.job->ndim; axis++)
            if (pieces->folded >> axis & 1 && piece->start[axis] > 0)
                sink.origin = UF_FROM_TOTALS;
        UF_TRY(uf_map_and_fold(w->mapper, sink, err));
    }
    return UF_OK;
}

/* A task is a segment of a strip. */
typedef uf_status task_runner(worker *w, int64_t task, uf_error *err);

static uf_status run_task(worker *w, int64_t task, uf_error *err)
{
    const schedule *s = w->schedule;
    int64_t steps = s->mapping.pieces.steps, span = uf_divide_up(steps, s->segments);
    int64_t first = task % s->segments * span;

    w->strip = task / s->segments;
    if (s->interleaves)
        return fold_in_c_order(w, err);
    if (s->segments == 1)
        return fold_strip(w, err);
    return fold_tree(w, first, uf_min(first + span, steps), w->piles,
                     (uf_sink){from_row(s, s->partials, task), UF_FROM_NOTHING}, err);
}

static uf_status join_segments(worker *w, int64_t strip, uf_error *err)
{
    const schedule *s = w->schedule;

    uf_find_piece(&s->mapping.pieces, strip, 0, &w->mapper->piece);
    return uf_fold_pile(w->mapper, from_row(s, s->partials, strip * s->segments), s->segments,
                        OUTPUT, err);
}

/* Runs tasks [first, end) on this thread. Only the host needs a `pace`. */
static uf_status work_on(schedule *s, task_runner *run, int64_t first, int64_t end, uf_pace *pace,
                         uf_failure *failure, uf_error *err)
{
    const uf_place *place = &s->mapping.place;
    uf_array workspace;

    UF_TRY(uf_allocate(&workspace, UF_UINT8, 1, &s->workspace_bytes, NULL, place, err));
    char *row = (char *)workspace.data + s->results_bytes;
    worker w = {s, uf_new_mapper(&s->mapping, workspace.data, pace), s->row_bytes ? row : NULL,
                row + s->row_bytes, 0};
    uf_status status = w.mapper ? UF_OK : uf_fail(err, UF_ERR_MEMORY, "out of host memory");

    for (int64_t task = first; task < end && status == UF_OK; task++)
        status = run(&w, task, err);
    if (w.mapper)
        uf_keep_first(failure, w.mapper->failure);
    free(w.mapper);
    return uf_release(&workspace, place, status, err);
}

static uf_failure share_of(schedule *s, task_runner *run, int64_t first, int64_t end, uf_pace *pace)
{
    uf_failure failure = {0};
    uf_status status = work_on(s, run, first, end, pace, &failure, NULL);

    if (status != UF_OK)
        s->status = status;
    return failure;
}

static uf_failure run_tasks(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    return share_of(context, run_task, first, end, pace);
}

static uf_failure run_joins(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    return share_of(context, join_segments, first, end, pace);
}

static double picoseconds_each(const uf_map_request *request)
{
    return uf_picoseconds_each(request->map, NULL) + request->fold->folding.loop->cost;
}

static uf_status run_on_threads(schedule *s, int threads, uf_failure *failure, uf_error *err)
{
    const uf_map_request *request = s->mapping.request;
    const uf_pieces *pieces = &s->mapping.pieces;
    const uf_loop *map = request->map->loop, *fold = request->fold->folding.loop;
    int64_t tasks = s->interleaves ? 1 : pieces->strips * s->segments;
    int most = (int)uf_max(ALL_THREADS_BYTES / s->workspace_bytes, 1);
    double each = picoseconds_each(request), elements = 1;

    for (int axis = 0; axis < request->map->ndim; axis++)
        elements *= (double)request->map->shape[axis];
    uf_work work = {run_tasks,
                    s,
                    tasks,
                    1,
                    each * elements / (double)tasks,
                    map->flags | fold->flags,
                    uf_pace_of(map, each)};
    s->mapping.fold_pace = uf_pace_of(fold, each);
    work.pace.is_predictable &= s->mapping.fold_pace.is_predictable;
    *failure =
        uf_share(&work, (threads ? threads : uf_available_threads()) > most ? most : threads);
    UF_TRY(uf_check_finished(work.pace.interrupt, err));
    if (s->segments > 1 && s->status == UF_OK) {
        work.run = run_joins;
        work.count = pieces->strips;
        (void)uf_share(&work, 1);
        UF_TRY(uf_check_finished(work.pace.interrupt, err));
    }
    return s->status == UF_OK ? UF_OK : uf_fail(err, UF_ERR_MEMORY, "out of host memory");
}

static uf_status run_on_host(schedule *s, int threads, uf_failure *failure, uf_error *err)
{
    int64_t rows = s->mapping.pieces.strips * s->segments;
    uf_array memory;

    s->mapping.place.threads = 1;
    if (s->segments == 1)
        return run_on_threads(s, threads, failure, err);
    UF_TRY(
        uf_allocate(&memory, UF_UINT8, 1, (int64_t[]){pile_bytes(s, rows)}, NULL, &uf_host, err));
    s->partials = pile_in(s, memory.data, rows);
    return uf_release(&memory, &uf_host, run_on_threads(s, threads, failure, err), err);
}

/* A piece stays in the cache. A costly function gets smaller ones, so that threads have enough. */
static uf_piece_limits host_limits(const uf_map_request *request, int64_t size)
{
    const uf_job *map = request->map;
    int64_t elements = 1;
    double least = UF_PICOSECONDS_PER_THREAD / picoseconds_each(request);

    for (int axis = 0; axis < map->ndim; axis++)
        elements *= map->shape[axis];
    if (map->loop->flags & UF_LOOP_UNEVEN)
        least /= UF_EVEN_TASK_FACTOR;
    int64_t room = uf_max(elements / UF_ENOUGH_TASKS, uf_max((int64_t)least, map->loop->lanes));

    /* With a mask, each total is folded by itself. */
    return (uf_piece_limits){.room = uf_min(room, UF_HOST_PIECE_BYTES / size),
                             .folded = map->masked ? UF_LEAST_CHUNK_FOLD : UF_FOLD_BATCH,
                             .kept = 1,
                             .is_in_order = map->loop->flags & UF_LOOP_IN_ORDER};
}

/* A fold in order has a thread for each total, so it needs many. */
static uf_piece_limits device_limits(const schedule *s, int64_t size)
{
    return (uf_piece_limits){.room = uf_budget(&s->mapping.place, UF_DEVICE_PIECE_BYTES, 8) / size,
                             .folded = UF_LEAST_CHUNK_FOLD,
                             .kept = s->is_tree ? 1 : UF_FEW_THREADS};
}

/* Enough for the threads of any machine, while their partials are few beside the elements. */
static int64_t segments_for(const schedule *s)
{
    const uf_pieces *pieces = &s->mapping.pieces;

    if (!s->is_tree || pieces->strips > UF_ENOUGH_TASKS / 2)
        return 1;
    int64_t in_cache = UF_HOST_PIECE_BYTES / 4 / (pieces->strips * pieces->width * s->total_size);
    int64_t few =
        uf_max(in_cache, pieces->steps / uf_divide_up(UF_LEAST_CHUNK_FOLD, pieces->depth));
    int64_t segments = uf_max(uf_min(few, UF_ENOUGH_TASKS / pieces->strips), 1);

    return uf_divide_up(pieces->steps, uf_divide_up(pieces->steps, segments));
}

static void lay_out_workspace(schedule *s, int64_t result_size)
{
    const uf_pieces *pieces = &s->mapping.pieces;
    const uf_backend *backend = s->mapping.place.backend;
    bool has_row = (backend && s->mapping.request->out->memory != backend->memory) ||
                   (!s->is_tree && pieces->steps > 1);
    int64_t steps = s->is_tree && !s->interleaves ? uf_divide_up(pieces->steps, s->segments) : 1;

    s->pile_rows = uf_min(uf_max(pieces->depth / UF_FOLD_BATCH, UF_FOLD_BATCH), MOST_PILE_ROWS);
    s->results_bytes = aligned(pieces->width * pieces->depth * result_size);
    s->row_bytes = has_row ? aligned(pieces->width * s->total_size) : 0;
    s->pile_bytes = pile_bytes(s, s->pile_rows);
    s->workspace_bytes = s->results_bytes + s->row_bytes;
    for (; steps > 1; steps = uf_divide_up(steps, s->pile_rows))
        s->workspace_bytes += s->pile_bytes;
}

static void make_schedule(schedule *s, const uf_map_request *request, const uf_place *place)
{
    const uf_job *map = request->map;
    const uf_loop *fold = request->fold->folding.loop;
    int64_t result_size = uf_dtypes[map->loop->dtypes[map->operands - 1]].size;

    s->mapping.request = request;
    s->mapping.place = *place;
    s->mapping.fusion = NULL;
    s->mapping.fold_pace = (uf_pace){0};
    atomic_init(&s->mapping.failed_at, INT64_MAX);
    atomic_init(&s->mapping.overflows, false);
    atomic_init(&s->status, UF_OK);
    s->total_size = uf_dtypes[fold->dtypes[0]].size;
    s->is_tree = uf_reorders(fold);

    int64_t size = uf_max(result_size, s->total_size);
    uf_piece_limits limits = place->backend ? device_limits(s, size) : host_limits(request, size);
    uf_cut_pieces(&s->mapping.pieces, map, request->fold->folded, limits);
    s->interleaves = limits.is_in_order && uf_strips_interleave(&s->mapping.pieces);
    s->segments = place->backend || limits.is_in_order ? 1 : segments_for(s);
    lay_out_workspace(s, result_size);
}

static bool overwrites_inputs(const uf_map_request *request)
{
    const uf_job *map = request->map;

    for (int k = 0; k < uf_array_count(map); k++)
        if (map->arrays[k] && uf_may_share(request->out, map->arrays[k]))
            return true;
    return false;
}

/* For totals that cannot go to the output until the end. */
static uf_status run_with_stand_in(const uf_map_request *request, const uf_place *place,
                                   uf_map_outcome *outcome, uf_error *err)
{
    const uf_place *home = request->out->memory == UF_HOST_MEMORY ? &uf_host : place;
    uf_map_request staged = *request;
    uf_array totals;

    UF_TRY(
        uf_allocate_like(&totals, request->out, request->fold->folding.loop->dtypes[0], home, err));
    staged.out = &totals;
    uf_status status = uf_execute_map_reduce(&staged, place, outcome, err);
    if (status == UF_OK && outcome->failure.code == 0 && !outcome->overflows)
        status = uf_move(request->out, &totals, place, err);
    return uf_release(&totals, place, status, err);
}

static uf_status run_on_device(schedule *s, uf_failure *failure, uf_error *err)
{
    const uf_map_request *request = s->mapping.request;
    uf_job writing = {.operands = 1, .arrays = {request->out}};

    UF_TRY(uf_check_reach(&writing, &s->mapping.place, err));
    return work_on(s, run_task, 0, s->mapping.pieces.strips, NULL, failure, err);
}

/* Each piece on the host is fused if its own rows allow. The first is a full one. */
static bool fuses_pieces(const schedule *s, const uf_fusion *fusion)
{
    const uf_pieces *pieces = &s->mapping.pieces;
    uf_job first = *s->mapping.request->map;
    uf_fused_rows rows;

    first.shape = pieces->chunks.extent;
    uf_find_fused_rows(&rows, &first, fusion, pieces->chunks.order, pieces->folded);
    return rows.axes != 0;
}

uf_status uf_execute_map_reduce(const uf_map_request *request, const uf_place *place,
                                uf_map_outcome *outcome, uf_error *err)
{
    const uf_fusion *fusion = uf_find_fusion(request, place);
    bool is_done = false;
    schedule s;

    *outcome = (uf_map_outcome){0};
    if (overwrites_inputs(request))
        return run_with_stand_in(request, place, outcome, err);
    uf_trace_way(place, "fused");
    if (fusion && place->backend)
        UF_TRY(uf_fuse_on_device(request, fusion, place, &is_done, err));
    if (is_done)
        return UF_OK;
    make_schedule(&s, request, place);
    if (s.interleaves && request->out->dtype != request->fold->folding.loop->dtypes[0])
        return run_with_stand_in(request, place, outcome, err);
    if (fusion && !place->backend && fuses_pieces(&s, fusion))
        s.mapping.fusion = fusion;
    else
        uf_trace_way(place, "pieces");
    uf_status status = place->backend ? run_on_device(&s, &outcome->failure, err)
                                      : run_on_host(&s, place->threads, &outcome->failure, err);
    outcome->overflows = s.mapping.overflows;
    return status;
}
