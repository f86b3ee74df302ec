/* Events, and what else it takes to share a GPU with other libraries. */
#ifndef UF_MEMORY_INTEROP_H
#define UF_MEMORY_INTEROP_H

#include "base/error.h"

#include <stdbool.h>

/* Tells one capture of a CUDA graph from another. Work in a capture is only noted, and cannot be
 * ordered with anything outside that capture: to try spoils it. */
typedef uint64_t uf_capture;

#define UF_NO_CAPTURE ((uf_capture)0)

/* The default stream takes no work while a stream that it would wait for is being captured. */
#define UF_BLOCKED (~(uf_capture)0)

static inline uf_status uf_refuse_blocked_stream(uf_error *err)
{
    return uf_fail(err, UF_ERR_ARGUMENT,
                   "the default stream cannot be used while a blocking stream is being captured in "
                   "a CUDA graph; pass a stream");
}

typedef struct uf_interop {
    /* The device that `pointer` belongs to. */
    uf_status (*locate)(const void *pointer, int *device, uf_error *err);

    /* These use the device that has been entered. An event marks all that is queued on `stream`. */
    uf_status (*record)(void **event, void *stream, uf_error *err);
    uf_status (*record_timed)(void **event, void *stream, uf_error *err);
    uf_status (*record_again)(void *event, void *stream, uf_error *err);
    uf_status (*finish)(void *event, uf_error *err);
    uf_status (*elapsed)(double *seconds, void *start, void *end, uf_error *err);
    uf_status (*follow)(void *stream, void *event, uf_error *err);
    bool (*default_stream_is_idle)(void);

    /* No two streams ever have the same number, though one may get the handle of another that has
     * been destroyed. False if it cannot be found. */
    bool (*number_of)(void *stream, uint64_t *number);

    uf_capture (*capture_of)(void *stream);

    /* Has `notify` called once the graph that `stream` is captured in, and all that was made from
     * it, is destroyed and done. That is on any thread, and it must not use the GPU. It is called
     * even if this fails. */
    uf_status (*outlive_graph)(void *stream, void (*notify)(void *), void *context, uf_error *err);

    /* These take an event of any device, while some device is entered. Work that has failed is done
     * too; the next use of the device reports it. */
    bool (*is_done)(void *event);
    void (*await)(void *event);
    void (*forget)(void *event);
} uf_interop;

#endif
