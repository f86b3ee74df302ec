/* The toolkit's radix sort, for the back end's `sort`. */
#include <cub/device/device_radix_sort.cuh>
#include <stdint.h>

static __global__ void number(int64_t *positions, int64_t count)
{
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        positions[i] = i;
}

/* The scratch starts with the keys' positions, and the rest is CUB's. */
extern "C" cudaError_t uf_radix_sort(void *scratch, size_t *bytes, int64_t *sorted, int64_t *order,
                                     const int64_t *keys, int64_t count, int bits,
                                     cudaStream_t stream)
{
    int64_t *positions = (int64_t *)scratch;
    size_t own = (size_t)count * sizeof *positions, rest = scratch ? *bytes - own : 0;
    void *arguments[] = {&positions, &count};
    cudaError_t result = cudaSuccess;

    if (scratch)
        result = cudaLaunchKernel((const void *)number, dim3((unsigned)((count + 255) / 256)),
                                  dim3(256), arguments, 0, stream);
    if (result == cudaSuccess)
        result = cub::DeviceRadixSort::SortPairs(scratch ? positions + count : NULL, rest,
                                                 (const uint64_t *)keys, (uint64_t *)sorted,
                                                 positions, order, count, 0, bits, stream);
    *bytes = own + rest;
    return result;
}
