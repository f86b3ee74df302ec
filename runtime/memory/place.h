/* Choosing where work runs and memory lives. */
#ifndef UF_MEMORY_PLACE_H
#define UF_MEMORY_PLACE_H

#include "memory/backend.h"
#include "memory/interop.h"

#include <stdbool.h>

typedef struct uf_place {
    const uf_backend *backend; /* NULL on the host */
    int device;
    void *stream;
    uf_target target;
    int threads;                /* on the host: so many, or 0 for as many as pay */
    int64_t heap;               /* on a device: the option of that name */
    uf_visit previous;          /* for uf_leave */
    struct uf_traffic *traffic; /* counts the transfers of a call that is being traced */
} uf_place;

/* The host, with threads where they pay. */
extern const uf_place uf_host;

/* Refuses values that are out of range, and replaces NULL with the defaults. */
uf_status uf_check_options(const uf_options **options, uf_error *err);

/* Where `ufunc` runs on these arrays, of which any may be NULL. */
uf_status uf_place_call(const uf_ufunc *ufunc, const uf_array *const arrays[],
                        const char *const names[], int count, const uf_options *options,
                        uf_place *place, uf_error *err);

/* The place that the options name, with `fallback` for UF_FOLLOW_DATA. */
uf_status uf_place_named(const uf_options *options, uf_target fallback, uf_place *place,
                         uf_error *err);

/* The same for functions that need a device, by default UF_CUDA. It checks the options. */
uf_status uf_device_named(const uf_options *options, uf_place *place, uf_error *err);

/* The place that holds `array`. */
uf_status uf_place_of(const uf_array *array, void *stream, uf_place *place, uf_error *err);

/* Every use of a device is between these two. uf_leave passes on the `status` of the work. */
uf_status uf_enter(uf_place *place, uf_error *err);
uf_status uf_leave(const uf_place *place, uf_status status, uf_error *err);

/* The capture that the place's stream is in. */
uf_capture uf_capture_of(const uf_place *place);

/* Refuses work that has to wait for the place's stream, if that is being captured in a graph. */
uf_status uf_check_may_wait(const uf_place *place, uf_error *err);

/* Waits for the place's stream, even after a failure, and passes on the `status` of the work. */
uf_status uf_wait(const uf_place *place, uf_status status, uf_error *err);

#endif
