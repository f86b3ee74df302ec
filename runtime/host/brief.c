/* The usual small call: each operand has the job's shape and the loop's dtype, in C order, or is a
 * scalar. That is one row, which needs no plan, threads or pace. Setting those up would take longer
 * than the work. */
#include "base/convert.h"
#include "host/run.h"
#include "plan/tuning.h"

enum { MOST_SCALARS = 2 };

/* The step through operand k, or 0 unless it is such a row. */
static int64_t step_of(const uf_job *job, int k)
{
    const uf_array *array = job->arrays[k];
    int64_t size = uf_dtypes[array->dtype].size, stride = size;

    if (array->dtype != job->loop->dtypes[k] || array->ndim != job->ndim ||
        array->flags & (UF_BYTESWAPPED | UF_WEAK) || (uintptr_t)array->data & (uintptr_t)(size - 1))
        return 0;
    for (int axis = job->ndim - 1; axis >= 0; stride *= job->shape[axis--])
        if (job->shape[axis] > 1 &&
            (array->shape[axis] != job->shape[axis] || array->strides[axis] != stride))
            return 0;
    return size;
}

/* Whether an output shares memory with another row, other than by being the same elements. */
static bool rows_clash(const uf_job *job, char *const data[], const int64_t step[], int64_t count)
{
    for (int out = 0; out < job->operands; out++) {
        if (!(job->roles[out] & UF_WRITES) || job->fresh >> out & 1)
            continue;
        for (int k = 0; k < job->operands; k++) {
            int64_t distance = (int64_t)((uintptr_t)data[k] - (uintptr_t)data[out]);
            if (step[k] != 0 && distance < count * step[out] && distance > -count * step[k] &&
                (distance != 0 || step[k] != step[out]))
                return true;
        }
    }
    return false;
}

/* The number of elements, or 0 unless they are few and sure to be quick. */
static int64_t brief_count(const uf_job *job)
{
    const uf_loop *loop = job->loop;
    int64_t count = 1;

    if (job->masked || job->signature || job->method || !loop->strided ||
        loop->flags & (UF_LOOP_STATUS | UF_LOOP_UNEVEN | UF_LOOP_IN_ORDER | UF_LOOP_EXCLUSIVE))
        return 0;
    for (int axis = 0; axis < job->ndim; axis++)
        count *= job->shape[axis];
    return count < UF_WORTH_ALIGNING && count * loop->cost < UF_PICOSECONDS_PER_THREAD ? count : 0;
}

/* Fills `copies` with a scalar input, in the loop's dtype. */
static void repeat(const uf_job *job, int k, char *copies, int64_t count)
{
    uf_dtype dtype = job->loop->dtypes[k];
    uf_row from = uf_row_of(job->arrays[k], uf_data(job->arrays[k]), 0);
    uf_row first = {copies, 0, dtype, false}, rest = first;

    uf_convert(&first, &from, 1);
    rest.step = uf_dtypes[dtype].size;
    rest.data += rest.step;
    if (count > 1)
        uf_convert(&rest, &first, count - 1);
}

bool uf_host_run_briefly(const uf_job *job)
{
    _Alignas(UF_CACHE_LINE) char copies[MOST_SCALARS][UF_MAX_LANES * 16];
    const uf_loop *loop = job->loop;
    int64_t count = brief_count(job), step[UF_MAX_OPERANDS];
    char *data[UF_MAX_OPERANDS];
    int32_t code;

    if (count == 0)
        return false;
    int64_t whole = loop->blocks[UF_ISA_BASE] ? count & -(int64_t)loop->lanes : 0;
    for (int k = 0, scalars = 0; k < job->operands; k++) {
        data[k] = job->arrays[k]->data;
        step[k] = step_of(job, k);
        if (step[k] != 0)
            continue;
        if (job->arrays[k]->ndim > 0 || job->roles[k] != UF_READS || scalars == MOST_SCALARS)
            return false;
        data[k] = copies[scalars++];
        repeat(job, k, data[k], whole > 0 ? loop->lanes : 1);
    }
    if (rows_clash(job, data, step, count))
        return false;
    if (whole > 0) {
        loop->blocks[uf_host_isa()](data, step, whole, &code);
        for (int k = 0; k < job->operands; k++)
            data[k] += whole * step[k];
    }
    if (count > whole)
        loop->strided(data, step, count - whole, &code);
    return true;
}
