/* What the runtime needs from a device. cuda and cudasim differ in this table and nothing else. */
#ifndef UF_CORE_BACKEND_H
#define UF_CORE_BACKEND_H

#include "core/error.h"

typedef enum uf_direction { UF_UPLOAD, UF_DOWNLOAD } uf_direction;

/* The kernels in device/builtin.cu. */
enum { UF_BUILTIN_COPY, UF_BUILTIN_IN_RANGE, UF_BUILTIN_ADD_OFFSET };

typedef struct uf_backend {
    uf_target target;
    uf_memory memory;
    const uf_kernels *builtins;
    const struct uf_interop *interop; /* NULL if work is done as soon as it is queued */

    /* Fails, with the reason, if there is no such device. Creates no context. */
    uf_status (*probe)(int device, uf_error *err);

    /* The rest are called between enter and leave, which puts the thread's own device back. */
    uf_status (*enter)(int device, int *previous, uf_error *err);
    uf_status (*leave)(int device, int previous, uf_error *err);

    /* These are ordered on `stream`. A transfer's host memory is in use until the next wait. */
    uf_status (*allocate)(void **memory, size_t bytes, void *stream, uf_error *err);
    uf_status (*release)(void *memory, void *stream, uf_error *err);
    uf_status (*transfer)(void *to, const void *from, size_t bytes, uf_direction direction,
                          void *stream, uf_error *err);
    uf_status (*launch)(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err);

    /* A stable sort of `count` keys from 0 to 2^bits - 1, and where each of them was. */
    uf_status (*sort)(int64_t *sorted, int64_t *order, const int64_t *keys, int64_t count, int bits,
                      void *stream, uf_error *err);

    /* Whether these bytes are device memory. NULL if the device finds out for itself. */
    bool (*holds)(uintptr_t start, size_t bytes);

    uf_status (*wait)(void *stream, uf_error *err);
    uf_status (*wait_for_device)(uf_error *err);
} uf_backend;

extern const uf_backend uf_cudasim_backend;

/* The runtime's CUDA part calls this as it is loaded. */
UF_API void uf_register_cuda(const uf_backend *backend);

#endif
