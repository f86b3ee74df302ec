/* Showing what the runtime does: NVTX ranges, UF_TRACE and UF_PROFILE. */
#ifndef UF_EXEC_TRACE_H
#define UF_EXEC_TRACE_H

#include "memory/place.h"
#include "plan/job.h"

#include <stdatomic.h>

/* The bytes that a call has moved, for each uf_direction. */
typedef struct uf_traffic {
    _Atomic int64_t bytes[2];
    const char *way; /* in which map_reduce ran, or NULL */
} uf_traffic;

static inline void uf_trace_way(const uf_place *place, const char *way)
{
    if (place->traffic)
        place->traffic->way = way;
}

typedef struct uf_trace {
    const char *name;
    uf_traffic traffic;
    double start;
    uf_text qualified;
} uf_trace;

/* These go around a call, whose place has been entered. `method` may be NULL. The second passes on
 * the `status` of the call. */
void uf_begin_trace(uf_trace *trace, const char *name, const char *method, uf_place *place);
uf_status uf_end_trace(uf_trace *trace, const uf_job *job, uf_place *place, uf_status status,
                       uf_error *err);

#endif
