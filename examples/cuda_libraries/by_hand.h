/* What has to be CUDA C++, behind a C interface. Each function queues its work on `stream`. */
#ifndef BY_HAND_H
#define BY_HAND_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets numbers[i] to i. */
cudaError_t count_up(int *numbers, int count, cudaStream_t stream);

/* Sorts pairs, with the largest key first. If `scratch` is NULL, it only sets `*scratch_bytes`. */
cudaError_t sort_pairs(void *scratch, size_t *scratch_bytes, const double *keys,
                       double *sorted_keys, const int *values, int *sorted_values, int count,
                       cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
