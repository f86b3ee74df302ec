#include "plan/pieces.h"

#include "plan/tuning.h"

static int64_t positions(const uf_pieces *pieces, const int64_t lengths[], uint64_t axes)
{
    int64_t count = 1;

    for (int axis = 0; axis < pieces->chunks.job->ndim; axis++)
        count *= axes >> axis & 1 ? lengths[axis] : 1;
    return count;
}

/* Grows a piece along some axes, from the innermost out, until it has `wanted` positions in them or
 * fills its room. */
static void grow(uf_pieces *pieces, uint64_t axes, int64_t wanted, int64_t room)
{
    uf_chunks *chunks = &pieces->chunks;

    for (int i = 0; i < chunks->job->ndim; i++) {
        int axis = chunks->order[i];
        uint64_t others = ~((uint64_t)1 << axis);
        if (!(axes >> axis & 1))
            continue;
        int64_t length =
            uf_min(uf_divide_up(wanted, positions(pieces, chunks->extent, axes & others)),
                   room / positions(pieces, chunks->extent, others));
        bool is_cut = length < chunks->job->shape[axis];

        /* Whole blocks need no loop for the rest. */
        if (is_cut && length > UF_MAX_LANES)
            length -= length % UF_MAX_LANES;
        chunks->extent[axis] =
            uf_max(chunks->extent[axis], is_cut ? length : chunks->job->shape[axis]);
        if (is_cut)
            return;
    }
}

/* A bit for the axis along which some input is transposed, or else 0. */
static uint64_t transposed_axis(const uf_chunks *chunks)
{
    const uf_job *job = chunks->job;
    int inner = 0;

    while (inner < job->ndim - 1 && job->shape[chunks->order[inner]] == 1)
        inner++;
    for (int k = 0; k < job->operands - 1; k++) {
        const uf_array *array = job->arrays[k];
        for (int i = inner + 1; i < job->ndim; i++) {
            int64_t near = uf_broadcast_stride(array, job->ndim, chunks->order[i]);
            int64_t far = uf_broadcast_stride(array, job->ndim, chunks->order[inner]);
            if (uf_magnitude(near) == uf_dtypes[array->dtype].size &&
                uf_magnitude(far) >= UF_CACHE_LINE)
                return (uint64_t)1 << chunks->order[i];
        }
    }
    return 0;
}

void uf_cut_pieces(uf_pieces *pieces, const uf_job *job, uint64_t folded, uf_piece_limits limits)
{
    bool is_c_order = job->loop->flags & (UF_LOOP_STATUS | UF_LOOP_IN_ORDER);
    uf_chunks *chunks = &pieces->chunks;

    pieces->folded = folded;
    chunks->job = job;
    chunks->travelling = 0;
    uf_order_axes(job->arrays, NULL, is_c_order ? 0 : job->operands, job->ndim, chunks->order);
    for (int axis = 0; axis < job->ndim; axis++)
        chunks->extent[axis] = 1;
    if (!limits.is_in_order) {
        grow(pieces, folded, limits.folded, limits.room);
        grow(pieces, ~folded, limits.kept, limits.room);
        grow(pieces, transposed_axis(chunks), UF_TILED_SIDE, limits.room);
    }
    grow(pieces, UF_ALL_AXES, limits.room, limits.room);

    for (int axis = 0; axis < job->ndim; axis++)
        pieces->along[axis] = uf_divide_up(job->shape[axis], chunks->extent[axis]);
    pieces->strips = positions(pieces, pieces->along, ~folded);
    pieces->steps = positions(pieces, pieces->along, folded);
    pieces->width = positions(pieces, chunks->extent, ~folded);
    pieces->depth = positions(pieces, chunks->extent, folded);
}

void uf_find_piece(const uf_pieces *pieces, int64_t strip, int64_t step, uf_chunk *piece)
{
    const uf_chunks *chunks = &pieces->chunks;

    for (int i = 0; i < chunks->job->ndim; i++) {
        int axis = chunks->order[i];
        int64_t *number = pieces->folded >> axis & 1 ? &step : &strip;
        piece->start[axis] = *number % pieces->along[axis] * chunks->extent[axis];
        piece->shape[axis] =
            uf_min(chunks->extent[axis], chunks->job->shape[axis] - piece->start[axis]);
        *number /= pieces->along[axis];
    }
}

bool uf_strips_interleave(const uf_pieces *pieces)
{
    bool has_cut_kept = false;

    for (int i = 0; i < pieces->chunks.job->ndim; i++) {
        int axis = pieces->chunks.order[i];
        if (pieces->along[axis] == 1)
            continue;
        if (!(pieces->folded >> axis & 1))
            has_cut_kept = true;
        else if (has_cut_kept)
            return true;
    }
    return false;
}

void uf_take_piece(uf_array *part, const uf_array *whole, int ndim, const uf_chunk *piece)
{
    int64_t offset = 0;

    for (int own = 0, axis = ndim - whole->ndim; own < whole->ndim; own++, axis++) {
        if (whole->shape[own] == 1)
            continue;
        part->shape[own] = piece->shape[axis];
        offset += piece->start[axis] * whole->strides[own];
    }
    if (whole->ndim > 0)
        part->data = (char *)whole->data + offset;
}
