/* The range check on integers that a call narrows. It is a loop with a status, like any other. */
#include "call/call.h"
#include "device/launch.h"
#include "exec/execute.h"

#include <inttypes.h>

static int64_t in_range(char *const data[], const int64_t step[], int64_t count, int32_t *code)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t value = *(const int64_t *)(data[0] + i * step[0]);
        if (value < *(const int64_t *)data[1] || value > *(const int64_t *)data[2]) {
            *code = 1;
            return i;
        }
    }
    return count;
}

/* A uint64 above INT64_MAX is read as a negative int64, and so is out of range as it should be. */
uf_status uf_check_range(const uf_prepared *call, int k, uf_error *err)
{
    static const uint8_t dtypes[] = {UF_INT64, UF_INT64, UF_INT64};
    static const uint8_t roles[] = {UF_READS, UF_READS, UF_READS};
    const uf_array *input = call->job.arrays[k];
    uf_dtype parameter = call->job.loop->dtypes[k];
    int64_t least, most;

    uf_common_range(input->dtype, parameter, &least, &most);
    if (input->flags & UF_WEAK) {
        if (input->value.integer >= least && input->value.integer <= most)
            return UF_OK;
        if (input->dtype == UF_UINT64)
            return uf_fail(err, UF_ERR_OVERFLOW, "%s = %" PRIu64 " does not fit %s", call->names[k],
                           (uint64_t)input->value.integer, uf_dtype_name(parameter));
        return uf_fail(err, UF_ERR_OVERFLOW, "%s = %" PRId64 " does not fit %s", call->names[k],
                       input->value.integer, uf_dtype_name(parameter));
    }

    uf_loop loop = {
        .dtypes = dtypes, .flags = UF_LOOP_STATUS, .cost = 1000, .lanes = 1, .strided = in_range};
    uf_array bounds[] = {uf_int(least), uf_int(most)};
    uf_job job = {.loop = &loop,
                  .roles = roles,
                  .operands = 3,
                  .masked = call->job.masked,
                  .arrays = {input, &bounds[0], &bounds[1], call->options->where},
                  .ndim = input->ndim,
                  .shape = input->shape};
    const uf_place *place =
        input->memory == UF_HOST_MEMORY && !job.masked ? &uf_host : &call->place;
    uf_failure failure;

    if (uf_size(input) == 0)
        return UF_OK;
    if (job.masked) {
        job.ndim = call->job.ndim;
        job.shape = call->job.shape;
    }
    uf_use_builtin(&loop, UF_BUILTIN_IN_RANGE, place);
    UF_TRY(uf_execute(&job, place, &failure, err));
    if (failure.code != 0)
        return uf_fail(err, UF_ERR_OVERFLOW,
                       "%s is %s, and has a value that does not fit its %s parameter",
                       call->names[k], uf_dtype_name(input->dtype), uf_dtype_name(parameter));
    return UF_OK;
}
