/* What the files of the cuda back end share. */
#ifndef UF_CUDA_INTEROP_H
#define UF_CUDA_INTEROP_H

#include "memory/backend.h"
#include "memory/interop.h"

#include <cuda_runtime_api.h>

extern const uf_interop uf_cuda_interop;

/* The status that stands for the `result` of `what`. */
uf_status uf_cuda_status(cudaError_t result, const char *what, uf_error *err);

/* Refuses a stream that is UF_BLOCKED, since work on it would spoil the capture. */
uf_status uf_cuda_check_stream(void *stream, uf_error *err);

/* How many bytes from `start` on were page-locked in one piece with it; 0 if it is not locked. */
size_t uf_cuda_locked_bytes(const char *start);

/* Entries of uf_backend, from context.c */

uf_status uf_cuda_probe(int device, uf_error *err);
uf_status uf_cuda_describe(int device, uf_device_info *info, uf_error *err);
bool uf_cuda_has_context(int device);
uf_status uf_cuda_enter(int device, uf_visit *previous, uf_error *err);
uf_status uf_cuda_leave(int device, const uf_visit *previous, uf_error *err);

/* and from memory.c */

uf_status uf_cuda_allocate(int device, void **memory, size_t bytes, void *stream, uf_error *err);
uf_status uf_cuda_release(int device, void *memory, void *stream, uf_error *err);
uf_status uf_cuda_trim(int device, uint64_t most, uf_error *err);
uf_status uf_cuda_measure(int device, uf_memory_usage *usage, uf_error *err);
uf_status uf_cuda_allocate_shared(void **memory, size_t bytes, uf_allocator kind, uf_error *err);
uf_status uf_cuda_release_shared(void *memory, uf_allocator kind, uf_error *err);
bool uf_cuda_is_pinned(const char *start, size_t bytes);
uf_status uf_cuda_transfer(void *to, const void *from, size_t bytes, uf_direction direction,
                           void *stream, uf_error *err);
uf_status uf_cuda_wait_for_device(int device, uf_error *err);

#endif
