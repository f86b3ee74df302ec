/* Runs a job with transposed operands a tile at a time. Row by row, each of their elements would
 * cost a cache line. So a tile of each is turned in a buffer, and the tile is then swept like any
 * job. */
#include "host/run.h"
#include "host/share.h"
#include "host/turn.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 256, /* of a tile, along axis 0 */
    HEIGHT = 64,
};

typedef struct tiled_job {
    const uf_job *job;
    const uf_plan *plan;
    int axis;
    int64_t offset[UF_MAX_ARRAYS]; /* of an array's buffer; -1 if it needs none */
    int64_t bytes;
} tiled_job;

/* The gap after each row of a buffer spreads its columns over the cache. */
static int64_t pitch_of(int64_t size)
{
    return WIDTH * size + UF_CACHE_LINE;
}

/* The plan of one tile, in the arrays themselves. */
static void find_tile(const tiled_job *c, int64_t number, uf_plan *tile)
{
    const uf_plan *plan = c->plan;

    tile->arrays = plan->arrays;
    tile->ndim = 2;
    tile->length[0] = tile->length[1] = 1;
    memcpy(tile->data, plan->data, sizeof tile->data);
    for (int axis = 0; axis < plan->ndim; axis++) {
        int64_t side = axis == 0 ? WIDTH : axis == c->axis ? HEIGHT : 1;
        int64_t count = uf_divide_up(plan->length[axis], side), first = number % count * side;
        number /= count;
        for (int k = 0; k < plan->arrays; k++)
            tile->data[k] += first * plan->stride[axis][k];
        if (side == 1)
            continue;
        tile->length[axis > 0] = uf_min(side, plan->length[axis] - first);
        memcpy(tile->stride[axis > 0], plan->stride[axis], sizeof tile->stride[0]);
    }
    tile->count = tile->length[0] * tile->length[1];
}

/* False if it was interrupted. */
static bool run_tile(const tiled_job *c, uf_plan *tile, char *buffers, uf_pace *pace)
{
    const uf_job *job = c->job;
    uf_turning turnings[UF_MAX_ARRAYS];
    uint64_t written = 0;

    for (int k = 0; buffers && k < tile->arrays; k++) {
        int64_t size = uf_dtypes[job->arrays[k]->dtype].size;
        int role = uf_role(job, k);
        if (c->offset[k] < 0)
            continue;
        turnings[k] = (uf_turning){.array = tile->data[k],
                                   .column_stride = tile->stride[0][k],
                                   .row_stride = tile->stride[1][k],
                                   .buffer = buffers + c->offset[k],
                                   .pitch = pitch_of(size),
                                   .width = tile->length[0],
                                   .height = tile->length[1]};
        if (role & UF_READS)
            uf_turn(turnings[k], size, true);
        written |= (uint64_t)((role & UF_WRITES) != 0) << k;
        tile->data[k] = turnings[k].buffer;
        tile->stride[0][k] = size;
        tile->stride[1][k] = pitch_of(size);
    }
    (void)uf_paced_sweep(job, tile, 0, tile->count, pace); /* one with a status is never tiled */
    if (uf_check_finished(pace->interrupt, NULL) != UF_OK)
        return false;
    for (; written; written &= written - 1)
        uf_turn(turnings[__builtin_ctzll(written)], tile->stride[0][__builtin_ctzll(written)],
                false);
    return true;
}

/* Without memory for the buffers, the tiles are swept where they lie. */
static uf_failure run_tiles(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    const tiled_job *c = context;
    char *buffers = c->bytes > 0 ? aligned_alloc(UF_CACHE_LINE, (size_t)c->bytes) : NULL;
    uf_plan tile;

    for (int64_t number = first; number < end; number++) {
        find_tile(c, number, &tile);
        if (!run_tile(c, &tile, buffers, pace))
            break;
    }
    free(buffers);
    return (uf_failure){0};
}

/* An output with a mask gets no buffer, since nothing may be stored where that is false. */
void uf_host_run_transposed(const uf_job *job, const uf_plan *plan, int axis, double picoseconds,
                            int threads)
{
    tiled_job c = {.job = job, .plan = plan, .axis = axis};
    int64_t tiles = plan->count / plan->length[0] / plan->length[axis] *
                    uf_divide_up(plan->length[0], WIDTH) * uf_divide_up(plan->length[axis], HEIGHT);

    for (int k = 0; k < plan->arrays; k++) {
        bool is_turned =
            uf_is_transposed(job, plan, k, axis) && !(job->masked && uf_role(job, k) & UF_WRITES);
        c.offset[k] = is_turned ? c.bytes : -1;
        c.bytes += is_turned ? HEIGHT * pitch_of(uf_dtypes[job->arrays[k]->dtype].size) : 0;
    }
    (void)uf_share(&(uf_work){run_tiles, &c, tiles, 1,
                              picoseconds * (double)plan->count / (double)tiles, job->loop->flags,
                              uf_pace_of_job(job, plan, picoseconds)},
                   threads);
}
