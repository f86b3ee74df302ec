/* Cutting a job into boxes of its shape, so that its host arrays can travel a part at a time. Like
 * the planner, this neither allocates nor touches an element. */
#ifndef UF_PLAN_CHUNKS_H
#define UF_PLAN_CHUNKS_H

#include "plan/plan.h"

typedef struct uf_chunks {
    const uf_job *job;
    uint64_t travelling;         /* a bit for each array */
    int order[UF_MAX_DIMS];      /* the axes, from the innermost out */
    int64_t extent[UF_MAX_DIMS]; /* the shape of a chunk; those at an edge are smaller */
} uf_chunks;

typedef struct uf_chunk {
    int64_t start[UF_MAX_DIMS], shape[UF_MAX_DIMS];
} uf_chunk;

/* The chunks that job->extent asks for, or else one for the whole job. */
void uf_begin_chunks(uf_chunks *chunks, const uf_job *job, uint64_t travelling);

/* Shrinks the chunks until what travels for each is within `budget` bytes, or no axis is left. */
void uf_fit_chunks(uf_chunks *chunks, int64_t budget);

int64_t uf_chunk_count(const uf_chunks *chunks);

/* The bytes of array k in the largest chunk, and those of all that travel. Repeats count once. */
int64_t uf_part_bytes(const uf_chunks *chunks, int k);
int64_t uf_chunk_bytes(const uf_chunks *chunks);

/* Whether some elements of array k are in more than one chunk. */
bool uf_is_shared(const uf_chunks *chunks, int k);

void uf_find_chunk(const uf_chunks *chunks, int64_t number, uf_chunk *chunk);

/* The view of array k that a chunk works on. An array may have an element for each chunk along an
 * axis, in place of one for each position. */
uf_array uf_part(const uf_chunks *chunks, const uf_chunk *chunk, int k);

/* Makes `job` the chunk's own, with its arrays in `parts`. */
void uf_narrow_job(const uf_chunks *chunks, const uf_chunk *chunk, uf_job *job, uf_array parts[]);

/* Renumbers a failure in a chunk's job, for the whole job. */
uf_failure uf_place_failure(const uf_chunks *chunks, const uf_chunk *chunk, uf_failure failure);

#endif
