#include "plan/chunks.h"

enum { CUT_MULTIPLE = 256 }; /* cutting at a multiple of this keeps the parts aligned */

/* More than any memory, yet the sum over all arrays cannot overflow. */
static const int64_t VAST = (int64_t)1 << 56;

void uf_begin_chunks(uf_chunks *chunks, const uf_job *job, uint64_t travelling)
{
    chunks->job = job;
    chunks->travelling = travelling;
    for (int axis = 0; axis < job->ndim; axis++)
        chunks->extent[axis] = job->extent ? job->extent[axis] : job->shape[axis];
    uf_order_axes(job->arrays, job->signature ? job->signature->ranks : NULL,
                  job->method ? 1 : uf_array_count(job), job->uncut == UF_ALL_AXES ? 0 : job->ndim,
                  chunks->order);
}

static bool is_cut(const uf_chunks *chunks, int axis)
{
    return chunks->extent[axis] < chunks->job->shape[axis];
}

/* The job's axis for one of array k's own. It is beyond the job's for a core dimension. */
static int job_axis(const uf_job *job, int k, int own)
{
    return own + job->ndim + uf_rank(job, k) - job->arrays[k]->ndim;
}

static bool varies(const uf_job *job, int k, int axis)
{
    return uf_broadcast_stride(job->arrays[k], job->ndim + uf_rank(job, k), axis) != 0;
}

int64_t uf_part_bytes(const uf_chunks *chunks, int k)
{
    const uf_job *job = chunks->job;
    const uf_array *array = job->arrays[k];
    int64_t bytes = uf_size(array) > 0 ? uf_dtypes[array->dtype].size : 0;

    for (int own = 0; own < array->ndim; own++) {
        int axis = job_axis(job, k, own);
        int64_t length = array->strides[own] ? array->shape[own] : 1;
        if (axis >= 0 && axis < job->ndim && is_cut(chunks, axis))
            length = length == job->shape[axis] ? chunks->extent[axis] : 1;
        if (__builtin_mul_overflow(bytes, length, &bytes) || bytes > VAST)
            return VAST;
    }
    return bytes;
}

int64_t uf_chunk_bytes(const uf_chunks *chunks)
{
    int64_t bytes = 0;

    for (int k = 0; k < uf_array_count(chunks->job); k++)
        bytes += chunks->travelling >> k & 1 ? uf_part_bytes(chunks, k) : 0;
    return bytes;
}

/* Cutting any other axis would send the same bytes again. */
static bool is_worth_cutting(const uf_chunks *chunks, int axis)
{
    bool is_worth = false;

    for (int k = 0; k < uf_array_count(chunks->job); k++)
        is_worth |= chunks->travelling >> k & 1 && varies(chunks->job, k, axis);
    return is_worth && !(chunks->job->uncut >> axis & 1);
}

void uf_fit_chunks(uf_chunks *chunks, int64_t budget)
{
    if (chunks->job->extent || chunks->job->uncut == UF_ALL_AXES)
        return;
    for (int i = chunks->job->ndim - 1; i >= 0 && uf_chunk_bytes(chunks) > budget; i--) {
        int64_t *extent = &chunks->extent[chunks->order[i]], fits = 1, too_long = *extent;
        if (too_long <= 1 || !is_worth_cutting(chunks, chunks->order[i]))
            continue;
        while (too_long - fits > 1) {
            *extent = fits + (too_long - fits) / 2;
            *(uf_chunk_bytes(chunks) <= budget ? &fits : &too_long) = *extent;
        }
        *extent = fits > CUT_MULTIPLE ? fits - fits % CUT_MULTIPLE : fits;
    }
}

static int64_t chunks_along(const uf_chunks *chunks, int axis)
{
    return is_cut(chunks, axis) ? uf_divide_up(chunks->job->shape[axis], chunks->extent[axis]) : 1;
}

int64_t uf_chunk_count(const uf_chunks *chunks)
{
    int64_t count = 1;

    for (int axis = 0; axis < chunks->job->ndim; axis++)
        count *= chunks_along(chunks, axis);
    return count;
}

bool uf_is_shared(const uf_chunks *chunks, int k)
{
    for (int axis = 0; axis < chunks->job->ndim; axis++)
        if (is_cut(chunks, axis) && !varies(chunks->job, k, axis))
            return true;
    return false;
}

void uf_find_chunk(const uf_chunks *chunks, int64_t number, uf_chunk *chunk)
{
    const uf_job *job = chunks->job;

    for (int i = 0; i < job->ndim; i++) {
        int axis = job->uncut == UF_ALL_AXES ? i : chunks->order[i];
        int64_t along = chunks_along(chunks, axis);
        chunk->start[axis] = number % along * chunks->extent[axis];
        chunk->shape[axis] = uf_min(chunks->extent[axis], job->shape[axis] - chunk->start[axis]);
        number /= along;
    }
}

uf_array uf_part(const uf_chunks *chunks, const uf_chunk *chunk, int k)
{
    const uf_job *job = chunks->job;
    bool is_empty = uf_size(job->arrays[k]) == 0;
    uf_array part = is_empty ? *job->arrays[k] : uf_unrepeated(job->arrays[k]);

    part.owner = NULL;
    for (int own = 0; own < part.ndim; own++) {
        int axis = job_axis(job, k, own);
        if (axis < 0 || axis >= job->ndim || !is_cut(chunks, axis) || part.shape[own] == 1)
            continue;
        bool by_chunk = part.shape[own] != job->shape[axis];
        int64_t start = chunk->start[axis] / (by_chunk ? chunks->extent[axis] : 1);
        part.shape[own] = by_chunk ? 1 : chunk->shape[axis];
        if (!is_empty)
            part.data = (char *)part.data + start * part.strides[own];
    }
    return part;
}

void uf_narrow_job(const uf_chunks *chunks, const uf_chunk *chunk, uf_job *job, uf_array parts[])
{
    *job = *chunks->job;
    job->shape = chunk->shape;
    job->extent = NULL;
    for (int k = 0; k < uf_array_count(job); k++) {
        parts[k] = uf_part(chunks, chunk, k);
        job->arrays[k] = &parts[k];
    }
}

uf_failure uf_place_failure(const uf_chunks *chunks, const uf_chunk *chunk, uf_failure failure)
{
    uf_failure placed = {0, failure.code};
    int64_t pitch = 1;

    for (int axis = chunks->job->ndim - 1; axis >= 0 && failure.code != 0; axis--) {
        placed.element += (chunk->start[axis] + failure.element % chunk->shape[axis]) * pitch;
        failure.element /= chunk->shape[axis];
        pitch *= chunks->job->shape[axis];
    }
    return placed;
}
