#include "host/packing.h"

#include "base/convert.h"
#include "host/turn.h"

#include <string.h>

enum { SHORT_RUN = 16 };

/* Copies the blocks into their dense form, or out of it. */
static void pack(const uf_blocks *b, bool inward)
{
    const uf_block *block = b->block;
    struct {
        int64_t length, real, dense, index;
    } axes[UF_MAX_CORE_DIMS + 1];
    int ndim = block->ndim + 1, inner = 0;

    for (int64_t axis = 0, pitch = block->size; axis < block->ndim;
         pitch *= block->length[axis++]) {
        axes[axis].length = block->length[axis];
        axes[axis].real = block->stride[axis];
        axes[axis].dense = pitch;
    }
    axes[ndim - 1].length = b->count;
    axes[ndim - 1].real = b->step;
    axes[ndim - 1].dense = block->bytes;
    for (int axis = 0; axis < ndim; axis++) {
        axes[axis].index = 0;
        if (axes[inner].length < SHORT_RUN && axes[axis].length > axes[inner].length)
            inner = axis;
    }

    uf_row array = uf_row_of(b->array, b->data, axes[inner].real);
    uf_row buffer = {b->scratch + b->feed->packed, axes[inner].dense, block->dtype, false};
    for (int axis = 0; axis < ndim;) {
        uf_convert_through(inward ? &buffer : &array, inward ? &array : &buffer, block->through,
                           axes[inner].length);
        for (axis = 0; axis < ndim; axis++) {
            if (axis == inner)
                continue;
            int64_t move = ++axes[axis].index < axes[axis].length ? 1 : 1 - axes[axis].length;
            array.data += move * axes[axis].real;
            buffer.data += move * axes[axis].dense;
            if (move == 1)
                break;
            axes[axis].index = 0;
        }
    }
}

static void turn(const uf_blocks *b, bool inward)
{
    const uf_block *block = b->block;
    int64_t grain = uf_grain_of(block);
    bool is_packed = b->feed->is_packed;
    uf_turning turning = {.array = is_packed ? b->scratch + b->feed->packed : b->data,
                          .column_stride = is_packed ? block->bytes : b->step,
                          .row_stride = is_packed || block->is_dense ? grain : block->stride[0],
                          .buffer = b->scratch + b->feed->turned,
                          .pitch = b->chunk * grain,
                          .width = b->count,
                          .height = block->bytes / grain};

    uf_turn(turning, grain, inward);
}

static inline void pad_rows(const uf_blocks *b, int64_t padded, int64_t grain)
{
    char *row = b->scratch + (b->feed->is_turned ? b->feed->turned : b->feed->packed);
    int64_t count = b->count, pitch = b->chunk * grain;

    for (int64_t left = b->block->bytes; left > 0; left -= grain, row += pitch) {
        uint64_t last;
        memcpy(&last, row + (count - 1) * grain, (size_t)grain);
        for (int64_t lane = count; lane < padded; lane++)
            memcpy(row + lane * grain, &last, (size_t)grain);
    }
}

static void pad_whole_blocks(const uf_blocks *b, int64_t padded)
{
    char *first = b->scratch + b->feed->packed;
    int64_t bytes = b->block->bytes;

    for (int64_t lane = b->count; lane < padded; lane++)
        memcpy(first + lane * bytes, first + (b->count - 1) * bytes, (size_t)bytes);
}

static void pad(const uf_blocks *b, int64_t padded)
{
    int64_t grain = uf_grain_of(b->block);

    if (!b->feed->is_turned && b->block->bytes > grain)
        pad_whole_blocks(b, padded);
    else if (grain == 8)
        pad_rows(b, padded, 8);
    else if (grain == 4)
        pad_rows(b, padded, 4);
    else
        pad_rows(b, padded, grain);
}

void uf_fetch_blocks(const uf_blocks *blocks, int64_t padded)
{
    if (blocks->feed->is_packed)
        pack(blocks, true);
    if (blocks->feed->is_turned)
        turn(blocks, true);
    if (padded > blocks->count)
        pad(blocks, padded);
}

void uf_store_blocks(const uf_blocks *blocks)
{
    if (blocks->feed->is_turned)
        turn(blocks, false);
    if (blocks->feed->is_packed)
        pack(blocks, false);
}
