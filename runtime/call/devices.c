/* The public functions on devices, their pools, streams and events. */
#include "base/array.h"
#include "base/clock.h"
#include "memory/interop.h"
#include "memory/pool.h"

static uf_status check_given(const void *pointer, const char *name, uf_error *err)
{
    return pointer ? UF_OK : uf_fail(err, UF_ERR_ARGUMENT, "%s is NULL", name);
}

static uf_status enter_device(const uf_options *options, uf_place *place, uf_error *err)
{
    UF_TRY(uf_device_named(options, place, err));
    return uf_enter(place, err);
}

static uf_status count_devices(int *count, const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(check_given(count, "count", err));
    *count = 0;
    UF_TRY(uf_device_named(options, &place, err));
    UF_TRY(place.backend->probe(0, err));
    while (place.backend->probe(++*count, NULL) == UF_OK)
        continue;
    return UF_OK;
}

uf_status uf_device_count(int *count, const uf_options *options, uf_error *err)
{
    return uf_blame("uf_device_count", count_devices(count, options, err), err);
}

static uf_status describe_device(uf_device_info *info, const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(check_given(info, "info", err));
    UF_TRY(uf_device_named(options, &place, err));
    UF_TRY(place.backend->probe(place.device, err));
    return place.backend->describe(place.device, info, err);
}

uf_status uf_describe_device(uf_device_info *info, const uf_options *options, uf_error *err)
{
    return uf_blame("uf_describe_device", describe_device(info, options, err), err);
}

static uf_status locate(uf_array *view, const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(uf_check_any_array(view, "the view", err));
    if (view->owner || view->flags & UF_WEAK)
        return uf_fail(err, UF_ERR_ARGUMENT, "the array is not a view");
    UF_TRY(uf_device_named(options, &place, err));
    UF_TRY(place.backend->probe(place.device, err));
    if (uf_size(view) > 0 && place.backend->interop)
        UF_TRY(place.backend->interop->locate(view->data, &place.device, err));
    else if (uf_size(view) > 0 && !place.backend->holds((uintptr_t)view->data, 1))
        return uf_fail(err, UF_ERR_ARGUMENT, "the address %p is not in cudasim memory", view->data);
    view->memory = place.backend->memory;
    view->device = place.device;
    return UF_OK;
}

uf_status uf_locate(uf_array *view, const uf_options *options, uf_error *err)
{
    return uf_blame("uf_locate", locate(view, options, err), err);
}

/* Pools */

uf_status uf_memory_info(uf_memory_usage *usage, const uf_options *options, uf_error *err)
{
    uf_place place;
    uf_status status = check_given(usage, "usage", err);

    if (status == UF_OK && (status = enter_device(options, &place, err)) == UF_OK)
        status = uf_leave(&place, uf_measure_pool(usage, &place, err), err);
    return uf_blame("uf_memory_info", status, err);
}

uf_status uf_set_memory_limit(uint64_t bytes, const uf_options *options, uf_error *err)
{
    uf_place place;
    uf_status status = enter_device(options, &place, err);

    if (status == UF_OK)
        status = uf_leave(&place, uf_limit_pool(bytes, &place, err), err);
    return uf_blame("uf_set_memory_limit", status, err);
}

uf_status uf_release_memory(const uf_options *options, uf_error *err)
{
    uf_place place;
    uf_status status = enter_device(options, &place, err);

    if (status == UF_OK)
        status = uf_leave(&place, uf_drain_pool(&place, err), err);
    return uf_blame("uf_release_memory", status, err);
}

/* Streams */

static uf_status create_stream(uf_options *options, uf_error *err)
{
    void *stream = NULL;
    uf_place place;

    UF_TRY(check_given(options, "options", err));
    UF_TRY(enter_device(options, &place, err));
    uf_status status = uf_leave(&place, place.backend->open_stream(&stream, err), err);
    if (status == UF_OK)
        options->stream = stream;
    else if (stream)
        (void)place.backend->close_stream(stream, NULL);
    return status;
}

uf_status uf_stream_create(uf_options *options, uf_error *err)
{
    return uf_blame("uf_stream_create", create_stream(options, err), err);
}

static uf_status destroy_stream(uf_options *options, uf_error *err)
{
    uf_place place;

    if (!options || !options->stream)
        return UF_OK;
    UF_TRY(enter_device(options, &place, err));
    options->stream = NULL;
    return uf_leave(&place, place.backend->close_stream(place.stream, err), err);
}

uf_status uf_stream_destroy(uf_options *options, uf_error *err)
{
    return uf_blame("uf_stream_destroy", destroy_stream(options, err), err);
}

/* Events. Work on cudasim is done as it is queued, so there an event is only a time. */

static uf_status enter_event(const uf_event *event, uf_place *place, uf_error *err)
{
    UF_TRY(check_given(event, "the event", err));
    if (event->target == UF_FOLLOW_DATA)
        return uf_fail(err, UF_ERR_ARGUMENT, "the event has not been recorded");
    return enter_device(&(uf_options){.target = event->target, .device = event->device}, place,
                        err);
}

void uf_event_free(uf_event *event)
{
    uf_place place;

    if (event && event->handle && enter_event(event, &place, NULL) == UF_OK) {
        if (place.backend->interop)
            place.backend->interop->forget(event->handle);
        (void)uf_leave(&place, UF_OK, NULL);
    }
    if (event)
        *event = (uf_event){0};
}

static uf_status record_event(uf_event *event, const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(check_given(event, "the event", err));
    UF_TRY(enter_device(options, &place, err));
    const uf_interop *gpu = place.backend->interop;
    uf_event fresh = {.target = place.target, .device = place.device, .seconds = uf_seconds()};
    fresh.capture = uf_capture_of(&place);
    uf_status status = gpu ? gpu->record_timed(&fresh.handle, place.stream, err) : UF_OK;
    status = uf_leave(&place, status, err);
    uf_event_free(status ? &fresh : event);
    if (status == UF_OK)
        *event = fresh;
    return status;
}

uf_status uf_event_record(uf_event *event, const uf_options *options, uf_error *err)
{
    return uf_blame("uf_event_record", record_event(event, options, err), err);
}

/* A stream that is being captured cannot wait for work outside the graph, so the host does. */
static uf_status follow(const uf_event *event, const uf_place *place, uf_error *err)
{
    const uf_interop *gpu = place->backend->interop;

    if (!gpu)
        return UF_OK;
    if (event->capture == UF_NO_CAPTURE && uf_capture_of(place) != UF_NO_CAPTURE)
        return gpu->finish(event->handle, err);
    return gpu->follow(place->stream, event->handle, err);
}

static uf_status follow_event(const uf_event *event, const uf_options *options, uf_error *err)
{
    uf_place place;

    UF_TRY(enter_event(event, &place, err));
    UF_TRY(uf_leave(&place, UF_OK, err));
    UF_TRY(uf_device_named(options, &place, err));
    if (place.target != event->target)
        return uf_fail(err, UF_ERR_TARGET, "the event is of %s, but the stream is of %s",
                       uf_target_name(event->target), uf_target_name(place.target));
    UF_TRY(uf_enter(&place, err));
    return uf_leave(&place, follow(event, &place, err), err);
}

uf_status uf_stream_wait(const uf_event *event, const uf_options *options, uf_error *err)
{
    return uf_blame("uf_stream_wait", follow_event(event, options, err), err);
}

static uf_status await_event(const uf_event *event, uf_error *err)
{
    uf_place place;

    UF_TRY(check_given(event, "the event", err));
    if (event->capture != UF_NO_CAPTURE)
        return uf_fail(err, UF_ERR_ARGUMENT,
                       "the event was recorded on a stream that was being captured in a CUDA "
                       "graph, so only a stream can wait for it");
    UF_TRY(enter_event(event, &place, err));
    const uf_interop *gpu = place.backend->interop;
    return uf_leave(&place, gpu ? gpu->finish(event->handle, err) : UF_OK, err);
}

uf_status uf_event_synchronize(const uf_event *event, uf_error *err)
{
    return uf_blame("uf_event_synchronize", await_event(event, err), err);
}

static uf_status time_events(double *seconds, const uf_event *start, const uf_event *end,
                             uf_error *err)
{
    uf_place place;

    UF_TRY(check_given(seconds, "seconds", err));
    UF_TRY(await_event(start, err));
    UF_TRY(await_event(end, err));
    if (start->target != end->target || start->device != end->device)
        return uf_fail(err, UF_ERR_TARGET, "the events are of different devices");
    UF_TRY(enter_event(end, &place, err));
    const uf_interop *gpu = place.backend->interop;
    *seconds = end->seconds - start->seconds;
    return uf_leave(&place, gpu ? gpu->elapsed(seconds, start->handle, end->handle, err) : UF_OK,
                    err);
}

uf_status uf_event_elapsed(double *seconds, const uf_event *start, const uf_event *end,
                           uf_error *err)
{
    return uf_blame("uf_event_elapsed", time_events(seconds, start, end, err), err);
}
