/* Refuses integers that a call narrows, if they do not fit. */
#include "exec/range.h"

#include "call/call.h"

#include <inttypes.h>

static uf_status check_number(const uf_prepared *call, int k, uf_error *err)
{
    const uf_array *input = call->job.arrays[k];
    uf_dtype parameter = call->job.loop->dtypes[k];
    int64_t least, most;

    uf_common_range(input->dtype, parameter, &least, &most);
    if (input->value.integer >= least && input->value.integer <= most)
        return UF_OK;
    if (input->dtype == UF_UINT64)
        return uf_fail(err, UF_ERR_OVERFLOW, "%s = %" PRIu64 " does not fit %s", call->names[k],
                       (uint64_t)input->value.integer, uf_dtype_name(parameter));
    return uf_fail(err, UF_ERR_OVERFLOW, "%s = %" PRId64 " does not fit %s", call->names[k],
                   input->value.integer, uf_dtype_name(parameter));
}

uf_status uf_refuse_range(const uf_prepared *call, int k, uf_error *err)
{
    return uf_fail(err, UF_ERR_OVERFLOW,
                   "%s is %s, and has a value that does not fit its %s parameter", call->names[k],
                   uf_dtype_name(call->job.arrays[k]->dtype),
                   uf_dtype_name(call->job.loop->dtypes[k]));
}

uf_status uf_check_range(const uf_prepared *call, int k, uf_error *err)
{
    const uf_job *job = &call->job;
    const uf_array *input = job->arrays[k];
    const uf_place *place =
        input->memory == UF_HOST_MEMORY && !job->masked ? &uf_host : &call->place;
    bool fit = true;

    if (input->flags & UF_WEAK)
        return check_number(call, k, err);
    if (uf_size(input) > 0)
        UF_TRY(uf_all_fit(&fit, input, job->loop->dtypes[k], job, place, err));
    return fit ? UF_OK : uf_refuse_range(call, k, err);
}
