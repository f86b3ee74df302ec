/* Devices, their memory, streams and events, and ranges for a profiler.
 *
 * The rules of runtime.h hold. `options` names a device with `target` (by default UF_CUDA) and
 * `device`, and a stream on it with `stream`. */
#ifndef UFUNC_DEVICE_H
#define UFUNC_DEVICE_H

#include "runtime.h"

/* Devices. Listing them creates no CUDA context. */

typedef struct uf_device_info {
    char name[256];
    uint64_t memory;      /* in bytes */
    int32_t major, minor; /* the compute capability; 0 on cudasim */
    uint64_t reserved[14];
} uf_device_info;

/* How many devices the target has. If it has none, *count is 0 and the failure says why. */
UF_API uf_status uf_device_count(int *count, const uf_options *options, uf_error *err);

UF_API uf_status uf_describe_device(uf_device_info *info, const uf_options *options, uf_error *err);

/* Turns a view that uf_view made of another library's device pointer into a device array, by
 * setting its `memory` and `device`. Fails with UF_ERR_ARGUMENT if the target has no such address.
 */
UF_API uf_status uf_locate(uf_array *view, const uf_options *options, uf_error *err);

/* Memory. Each device has a pool, from which come arrays and the temporaries of calls. */

typedef struct uf_memory_usage {
    uint64_t free, total; /* bytes on the device, whoever uses them */
    uint64_t used;        /* taken from the pool, and not yet given back */
    uint64_t peak;        /* the most that `used` has been since uf_release_memory */
    uint64_t held;        /* by the pool: what is used, and what is kept for reuse */
    uint64_t limit;       /* on `used`; 0 for none */
    uint64_t reserved[10];
} uf_memory_usage;

UF_API uf_status uf_memory_info(uf_memory_usage *usage, const uf_options *options, uf_error *err);

/* Makes an allocation fail with UF_ERR_MEMORY if it would take `used` above `bytes`. Calls on host
 * arrays cut their work to fit. 0 lifts the limit. The default is $UF_DEVICE_LIMIT, or none. */
UF_API uf_status uf_set_memory_limit(uint64_t bytes, const uf_options *options, uf_error *err);

/* Waits for the device, and gives back what is kept for reuse: pool memory and pinned buffers. */
UF_API uf_status uf_release_memory(const uf_options *options, uf_error *err);

/* Like uf_empty, but does not wait: other streams must follow options->stream to use the array. */
UF_API uf_status uf_empty_async(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                                const uf_options *options, uf_error *err);

/* Like uf_free, but does not wait: pool memory is reused once `stream` has done what is queued on
 * it, so no other stream may have work on the array. A stream that is being captured in a graph
 * takes only what that capture allocated: any other array is left as it is, with UF_ERR_ARGUMENT.
 */
UF_API uf_status uf_free_async(uf_array *array, void *stream, uf_error *err);

/* A host array in page-locked memory, which travels without being staged. uf_free releases it. */
UF_API uf_status uf_empty_pinned(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                                 const uf_options *options, uf_error *err);

/* A device array whose `data` the host may use too, while no call on it is queued. uf_free releases
 * it. It is not from the pool. */
UF_API uf_status uf_empty_managed(uf_array *array, uf_dtype dtype, int ndim, const int64_t shape[],
                                  const uf_options *options, uf_error *err);

/* Streams and events */

/* Sets options->stream to a new stream, which does not wait for the default one. */
UF_API uf_status uf_stream_create(uf_options *options, uf_error *err);

/* Lets go of options->stream, and sets it to NULL. What is queued on it still runs. */
UF_API uf_status uf_stream_destroy(uf_options *options, uf_error *err);

/* A point in a stream. Zero-initialise it. */
typedef struct uf_event {
    void *handle; /* a cudaEvent_t, on UF_CUDA */
    uf_target target;
    int32_t device;
    double seconds;   /* when it was recorded, on UF_CUDASIM */
    uint64_t capture; /* the id of the graph capture that it was recorded in, or 0 */
    uint64_t reserved[4];
} uf_event;

/* Marks all that is queued on options->stream, in place of what `event` marked before. */
UF_API uf_status uf_event_record(uf_event *event, const uf_options *options, uf_error *err);

/* Makes what is later queued on options->stream wait for `event`. */
UF_API uf_status uf_stream_wait(const uf_event *event, const uf_options *options, uf_error *err);

UF_API uf_status uf_event_synchronize(const uf_event *event, uf_error *err);

/* Waits for two events of one device, and gives the time from the first to the second. */
UF_API uf_status uf_event_elapsed(double *seconds, const uf_event *start, const uf_event *end,
                                  uf_error *err);

/* Releases and zeroes it. */
UF_API void uf_event_free(uf_event *event);

/* NVTX ranges, which nest on each thread. They do nothing in a program with no cuda target. */

UF_API void uf_range_push(const char *name);
UF_API void uf_range_pop(void);

#endif
