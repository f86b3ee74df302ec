#include "exec/range.h"

#include "device/launch.h"
#include "exec/execute.h"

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

uf_status uf_find_outside(uf_failure *failure, const uf_array *input, int64_t least, int64_t most,
                          const uf_job *job, const uf_place *place, uf_error *err)
{
    static const uint8_t dtypes[] = {UF_INT64, UF_INT64, UF_INT64};
    static const uint8_t roles[] = {UF_READS, UF_READS, UF_READS};
    bool masked = job && job->masked;
    uf_loop loop = {
        .dtypes = dtypes, .flags = UF_LOOP_STATUS, .cost = 1000, .lanes = 1, .strided = in_range};
    uf_array bounds[] = {uf_int(least), uf_int(most)};
    uf_job check = {
        .loop = &loop,
        .roles = roles,
        .operands = 3,
        .masked = masked,
        .arrays = {input, &bounds[0], &bounds[1], masked ? job->arrays[job->operands] : NULL},
        .ndim = masked ? job->ndim : input->ndim,
        .shape = masked ? job->shape : input->shape};

    uf_use_builtin(&loop, UF_BUILTIN_IN_RANGE, place);
    return uf_execute(&check, place, failure, err);
}

/* A uint64 above INT64_MAX is read as a negative int64, and so is out of range as it should be. */
uf_status uf_all_fit(bool *fit, const uf_array *input, uf_dtype dtype, const uf_job *job,
                     const uf_place *place, uf_error *err)
{
    int64_t least, most;
    uf_failure failure;

    uf_common_range(input->dtype, dtype, &least, &most);
    UF_TRY(uf_find_outside(&failure, input, least, most, job, place, err));
    *fit = failure.code == 0;
    return UF_OK;
}
