/* Running a job on a device while its host arrays stream through pinned buffers. */
#ifndef UF_EXEC_PIPELINE_H
#define UF_EXEC_PIPELINE_H

#include "memory/place.h"
#include "plan/chunks.h"

/* Fits the chunks of an elementwise job to at most `budget` bytes, and to the threads that pay. */
void uf_share_chunks(uf_chunks *chunks, int64_t budget, const uf_place *place);

/* Runs every chunk, after what is queued on the place's stream, and is complete on return. A chunk
 * is within UF_CHUNK_BYTES, and none writes what another reads. */
uf_status uf_run_pipeline(const uf_chunks *chunks, const uf_place *place, uf_failure *failure,
                          uf_error *err);

/* The same for a job that copies a run of bytes to or from the device. It needs no kernel and no
 * device memory. */
uf_status uf_stage_bytes(const uf_job *copy, const uf_place *place, uf_error *err);

#endif
