/* map_reduce. It is prepared as a call of the map, and as a reduce of the array that this would
 * give. That array has no elements, and is never read. */
#include "exec/map_reduce.h"

#include "base/overlap.h"
#include "call/methods.h"

enum { RESULTS = 1 }; /* among the operands of the reduce */

uf_status uf_check_map(const uf_ufunc *map, int count, uf_error *err)
{
    if (!map)
        return uf_fail(err, UF_ERR_ARGUMENT, "the ufunc to map is NULL");
    if (map->abi_version != UF_ABI_VERSION)
        return uf_fail(err, UF_ERR_ABI, "the ufunc to map was generated for another libufunc");
    if (map->signature)
        return uf_fail(err, UF_ERR_TYPE, "it maps only elementwise ufuncs, and %s is a gufunc",
                       map->name);
    if (map->nout != 1)
        return uf_fail(err, UF_ERR_ARGUMENT, "it maps only ufuncs with one output, and %s has %d",
                       map->name, map->nout);
    if (map->loops[0].dtypes[map->nin] == UF_RECORD)
        return uf_fail(err, UF_ERR_TYPE,
                       "it maps only ufuncs that give numbers, and %s gives structs", map->name);
    if (count != map->nin)
        return uf_fail(err, UF_ERR_TYPE, "%s takes %d input%s, not %d", map->name, map->nin,
                       map->nin == 1 ? "" : "s", count);
    return UF_OK;
}

/* Pieces are not visited in the order of a plain call, which an update could then disturb. */
static uf_status check_updates(const uf_prepared *map, const uf_array *mask, uf_error *err)
{
    const uf_job *job = &map->job;
    int nin = map->ufunc->nin;

    for (int k = 0; k < nin; k++) {
        for (int other = 0; other <= nin && job->roles[k] & UF_WRITES; other++) {
            const uf_array *array = other < nin ? job->arrays[other] : mask;
            if (other != k && array && uf_may_share(job->arrays[k], array))
                return uf_fail(err, UF_ERR_ARGUMENT,
                               "%s is updated, so it cannot share memory with %s", map->names[k],
                               other < nin ? map->names[other] : "where");
        }
    }
    return UF_OK;
}

static uf_status prepare_map(uf_map_call *map, const uf_ufunc *ufunc, uf_array *const operands[],
                             const uf_options *options, uf_error *err)
{
    uf_array *all[UF_MAX_OPERANDS];

    /* The target is chosen once both ufuncs are known. */
    map->options =
        (uf_options){.target = options->target == UF_AUTO ? UF_FOLLOW_DATA : options->target,
                     .device = options->device,
                     .casting = options->casting};
    map->results = (uf_array){0};
    for (int k = 0; k <= ufunc->nin; k++)
        all[k] = k < ufunc->nin ? operands[k] : &map->results;
    uf_status status = uf_prepare(&map->call, ufunc, all, ufunc->nin + 1, &map->options, err);
    if (status == UF_OK)
        status = uf_need_small_records(&map->call.job, "map_reduce", err);
    return status ? uf_blame(ufunc->name, status, err) : UF_OK;
}

/* They have the layout that a plain call would give them, which the output then follows. */
static void describe_results(uf_map_call *map)
{
    static char nothing;
    const uf_job *job = &map->call.job;
    uf_array *results = &map->results;
    uf_layout layout;

    uf_output_layout(&map->call, job->operands - 1, &layout);
    results->data = &nothing;
    results->dtype = job->loop->dtypes[job->operands - 1];
    results->ndim = layout.ndim;

    uint64_t stride = uf_dtypes[results->dtype].size;
    for (int i = 0; i < layout.ndim; i++) {
        int axis = layout.order[i];
        results->shape[axis] = layout.shape[axis];
        results->strides[axis] = (int64_t)stride;
        stride *= (uint64_t)uf_max(layout.shape[axis], 1);
    }
    if (map->call.on_device) {
        results->memory = map->call.place.backend->memory;
        results->device = map->call.place.device;
    }
}

static uf_status check_ranges(uf_prepared *map, bool is_empty, uf_error *err)
{
    for (int k = 0; k < map->ufunc->nin; k++)
        if (map->narrowed >> k & 1 && (!is_empty || map->job.arrays[k]->flags & UF_WEAK))
            UF_TRY(uf_check_range(map, k, err));
    return UF_OK;
}

static uf_status fold_job(const uf_job *job, void *context, uf_error *err)
{
    uf_prepared *call = context, *map = &call->map->call;
    uf_map_outcome outcome;
    uf_array out;
    uf_fold_request fold;
    uf_map_request request = {job, &fold, &out, call->map->is_narrowed};
    uf_view_totals(&out, call);
    UF_TRY(uf_start_reduce(call, &fold, err));
    UF_TRY(uf_execute_map_reduce(&request, &call->place, &outcome, err));
    if (outcome.failure.code != 0)
        return uf_blame(map->ufunc->name, uf_report_status(map, outcome.failure, err), err);
    return outcome.overflows ? uf_refuse_range(call, RESULTS, err) : UF_OK;
}

static uf_status run_map_reduce(uf_prepared *call, uf_error *err)
{
    uf_prepared *map = &call->map->call;
    bool is_empty = uf_size(&call->map->results) == 0;

    map->place = call->place;
    UF_TRY(check_ranges(map, is_empty, err));
    if (is_empty)
        return uf_run_reduce(call, err);
    return map->job.loop->parts ? uf_run_on_parts(&map->job, fold_job, call, err)
                                : fold_job(&map->job, call, err);
}

uf_status uf_prepare_map_reduce(uf_prepared *call, uf_map_call *map, const uf_ufunc *ufunc,
                                const uf_ufunc *mapped, uf_array *const operands[], int count,
                                const uf_axes *axes, uf_array *out, const uf_options *options,
                                uf_error *err)
{
    uf_job *job = &map->call.job;

    UF_TRY(uf_check_suits(ufunc, 2, err));
    UF_TRY(uf_check_map(mapped, operands ? count : 0, err));
    UF_TRY(uf_check_options(&options, err));
    UF_TRY(prepare_map(map, mapped, operands, options, err));
    describe_results(map);
    UF_TRY(uf_plan_reduce(call, ufunc, &map->results, axes, out, options, err));
    call->names[RESULTS] = "the mapped array";
    if (!options->initial)
        call->names[0] = call->names[RESULTS];
    UF_TRY(check_updates(&map->call, options->where, err));

    /* The mask comes in only now, since it may not stretch the shape. */
    job->masked = options->where != NULL;
    job->arrays[job->operands] = options->where;
    map->is_narrowed = call->narrowed >> RESULTS & 1;
    call->narrowed &= ~((uint32_t)1 << RESULTS);
    call->map = map;
    call->run = run_map_reduce;
    call->method = "map_reduce";
    return uf_choose_place(call, err);
}

uf_status uf_map_reduce(const uf_ufunc *ufunc, const uf_ufunc *map, uf_array *const operands[],
                        int count, const uf_axes *axes, uf_array *out, const uf_options *options,
                        uf_error *err)
{
    uf_prepared call;
    uf_map_call mapping;
    uf_status status = uf_prepare_map_reduce(&call, &mapping, ufunc, map, operands, count, axes,
                                             out, options, err);

    return uf_blame_method(ufunc, "map_reduce",
                           uf_complete(&call, (uf_array *[]){NULL, NULL, out}, status, err), err);
}
