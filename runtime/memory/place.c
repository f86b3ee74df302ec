#include "memory/place.h"

#include "base/dtype.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

const uf_place uf_host = {.target = UF_PARALLEL};

void uf_register_cuda(const uf_backend *backend)
{
    uf_backends[UF_CUDA] = backend;
}

const uf_backend *uf_backend_of(uf_target target)
{
    return uf_backends[target];
}

uf_status uf_check_options(const uf_options **options, uf_error *err)
{
    static const uf_options defaults;
    const uf_options *given = *options;

    if (!given) {
        *options = &defaults;
        return UF_OK;
    }
    const char *bad = (unsigned)given->target >= UF_TARGET_COUNT   ? "target"
                      : (unsigned)given->dtype > UF_COMPLEX128     ? "dtype"
                      : (unsigned)given->casting > UF_CAST_UNSAFE  ? "casting"
                      : (unsigned)given->order > UF_ORDER_A        ? "order"
                      : given->threads < 0                         ? "threads"
                      : given->heap < 0 || given->heap > INT32_MAX ? "heap"
                                                                   : NULL;
    return bad ? uf_fail(err, UF_ERR_ARGUMENT, "the option %s is out of range", bad) : UF_OK;
}

static bool is_built(const uf_ufunc *ufunc, uf_target target)
{
    return !ufunc || ufunc->targets >> target & 1;
}

/* With UF_CUDASIM=1, cuda means cudasim wherever that was built. Auto starts by following the data.
 */
static uf_target meaning_of(const uf_ufunc *ufunc, uf_target target)
{
    if (target == UF_AUTO)
        return UF_FOLLOW_DATA;
    if (target != UF_CUDA || !is_built(ufunc, UF_CUDASIM))
        return target;
    const char *setting = getenv("UF_CUDASIM");
    return setting && strcmp(setting, "1") == 0 ? UF_CUDASIM : UF_CUDA;
}

static uf_status refuse_unbuilt(const uf_ufunc *ufunc, uf_target target, uf_error *err)
{
    const char *separator = "";

    uf_describe(err, UF_ERR_TARGET, "target %s was not built; this %s has ", uf_target_name(target),
                ufunc->name ? "ufunc" : "module");
    for (uf_target built = UF_CPU; (int)built < UF_TARGET_COUNT; built++) {
        if (!uf_leaves_choice(built) && is_built(ufunc, built)) {
            uf_say_more(err, "%s%s", separator, uf_target_name(built));
            separator = ", ";
        }
    }
    if (target == UF_CUDA && is_built(ufunc, UF_CUDASIM))
        uf_say_more(err, " (which UF_CUDASIM=1 puts in its place)");
    return UF_ERR_TARGET;
}

/* `ufunc` is NULL when only memory is wanted. */
static uf_status find(const uf_ufunc *ufunc, uf_target target, int device, void *stream,
                      uf_place *place, uf_error *err)
{
    *place = (uf_place){.device = device, .stream = stream, .target = target};
    if (!is_built(ufunc, target))
        return refuse_unbuilt(ufunc, target, err);
    place->backend = uf_backends[target];
    if (uf_is_device(target) && !place->backend)
        return uf_fail(err, UF_ERR_TARGET,
                       "target %s is not there: the program has no library built with --targets=%s",
                       uf_target_name(target), uf_target_name(target));
    return UF_OK;
}

uf_status uf_place_call(const uf_ufunc *ufunc, const uf_array *const arrays[],
                        const char *const names[], int count, const uf_options *options,
                        uf_place *place, uf_error *err)
{
    uf_target target = meaning_of(ufunc, options->target);
    int lead = -1;

    for (int i = 0; i < count; i++) {
        if (!arrays[i] || arrays[i]->memory == UF_HOST_MEMORY)
            continue;
        if (lead < 0)
            lead = i;
        if (arrays[i]->memory != arrays[lead]->memory || arrays[i]->device != arrays[lead]->device)
            return uf_fail(err, UF_ERR_TARGET, "%s is on %s device %d, but %s is on %s device %d",
                           names[lead], uf_target_name(uf_target_of(arrays[lead]->memory)),
                           arrays[lead]->device, names[i],
                           uf_target_name(uf_target_of(arrays[i]->memory)), arrays[i]->device);
    }
    if (lead >= 0) {
        uf_target home = uf_target_of(arrays[lead]->memory);
        if (target != UF_FOLLOW_DATA && target != home)
            return uf_fail(err, UF_ERR_TARGET, "%s is in %s memory, which target %s cannot reach",
                           names[lead], uf_target_name(home), uf_target_name(target));
        if (options->device != 0 && options->device != arrays[lead]->device)
            return uf_fail(err, UF_ERR_TARGET,
                           "%s is on device %d, but the call asks for device %d", names[lead],
                           arrays[lead]->device, options->device);
        UF_TRY(find(ufunc, home, arrays[lead]->device, options->stream, place, err));
        place->threads = options->threads;
        place->heap = options->heap;
        return UF_OK;
    }
    if (target == UF_FOLLOW_DATA)
        target = is_built(ufunc, UF_PARALLEL) ? UF_PARALLEL : UF_CPU;
    UF_TRY(find(ufunc, target, options->device, options->stream, place, err));
    place->threads = target == UF_CPU ? 1 : options->threads;
    place->heap = options->heap;
    return UF_OK;
}

uf_status uf_place_named(const uf_options *options, uf_target fallback, uf_place *place,
                         uf_error *err)
{
    uf_target named = uf_leaves_choice(options->target) ? fallback : options->target;
    uf_target target = meaning_of(NULL, named);

    return find(NULL, target, options->device, options->stream, place, err);
}

uf_status uf_device_named(const uf_options *options, uf_place *place, uf_error *err)
{
    UF_TRY(uf_check_options(&options, err));
    UF_TRY(uf_place_named(options, UF_CUDA, place, err));
    if (!place->backend)
        return uf_fail(err, UF_ERR_ARGUMENT, "target must be %s", uf_device_names("").text);
    return UF_OK;
}

uf_status uf_place_of(const uf_array *array, void *stream, uf_place *place, uf_error *err)
{
    return find(NULL, uf_target_of(array->memory), array->device, stream, place, err);
}

uf_status uf_target_usable(const uf_ufunc *ufunc, uf_target target, uf_error *err)
{
    const uf_options *options = &(uf_options){.target = target};
    uf_place place;

    if (!ufunc)
        return uf_fail(err, UF_ERR_ARGUMENT, "uf_target_usable: the ufunc is NULL");
    uf_status status = uf_check_options(&options, err);
    if (status == UF_OK)
        status = uf_place_call(ufunc, NULL, NULL, 0, options, &place, err);
    if (status == UF_OK && place.backend)
        status = place.backend->probe(place.device, err);
    return uf_blame(ufunc->name, status, err);
}

uf_status uf_enter(uf_place *place, uf_error *err)
{
    return place->backend ? place->backend->enter(place->device, &place->previous, err) : UF_OK;
}

uf_status uf_leave(const uf_place *place, uf_status status, uf_error *err)
{
    if (!place->backend)
        return status;
    uf_status left = place->backend->leave(place->device, &place->previous, status ? NULL : err);
    return status ? status : left;
}

uf_capture uf_capture_of(const uf_place *place)
{
    if (!place->backend || !place->backend->interop)
        return UF_NO_CAPTURE;
    return place->backend->interop->capture_of(place->stream);
}

uf_status uf_check_may_wait(const uf_place *place, uf_error *err)
{
    uf_capture capture = uf_capture_of(place);

    if (capture == UF_NO_CAPTURE)
        return UF_OK;
    if (capture == UF_BLOCKED)
        return uf_refuse_blocked_stream(err);
    return uf_fail(err, UF_ERR_ARGUMENT,
                   "it has to wait for its stream, which is being captured in a CUDA graph; only "
                   "calls on device arrays, with no status or indices to check, can be captured");
}

uf_status uf_wait(const uf_place *place, uf_status status, uf_error *err)
{
    if (!place->backend)
        return status;
    uf_status waited = uf_check_may_wait(place, status ? NULL : err);
    if (waited == UF_OK)
        waited = place->backend->wait(place->stream, status ? NULL : err);
    return status ? status : waited;
}

static uf_status synchronize(const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(uf_check_options(&options, err));
    UF_TRY(uf_place_named(options, UF_CUDA, &place, err));
    UF_TRY(uf_enter(&place, err));
    return uf_leave(&place, uf_wait(&place, UF_OK, err), err);
}

uf_status uf_synchronize(const uf_options *options, uf_error *err)
{
    return uf_blame("uf_synchronize", synchronize(options, err), err);
}
