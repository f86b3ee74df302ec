/* Events, and what else it takes to share a GPU with other libraries. */
#ifndef UF_CORE_INTEROP_H
#define UF_CORE_INTEROP_H

#include "core/error.h"

#include <stdbool.h>

typedef struct uf_interop {
    /* The device that `pointer` belongs to. */
    uf_status (*locate)(const void *pointer, int *device, uf_error *err);

    /* These use the device that has been entered. An event marks all that is queued on `stream`. */
    uf_status (*record)(void **event, void *stream, uf_error *err);
    uf_status (*record_timed)(void **event, void *stream, uf_error *err);
    uf_status (*finish)(void *event, uf_error *err);
    uf_status (*elapsed)(double *seconds, void *start, void *end, uf_error *err);
    uf_status (*follow)(void *stream, void *event, uf_error *err);
    bool (*is_capturing)(void *stream);
    bool (*default_stream_is_idle)(void);

    /* Work that has failed is done too; the next use of the device reports it. */
    bool (*is_done)(void *event);
    void (*await)(void *event);
    void (*forget)(void *event);
} uf_interop;

#endif
