/* What the planner must know of a job that runs on the parts of structs. */
#ifndef UF_PLAN_RECORDS_H
#define UF_PLAN_RECORDS_H

#include "plan/job.h"

#include <ufunc/abi_records.h>

/* Whether the blocks of operand k are structs, which every way takes dense. */
static inline bool uf_is_whole(const uf_job *job, int k)
{
    return job->loop->parts && job->loop->parts->parts[k].words > 0;
}

/* Whether the job is that of an elementwise ufunc, whose lanes have other bits than its scalar
 * code. It must then use them, however little that pays. */
static inline bool uf_needs_lanes(const uf_job *job, uf_isa isa)
{
    const uf_core_forms *forms = job->loop->cores->forms;

    return job->loop->parts && job->loop->parts->is_elementwise && forms && forms->across[isa] &&
           forms->flags & UF_FORMS_OWN_BITS;
}

#endif
