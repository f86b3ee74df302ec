#include "by_hand.h"

#include <cub/device/device_radix_sort.cuh>

static __global__ void count_up_kernel(int *numbers, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        numbers[i] = i;
}

cudaError_t count_up(int *numbers, int count, cudaStream_t stream)
{
    const int threads = 256, blocks = (count + threads - 1) / threads;

    count_up_kernel<<<blocks, threads, 0, stream>>>(numbers, count);
    return cudaGetLastError();
}

cudaError_t sort_pairs(void *scratch, size_t *scratch_bytes, const double *keys,
                       double *sorted_keys, const int *values, int *sorted_values, int count,
                       cudaStream_t stream)
{
    return cub::DeviceRadixSort::SortPairsDescending(scratch, *scratch_bytes, keys, sorted_keys,
                                                     values, sorted_values, count, 0,
                                                     8 * sizeof(double), stream);
}
