#include "core/execute.h"

#include "core/memory.h"
#include "core/overlap.h"
#include "device/launch.h"
#include "host/run.h"

#include <stdlib.h>

static int role_of(const uf_job *job, int k)
{
    return k < job->operands ? job->roles[k] : UF_READS;
}

/* A host scalar needs no device memory: it is one of the kernel's arguments. */
static bool must_travel(const uf_job *job, int k, const uf_place *place)
{
    const uf_array *array = job->arrays[k];

    if (!place->backend || array->memory != UF_HOST_MEMORY)
        return false;
    if (k == job->operands || job->roles[k] & UF_WRITES || job->method || uf_rank(job, k) > 0)
        return true;
    for (int axis = 0; axis < array->ndim; axis++)
        if (array->shape[axis] > 1 && array->strides[axis] != 0)
            return true;
    return false;
}

/* Only an elementwise loop can work in place. */
static bool is_endangered(const uf_job *job, int k)
{
    bool (*clash)(const uf_array *, const uf_array *) =
        job->signature || job->method ? uf_may_share : uf_may_clobber;

    for (int out = 0; out < job->operands && role_of(job, k) == UF_READS; out++)
        if (job->roles[out] & UF_WRITES && clash(job->arrays[out], job->arrays[k]))
            return true;
    return false;
}

static uf_status run_in_place(const uf_job *job, const uf_place *place, uf_failure *failure,
                              uf_error *err)
{
    if (place->backend)
        UF_TRY(uf_check_reach(job, place, err));
    if (job->method)
        return job->method(job, place, err);
    return place->backend ? uf_device_run(job, place, failure, err)
                          : uf_host_run(job, place->threads, failure, err);
}

/* Gives array k a stand-in in the place's memory. An output needs its old values only for the
 * elements that a mask leaves alone. */
static uf_status stand_in(const uf_job *job, int k, uf_array *copy, const uf_place *place,
                          uf_error *err)
{
    if (role_of(job, k) & UF_READS || job->masked)
        return uf_duplicate(copy, job->arrays[k], place, place, err);
    return uf_allocate_like(copy, job->arrays[k], job->arrays[k]->dtype, place, err);
}

/* Runs the job with stand-ins for the arrays whose bits are set in `replaced`. */
static uf_status run_on_copies(const uf_job *job, uint64_t replaced, const uf_place *place,
                               uf_failure *failure, uf_error *err)
{
    int count = uf_array_count(job);
    uf_array *copies = calloc((size_t)count, sizeof *copies);
    uf_status status = UF_OK;
    uf_job staged = *job;

    if (!copies)
        return uf_fail(err, UF_ERR_MEMORY, "out of host memory");
    for (int k = 0; k < count && status == UF_OK; k++) {
        if (replaced >> k & 1) {
            status = stand_in(job, k, &copies[k], place, err);
            staged.arrays[k] = &copies[k];
        }
    }
    if (status == UF_OK)
        status = run_in_place(&staged, place, failure, err);
    for (int k = 0; k < count && status == UF_OK; k++)
        if (replaced >> k & 1 && role_of(job, k) & UF_WRITES)
            status = uf_move(job->arrays[k], &copies[k], place, err);
    for (int k = 0; k < count; k++)
        status = uf_release(&copies[k], place, status, err);
    free(copies);
    return status;
}

uf_status uf_execute(const uf_job *job, const uf_place *place, uf_failure *failure, uf_error *err)
{
    uint64_t travelling = 0, endangered = 0;

    *failure = (uf_failure){0};
    for (int k = 0; k < uf_array_count(job); k++) {
        if (must_travel(job, k, place))
            travelling |= (uint64_t)1 << k;
        else if (is_endangered(job, k))
            endangered |= (uint64_t)1 << k;
    }
    if (!travelling && !endangered)
        return run_in_place(job, place, failure, err);
    uf_status status = run_on_copies(job, travelling | endangered, place, failure, err);
    return travelling ? uf_wait(place, status, err) : status;
}
