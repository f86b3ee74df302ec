/* What the runtime needs from a device. cuda and cudasim differ in this table and nothing else. */
#ifndef UF_CORE_BACKEND_H
#define UF_CORE_BACKEND_H

#include "core/error.h"

typedef enum uf_direction { UF_UPLOAD, UF_DOWNLOAD } uf_direction;

/* The kernels in device/builtin.cu. */
enum { UF_BUILTIN_COPY, UF_BUILTIN_IN_RANGE };

/* A launch as the back end sees it; the kernel reads as many operands as it has. */
typedef struct uf_launch {
    uf_grid grid;
    uf_kernel_operand operands[UF_MAX_OPERANDS];
} uf_launch;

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
    uf_status (*launch)(uf_launcher *kernel, uint32_t blocks, const uf_launch *launch, int operands,
                        void *stream, uf_error *err);

    uf_status (*wait)(void *stream, uf_error *err);
    uf_status (*wait_for_device)(uf_error *err);
} uf_backend;

extern const uf_backend uf_cudasim_backend;

/* The runtime's CUDA part calls this as it is loaded. */
UF_API void uf_register_cuda(const uf_backend *backend);

#endif
