/* What the files of the cuda back end share. */
#ifndef UF_CUDA_INTEROP_H
#define UF_CUDA_INTEROP_H

#include "core/interop.h"

#include <cuda_runtime_api.h>

extern const uf_interop uf_cuda_interop;

/* The status that stands for the `result` of `what`. */
uf_status uf_cuda_status(cudaError_t result, const char *what, uf_error *err);

#endif
