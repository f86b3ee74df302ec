/* Reducing a host array on a device, when it is too large to travel at once. */
#include "exec/execute.h"
#include "exec/fold.h"
#include "memory/memory.h"
#include "plan/chunks.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

#include <string.h>

enum { IN, OUT, MASK };

static int64_t folded_length(const uf_job *job)
{
    int64_t length = 1;

    for (int axis = 0; axis < job->ndim; axis++)
        length *= job->uncut >> axis & 1 ? job->shape[axis] : 1;
    return length;
}

/* Grows a chunk along the input's axes from the innermost out. Says whether a folded one is cut. */
static bool choose_extent(const uf_job *job, int64_t budget, int64_t extent[])
{
    int64_t owed = uf_min(folded_length(job), UF_LEAST_CHUNK_FOLD);
    int64_t widest =
        uf_max(uf_dtypes[job->arrays[OUT]->dtype].size, uf_dtypes[job->loop->dtypes[0]].size);
    int64_t room = budget / (uf_dtypes[job->arrays[IN]->dtype].size + job->masked +
                             uf_divide_up(2 * widest, owed));
    int order[UF_MAX_DIMS];
    bool is_split = false;

    uf_order_axes(&job->arrays[IN], NULL, 1, job->ndim, order);
    for (int i = 0; i < job->ndim; i++) {
        int axis = order[i];
        bool is_folded = job->uncut >> axis & 1;
        extent[axis] = uf_min(uf_max(is_folded ? room : room / owed, 1), job->shape[axis]);
        room /= extent[axis];
        owed = is_folded ? uf_divide_up(owed, extent[axis]) : owed;
        is_split |= is_folded && extent[axis] < job->shape[axis];
    }
    return is_split;
}

static void mark_rows(const uf_plan *plan)
{
    uf_cursor cursor;

    uf_seek(&cursor, plan, 0);
    for (int64_t done = 0; done < plan->count; done += plan->length[0]) {
        const char *mask = uf_pointer(&cursor, plan, 0);
        char *present = uf_pointer(&cursor, plan, 1);
        int64_t step = plan->stride[0][1];
        for (int64_t i = 0; i < plan->length[0] && (step != 0 || !*present); i++)
            if (mask[i * plan->stride[0][0]])
                present[i * step] = 1;
        uf_advance(&cursor, plan, plan->length[0]);
    }
}

/* Finds the partials for which the mask selects anything. The others have no value. */
static void find_present(const uf_job *job, const uf_array *present)
{
    uf_job marking = *job, piece;
    uf_array parts[2];
    uf_chunks chunks;
    uf_chunk chunk;
    uf_plan plan;

    marking.masked = false;
    marking.arrays[IN] = job->arrays[MASK];
    marking.arrays[OUT] = present;
    memset(present->data, 0, (size_t)uf_size(present));
    uf_begin_chunks(&chunks, &marking, 0);
    for (int64_t number = 0, count = uf_chunk_count(&chunks); number < count; number++) {
        uf_find_chunk(&chunks, number, &chunk);
        uf_narrow_job(&chunks, &chunk, &piece, parts);
        uf_make_plan(&piece, &plan);
        mark_rows(&plan);
    }
}

/* Each chunk is folded from nothing. The start value comes in when their partials are. */
static uf_status fold_twice(const uf_job *job, const uf_array *partials, const uf_array *present,
                            const uf_place *place, uf_error *err)
{
    uf_fold_request bare = *(const uf_fold_request *)job->context;
    uf_job first = *job, second = *job;
    uf_failure none;

    bare.folding.fold.has_start = false;
    first.context = &bare;
    first.arrays[OUT] = partials;
    UF_TRY(uf_execute(&first, place, &none, err));
    if (job->masked)
        find_present(job, present);
    second.arrays[IN] = partials;
    second.arrays[MASK] = present;
    second.shape = partials->shape;
    second.extent = NULL;
    return uf_execute_reduction(&second, place, err);
}

static uf_status reduce_in_chunks(const uf_job *whole, const uf_place *place, uf_error *err)
{
    int64_t extent[UF_MAX_DIMS], shape[UF_MAX_DIMS];
    uf_array partials, present = {0};
    int order[UF_MAX_DIMS];
    uf_job job = *whole;
    uf_failure none;

    job.extent = extent;
    if (!choose_extent(whole, uf_chunk_budget(place), extent))
        return uf_execute(&job, place, &none, err);
    for (int axis = 0; axis < job.ndim; axis++)
        shape[axis] = uf_divide_up(job.shape[axis], job.uncut >> axis & 1 ? extent[axis] : 1);
    uf_order_axes(&job.arrays[IN], NULL, 1, job.ndim, order);
    UF_TRY(uf_allocate(&partials, job.loop->dtypes[0], job.ndim, shape, order, &uf_host, err));
    uf_status status =
        job.masked ? uf_allocate(&present, UF_BOOL, job.ndim, shape, order, &uf_host, err) : UF_OK;
    if (status == UF_OK)
        status = fold_twice(&job, &partials, &present, place, err);
    return uf_release(&partials, place, uf_release(&present, place, status, err), err);
}

/* A left fold takes one line at a time, and each stretch of it starts from the total so far. */
static uf_status carry_totals(const uf_job *whole, const uf_array *totals, int64_t stretch,
                              const uf_place *place, uf_error *err)
{
    const uf_fold_request *request = whole->context;
    int along = __builtin_ctzll(whole->uncut);
    int64_t extent[UF_MAX_DIMS];
    uf_job job = *whole, piece;
    uf_array parts[MASK + 1];
    uf_chunks chunks;
    uf_chunk chunk;
    uf_failure none;

    for (int axis = 0; axis < job.ndim; axis++)
        extent[axis] = axis == along ? stretch : 1;
    job.extent = extent;
    job.arrays[OUT] = totals;
    uf_begin_chunks(&chunks, &job, 0);
    for (int64_t number = 0, count = uf_chunk_count(&chunks); number < count; number++) {
        uf_fold_request own = *request;
        uf_find_chunk(&chunks, number, &chunk);
        uf_narrow_job(&chunks, &chunk, &piece, parts);
        if (chunk.start[along] > 0) {
            memcpy(own.folding.fold.start, parts[OUT].data, uf_dtypes[totals->dtype].size);
            own.folding.fold.has_start = true;
        }
        piece.context = &own;
        UF_TRY(uf_execute(&piece, place, &none, err));
    }
    return UF_OK;
}

uf_status uf_execute_reduction(const uf_job *job, const uf_place *place, uf_error *err)
{
    const uf_array *input = job->arrays[IN];
    uf_array totals;
    uf_failure none;

    if (!place->backend || input->memory != UF_HOST_MEMORY ||
        uf_copied_bytes(input) <= uf_chunk_budget(place) ||
        (job->masked && job->arrays[MASK]->memory != UF_HOST_MEMORY))
        return uf_execute(job, place, &none, err);
    if (uf_reorders(job->loop))
        return reduce_in_chunks(job, place, err);

    int64_t stretch = uf_batch_budget(place) / (uf_dtypes[input->dtype].size + job->masked);
    if (folded_length(job) <= stretch || __builtin_popcountll(job->uncut) != 1)
        return uf_execute(job, place, &none, err);
    UF_TRY(uf_allocate_like(&totals, job->arrays[OUT], job->loop->dtypes[0], &uf_host, err));
    uf_status status = carry_totals(job, &totals, stretch, place, err);
    if (status == UF_OK)
        status = uf_move(job->arrays[OUT], &totals, place, err);
    return uf_release(&totals, place, status, err);
}
