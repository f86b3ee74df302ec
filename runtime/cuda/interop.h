/* What the files of the cuda back end share. */
#ifndef UF_CUDA_INTEROP_H
#define UF_CUDA_INTEROP_H

#include "core/backend.h"
#include "core/interop.h"

#include <cuda_runtime_api.h>

extern const uf_interop uf_cuda_interop;

/* The status that stands for the `result` of `what`. */
uf_status uf_cuda_status(cudaError_t result, const char *what, uf_error *err);

/* Much that is harmless would ruin a graph that some thread is capturing, unless it is done between
 * these two. */
static inline enum cudaStreamCaptureMode uf_cuda_relax(void)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;

    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static inline void uf_cuda_restore(enum cudaStreamCaptureMode mode)
{
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
}

/* Entries of uf_backend, from context.c */

uf_status uf_cuda_probe(int device, uf_error *err);
uf_status uf_cuda_describe(int device, uf_device_info *info, uf_error *err);
bool uf_cuda_has_context(int device);
uf_status uf_cuda_enter(int device, int *previous, uf_error *err);
uf_status uf_cuda_leave(int device, int previous, uf_error *err);

/* and from memory.c */

uf_status uf_cuda_allocate(int device, void **memory, size_t bytes, void *stream, uf_error *err);
uf_status uf_cuda_release(void *memory, void *stream, uf_error *err);
uf_status uf_cuda_trim(int device, uint64_t most, uf_error *err);
uf_status uf_cuda_measure(int device, uf_memory_usage *usage, uf_error *err);
uf_status uf_cuda_allocate_shared(void **memory, size_t bytes, uf_allocator kind, uf_error *err);
uf_status uf_cuda_release_shared(void *memory, uf_allocator kind, uf_error *err);
bool uf_cuda_is_pinned(const char *start, size_t bytes);

#endif
