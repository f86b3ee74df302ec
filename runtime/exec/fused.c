/* Which calls a fusion serves, and its part on the host. There it shortens each row or column of a
 * piece to a few totals, and all the rest is as without it. */
#include "exec/fused.h"

#include "base/convert.h"
#include "host/run.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

static bool is_ready(const uf_job *map, int k, const uf_place *place)
{
    const uf_array *array = map->arrays[k];

    if (place->backend && array->memory == UF_HOST_MEMORY)
        return uf_size(array) == 1;
    return !uf_needs_converting(array, map->loop->dtypes[k]) ||
           (!place->backend && uf_size(array) == 1);
}

const uf_fusion *uf_find_fusion(const uf_map_request *request, const uf_place *place)
{
    const uf_job *map = request->map;
    const uf_fusion *fusion = map->loop->fusions;

    if (!fusion || map->masked)
        return NULL;
    while (fusion->fold && &fusion->fold->loops[fusion->loop] != request->fold->folding.loop)
        fusion++;
    for (int k = 0; k < map->operands - 1; k++)
        if (!is_ready(map, k, place))
            return NULL;
    return fusion->fold && (place->backend || fusion->total[UF_ISA_BASE]) ? fusion : NULL;
}

static bool extends_rows(uf_fused_rows *rows, const uf_job *job, int axis)
{
    for (int k = 0; k < job->operands - 1; k++) {
        int64_t stride = uf_broadcast_stride(job->arrays[k], job->ndim, axis);
        if (rows->length == 1)
            rows->step[k] = stride == 0 ? 0 : uf_dtypes[job->loop->dtypes[k]].size;
        if (stride != rows->step[k] * rows->length)
            return false;
    }
    return true;
}

/* Makes the rows as long as it can, from the `allowed` axes. Returns the next axis, or -1. */
static int grow_rows(uf_fused_rows *rows, const uf_job *job, const int order[], uint64_t allowed)
{
    rows->axes = 0;
    rows->length = 1;
    for (int i = 0; i < job->ndim; i++) {
        int axis = order[i];
        if (job->shape[axis] == 1)
            continue;
        if (!(allowed >> axis & 1) || !extends_rows(rows, job, axis))
            return axis;
        rows->axes |= (uint64_t)1 << axis;
        rows->length *= job->shape[axis];
    }
    return -1;
}

/* An input that is repeated along a row has one block of copies, which all the rows must share. */
static bool find_columns(uf_fused_rows *rows, const uf_job *job, const int order[], uint64_t folded)
{
    int result = job->operands - 1;

    rows->down = grow_rows(rows, job, order, ~folded);
    if (rows->down < 0 || !(folded >> rows->down & 1) || rows->length < UF_MAX_LANES)
        return false;
    for (int k = 0; k < result; k++) {
        rows->pitch[k] = uf_broadcast_stride(job->arrays[k], job->ndim, rows->down);
        if (rows->step[k] == 0 && rows->pitch[k] != 0)
            return false;
    }
    rows->step[result] = uf_dtypes[job->loop->dtypes[result]].size;
    return true;
}

void uf_find_fused_rows(uf_fused_rows *rows, const uf_job *job, const uf_fusion *fusion,
                        const int order[], uint64_t folded)
{
    rows->down = -1;
    rows->step[job->operands - 1] = 0;
    (void)grow_rows(rows, job, order, folded);
    if (rows->length < UF_FUSED_ROW && !(fusion->columns && find_columns(rows, job, order, folded)))
        rows->axes = 0;
}

/* The loop takes a repeated input as a block of copies. */
typedef struct copies {
    _Alignas(UF_CACHE_LINE) char bytes[UF_MAX_OPERANDS][UF_MAX_LANES * 16];
    const char *of[UF_MAX_OPERANDS];
} copies;

static char *copies_of(copies *c, const uf_job *job, int k, char *element)
{
    uf_dtype dtype = job->loop->dtypes[k];
    uf_row from = uf_row_of(job->arrays[k], element, 0);

    if (c->of[k] != element)
        uf_convert(&(uf_row){c->bytes[k], uf_dtypes[dtype].size, dtype, false}, &from,
                   job->loop->lanes);
    c->of[k] = element;
    return c->bytes[k];
}

/* Each of the row's `runs` has a total, and the last takes what is left over. */
static void total_row(const uf_job *job, uf_host_loop *loop, const uf_fused_rows *rows,
                      int64_t runs, char *data[])
{
    int result = job->operands - 1;
    int32_t code;

    for (int64_t run = 0; run < runs; run++) {
        (void)loop(data, rows->step,
                   run + 1 < runs ? UF_FUSED_RUN : rows->length - run * UF_FUSED_RUN, &code);
        for (int k = 0; k < result && run + 1 < runs; k++)
            data[k] += UF_FUSED_RUN * rows->step[k];
        data[result] += uf_dtypes[job->loop->dtypes[result]].size;
    }
}

/* Each batch of rows gives one row of totals, `apart` bytes after the last. */
static void total_columns(const uf_job *job, uf_fused_columns *loop, const uf_fused_rows *rows,
                          int64_t apart, char *data[])
{
    int result = job->operands - 1;

    for (int64_t left = job->shape[rows->down]; left > 0; left -= UF_FOLD_BATCH) {
        loop(data, rows->step, rows->pitch, uf_min(left, UF_FOLD_BATCH), rows->length);
        for (int k = 0; k < result && left > UF_FOLD_BATCH; k++)
            data[k] += UF_FOLD_BATCH * rows->pitch[k];
        data[result] += apart;
    }
}

static void shorten(uf_array *results, uint64_t axes, const int order[], int64_t runs)
{
    int64_t stride = uf_dtypes[results->dtype].size;

    for (int i = 0; i < results->ndim; i++) {
        int axis = order[i];
        if (axes >> axis & 1) {
            results->shape[axis] = runs;
            runs = 1;
        }
        results->strides[axis] = stride;
        stride *= results->shape[axis];
    }
}

void uf_total_fused_rows(const uf_job *job, const uf_fusion *fusion, const uf_fused_rows *rows,
                         const int order[], uf_array *results)
{
    bool has_columns = rows->down >= 0;
    uint64_t shortened = has_columns ? (uint64_t)1 << rows->down : rows->axes;
    int64_t runs = has_columns ? uf_divide_up(job->shape[rows->down], UF_FOLD_BATCH)
                               : uf_max((rows->length + UF_FUSED_RUN / 2) / UF_FUSED_RUN, 1);
    int64_t shape[UF_MAX_DIMS];
    uf_job starts = *job; /* of the rows */
    uf_cursor cursor;
    uf_plan plan;
    copies c;

    shorten(results, shortened, order, runs);
    for (int axis = 0; axis < job->ndim; axis++)
        shape[axis] = (rows->axes | shortened) >> axis & 1 ? 1 : job->shape[axis];
    starts.shape = shape;
    uf_make_plan(&starts, &plan);
    memset(c.of, 0, sizeof c.of);
    uf_seek(&cursor, &plan, 0);
    for (int64_t row = 0; row < plan.count; row++) {
        char *data[UF_MAX_OPERANDS];
        for (int k = 0; k < job->operands; k++) {
            data[k] = uf_pointer(&cursor, &plan, k);
            if (k < job->operands - 1 && rows->step[k] == 0)
                data[k] = copies_of(&c, job, k, data[k]);
        }
        if (has_columns)
            total_columns(job, fusion->columns[uf_host_isa()], rows, results->strides[rows->down],
                          data);
        else
            total_row(job, fusion->total[uf_host_isa()], rows, runs, data);
        uf_advance(&cursor, &plan, 1);
    }
}
