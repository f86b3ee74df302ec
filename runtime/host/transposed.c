/* Runs a job with transposed operands a tile at a time. Row by row, each of their elements would
 * cost a cache line. So a tile of each is turned in a buffer, and the tile is then swept like any
 * job. */
#include "host/run.h"
#include "host/share.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 256, /* of a tile, along axis 0 */
    HEIGHT = 64,
    COLUMNS = 4, /* that are turned together */
    VECTOR = 16, /* bytes that every processor moves at once */
    AHEAD = 16,  /* columns between the one that is fetched and the one that is turned */
};

typedef struct tiled_job {
    const uf_job *job;
    const uf_plan *plan;
    int axis;
    int64_t offset[UF_MAX_ARRAYS]; /* of an array's buffer; -1 if it needs none */
    int64_t bytes;
} tiled_job;

/* Column j of the tile is a run in the array, and element j of each row of the buffer. */
typedef struct turning {
    char *array, *buffer;
    int64_t column_stride, row_stride; /* in the array */
    int64_t width, height;
} turning;

/* The gap after each row of a buffer spreads its columns over the cache. */
static int64_t pitch_of(int64_t size)
{
    return WIDTH * size + UF_CACHE_LINE;
}

static inline __attribute__((always_inline)) void
turn_columns(turning t, int64_t first, int64_t count, int64_t size, bool inward)
{
    for (int64_t i = 0; i < t.height; i++) {
        for (int64_t j = first; j < first + count; j++) {
            char *real = t.array + j * t.column_stride + i * t.row_stride,
                 *turned = t.buffer + i * pitch_of(size) + j * size;
            memcpy(inward ? turned : real, inward ? real : turned, (size_t)size);
        }
    }
}

typedef uint32_t four __attribute__((vector_size(16), aligned(1), may_alias));

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (four){__VA_ARGS__})
#endif

/* Turns a square of 4 by 4 elements of 4 bytes, or of 2 by 2 of 8, in vector registers. */
static inline __attribute__((always_inline)) void
turn_square(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t size)
{
    four line[4];

#pragma GCC unroll 4
    for (int i = 0; i < VECTOR / size; i++)
        line[i] = *(const four *)(from + i * from_pitch);
    if (size == 4) {
        four low = PICK(line[0], line[1], 0, 4, 1, 5), high = PICK(line[0], line[1], 2, 6, 3, 7);
        line[1] = PICK(line[2], line[3], 0, 4, 1, 5);
        line[3] = PICK(line[2], line[3], 2, 6, 3, 7);
        line[0] = low;
        line[2] = high;
    }
#pragma GCC unroll 2
    for (int i = 0; i < VECTOR / size; i += 2) {
        *(four *)(to + i * to_pitch) = PICK(line[i], line[i + 1], 0, 1, 4, 5);
        *(four *)(to + (i + 1) * to_pitch) = PICK(line[i], line[i + 1], 2, 3, 6, 7);
    }
}

/* Turns as many whole squares of COLUMNS columns as there are, and gives the rest. */
static inline __attribute__((always_inline)) turning turn_squares(turning t, int64_t first,
                                                                  int64_t size, bool inward)
{
    int64_t side = VECTOR / size;

    for (; (size == 4 || size == 8) && t.row_stride == size && t.height >= side; t.height -= side) {
#pragma GCC unroll 4
        for (int64_t j = 0; j < COLUMNS; j += side) {
            char *real = t.array + (first + j) * t.column_stride,
                 *turned = t.buffer + (first + j) * size;
            if (inward)
                turn_square(turned, pitch_of(size), real, t.column_stride, size);
            else
                turn_square(real, t.column_stride, turned, pitch_of(size), size);
        }
        t.array += VECTOR;
        t.buffer += side * pitch_of(size);
    }
    return t;
}

static inline __attribute__((always_inline)) void turn_sized(turning t, int64_t size, bool inward)
{
    int64_t j = 0;

    for (; j + COLUMNS <= t.width; j += COLUMNS) {
        for (int64_t next = j + AHEAD; next < uf_min(j + AHEAD + COLUMNS, t.width); next++)
            for (int64_t i = 0; i < t.height; i += UF_CACHE_LINE / size)
                __builtin_prefetch(t.array + next * t.column_stride + i * t.row_stride, 0, 2);
        if (inward)
            turn_columns(turn_squares(t, j, size, true), j, COLUMNS, size, true);
        else
            turn_columns(turn_squares(t, j, size, false), j, COLUMNS, size, false);
    }
    turn_columns(t, j, t.width - j, size, inward);
}

static void turn(turning t, int64_t size, bool inward)
{
    if (size == 1)
        turn_sized(t, 1, inward);
    else if (size == 2)
        turn_sized(t, 2, inward);
    else if (size == 4)
        turn_sized(t, 4, inward);
    else if (size == 8)
        turn_sized(t, 8, inward);
    else
        turn_sized(t, 16, inward);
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
    turning turnings[UF_MAX_ARRAYS];
    uint64_t written = 0;

    for (int k = 0; buffers && k < tile->arrays; k++) {
        int64_t size = uf_dtypes[job->arrays[k]->dtype].size;
        int role = uf_role(job, k);
        if (c->offset[k] < 0)
            continue;
        turnings[k] = (turning){tile->data[k],      buffers + c->offset[k], tile->stride[0][k],
                                tile->stride[1][k], tile->length[0],        tile->length[1]};
        if (role & UF_READS)
            turn(turnings[k], size, true);
        written |= (uint64_t)((role & UF_WRITES) != 0) << k;
        tile->data[k] = turnings[k].buffer;
        tile->stride[0][k] = size;
        tile->stride[1][k] = pitch_of(size);
    }
    (void)uf_paced_sweep(job, tile, 0, tile->count, pace); /* one with a status is never tiled */
    if (uf_check_finished(pace->interrupt, NULL) != UF_OK)
        return false;
    for (; written; written &= written - 1)
        turn(turnings[__builtin_ctzll(written)], tile->stride[0][__builtin_ctzll(written)], false);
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
