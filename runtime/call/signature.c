/* Finds the size of each core dimension of a gufunc, and holds every operand to it. */
#include "call/core_axes.h"

#include <inttypes.h>
#include <string.h>

typedef struct matcher {
    uf_prepared *call;
    const uf_dimension *dimensions;
    const char *givers[UF_MAX_SIZES]; /* what each size came from; NULL while it is unknown */
    uf_error *err;
} matcher;

/* As in NumPy: an operand with too few axes loses optional dimensions, first to last, and so do all
 * the other operands. */
static void drop_optional(const matcher *m)
{
    uf_prepared *call = m->call;
    const uf_job *job = &call->job;

    call->missing = 0;
    for (int k = 0; k < job->operands; k++) {
        for (int j = 0; job->arrays[k] && j < uf_rank(job, k); j++) {
            int i = job->signature->shapes[k][j];
            if (job->arrays[k]->ndim < uf_own_axes(call, k) && m->dimensions[i].is_optional)
                call->missing |= (uint32_t)1 << i;
        }
    }
}

static uf_status settle(matcher *m, int i, int64_t size, const char *giver)
{
    if (m->givers[i] && m->call->sizes[i] != size)
        return uf_fail(m->err, UF_ERR_SHAPE,
                       "core dimension %s is %" PRId64 " in %s, but %" PRId64
                       " in %s; the signature is %s",
                       m->dimensions[i].name, m->call->sizes[i], m->givers[i], size, giver,
                       m->call->job.signature->text);
    m->call->sizes[i] = size;
    m->givers[i] = m->givers[i] ? m->givers[i] : giver;
    return UF_OK;
}

static uf_status read_operands(matcher *m, bool computed)
{
    const uf_job *job = &m->call->job;

    for (int k = 0; k < job->operands; k++) {
        const uf_array *view = job->arrays[k];
        for (int j = 0; view && j < uf_rank(job, k); j++) {
            int i = job->signature->shapes[k][j];
            if ((m->dimensions[i].formula != NULL) == computed)
                UF_TRY(
                    settle(m, i, view->shape[view->ndim - uf_rank(job, k) + j], m->call->names[k]));
        }
    }
    return UF_OK;
}

static uf_status read_named(matcher *m)
{
    const uf_signature *signature = m->call->job.signature;

    for (const uf_named_size *given = m->call->options->sizes; given && given->name; given++) {
        int i = 0;
        while (i < signature->count && (m->dimensions[i].fixed || m->dimensions[i].formula ||
                                        strcmp(m->dimensions[i].name, given->name) != 0))
            i++;
        if (i == signature->count)
            return uf_fail(m->err, UF_ERR_TYPE, "%s has no size named %s", signature->text,
                           given->name);
        if (given->size < 0)
            return uf_fail(m->err, UF_ERR_SHAPE,
                           "core dimension %s is given as %" PRId64 ", which is negative",
                           given->name, given->size);
        UF_TRY(settle(m, i, given->size, "the call"));
    }
    for (int i = 0; i < signature->count; i++)
        if (!m->givers[i] && !m->dimensions[i].formula)
            return uf_fail(m->err, UF_ERR_SHAPE,
                           "core dimension %s is in no input, so pass it by name, or pass an "
                           "output that has it",
                           m->dimensions[i].name);
    return UF_OK;
}

static uf_status compute(matcher *m, int i)
{
    const uf_dimension *dimension = &m->dimensions[i];
    bool fits = true;
    int64_t size = dimension->formula(m->call->sizes, &fits);

    if (fits && size >= 0)
        return settle(m, i, size, "the signature");
    uf_describe(m->err, UF_ERR_SHAPE, "core dimension %s %s", dimension->name,
                fits ? "is negative" : "overflows or divides by zero");
    for (int other = 0, said = 0; other < m->call->job.signature->count; other++)
        if (!m->dimensions[other].formula && !m->dimensions[other].fixed)
            uf_say_more(m->err, "%s %s = %" PRId64, said++ ? "," : " for",
                        m->dimensions[other].name, m->call->sizes[other]);
    return UF_ERR_SHAPE;
}

static uf_status check_limits(const matcher *m)
{
    const uf_job *job = &m->call->job;

    for (int i = 0; i < job->signature->count; i++)
        if (job->sizes[i] > job->loop->cores->limits[i])
            return uf_fail(m->err, UF_ERR_SHAPE,
                           "core dimension %s is %" PRId64
                           ", but its parameter holds at most %" PRId64,
                           m->dimensions[i].name, job->sizes[i], job->loop->cores->limits[i]);
    for (int k = 0; k < job->operands; k++) {
        double elements = 1;
        for (int j = 0; j < uf_rank(job, k); j++)
            elements *= (double)uf_max(job->sizes[job->signature->shapes[k][j]], 1);
        if (elements > (double)UF_MAX_BLOCK)
            return uf_fail(m->err, UF_ERR_MEMORY, "the core dimensions of %s are too large",
                           m->call->names[k]);
    }
    return UF_OK;
}

uf_status uf_match_signature(uf_prepared *call, uf_error *err)
{
    const uf_signature *signature = call->job.signature;
    matcher m = {.call = call, .dimensions = signature->dimensions, .err = err};

    call->job.sizes = call->sizes;
    UF_TRY(uf_check_axis_options(call, err));
    drop_optional(&m);
    for (int k = 0; k < call->job.operands; k++)
        if (call->job.arrays[k])
            UF_TRY(uf_move_cores_last(call, k, err));
    for (int i = 0; i < signature->count; i++)
        if (m.dimensions[i].fixed)
            UF_TRY(settle(&m, i, m.dimensions[i].fixed, "the signature"));
    UF_TRY(read_operands(&m, false));
    UF_TRY(read_named(&m));
    for (int i = 0; i < signature->count; i++)
        if (m.dimensions[i].formula)
            UF_TRY(compute(&m, i));
    UF_TRY(read_operands(&m, true));
    return check_limits(&m);
}
