/* What the runtime needs from a device. cuda and cudasim differ in this table and nothing else. */
#ifndef UF_MEMORY_BACKEND_H
#define UF_MEMORY_BACKEND_H

#include "base/error.h"
#include "base/targets.h"
#include "memory/sorting.h"
#include "plan/device_cores.h"

#include <ufunc/device.h>

enum { UF_MAX_DEVICES = 64 };

typedef enum uf_direction { UF_UPLOAD, UF_DOWNLOAD } uf_direction;

/* How an array's memory was allocated. The host and the device can both reach the last two. */
typedef enum uf_allocator { UF_ORDINARY, UF_PINNED, UF_MANAGED } uf_allocator;

/* The kernels in device/builtin.cu. */
enum {
    UF_BUILTIN_COPY,
    UF_BUILTIN_IN_RANGE,
    UF_BUILTIN_ADD_TO_KEYS,
    UF_BUILTIN_CLEAR,
    UF_BUILTIN_TURN
};

/* How a thread stood before it entered a device. */
typedef struct uf_visit {
    int device;
    int capture_mode;
    bool has_pushed; /* the context that it entered is on its stack of contexts */
} uf_visit;

typedef struct uf_backend {
    uf_target target;
    uf_memory memory;
    const uf_kernels *builtins;
    const struct uf_interop *interop; /* NULL if work is done as soon as it is queued */

    /* These create no context. `probe` fails, with the reason, if there is no such device. */
    uf_status (*probe)(int device, uf_error *err);
    uf_status (*describe)(int device, uf_device_info *info, uf_error *err);
    bool (*has_context)(int device);

    /* For a profiler. Both may be NULL. */
    void (*push_range)(const char *name);
    void (*pop_range)(void);

    /* The rest are called between enter and leave, which puts the thread back as it was. None of
     * them spoils a graph that is being captured on another stream. */
    uf_status (*enter)(int device, uf_visit *previous, uf_error *err);
    uf_status (*leave)(int device, const uf_visit *previous, uf_error *err);

    /* These are ordered on `stream`. A transfer's host memory is in use until the next wait.
     * Allocate through memory/pool.h, which keeps the accounts. After UF_ERR_ARGUMENT from
     * `release`, the memory is still allocated. */
    uf_status (*allocate)(int device, void **memory, size_t bytes, void *stream, uf_error *err);
    uf_status (*release)(int device, void *memory, void *stream, uf_error *err);
    uf_status (*transfer)(void *to, const void *from, size_t bytes, uf_direction direction,
                          void *stream, uf_error *err);
    uf_status (*launch)(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err);

    /* The most shared memory that a kernel can ask for; 0 if that is not known. */
    int64_t (*shared_limit)(int device);

    /* No blocks, if the device cannot promise to run several at once. */
    uf_residency (*residency)(int device);

    uf_status (*sort)(uf_sorting *sorting, void *stream, uf_error *err);

    /* The pool gives back its idle memory now, and from here on whenever it holds above `most`. */
    uf_status (*trim)(int device, uint64_t most, uf_error *err);

    /* Sets `free` and `total`, and `held` if the device has a pool. */
    uf_status (*measure)(int device, uf_memory_usage *usage, uf_error *err);

    /* Pinned and managed memory. */
    uf_status (*allocate_shared)(void **memory, size_t bytes, uf_allocator kind, uf_error *err);
    uf_status (*release_shared)(void *memory, uf_allocator kind, uf_error *err);
    bool (*is_pinned)(const char *start, size_t bytes);

    /* Whether these bytes are device memory. NULL if the device finds out for itself. */
    bool (*holds)(uintptr_t start, size_t bytes);

    uf_status (*open_stream)(void **stream, uf_error *err);
    uf_status (*close_stream)(void *stream, uf_error *err);
    uf_status (*wait)(void *stream, uf_error *err);
    uf_status (*wait_for_device)(int device, uf_error *err);
} uf_backend;

/* Indexed by uf_target. It starts with the back ends that are part of libufunc, which are listed in
 * exec/backends.c. One in a library of its own is registered later. */
extern const uf_backend *_Atomic uf_backends[UF_TARGET_COUNT];

/* The runtime's CUDA part calls this as it is loaded. */
UF_API void uf_register_cuda(const uf_backend *backend);

/* NULL for a target on the host, and for one that is not in this program. */
const uf_backend *uf_backend_of(uf_target target);

#endif
