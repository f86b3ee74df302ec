/* The workloads on device arrays, against a device-to-device copy of as many bytes. */
#include "rows.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_cuda(cudaError_t result)
{
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(result));
    exit(1);
}

static void finish(void)
{
    check_cuda(cudaDeviceSynchronize());
}

static void copy_halves(void *memory)
{
    const uf_array *halves = memory;
    size_t half = (size_t)halves->shape[0] / 2;

    check_cuda(cudaMemcpyAsync((char *)halves->data + half, halves->data, half,
                               cudaMemcpyDeviceToDevice, NULL));
}

/* The least that a workload can move is each input and the output, once. */
static void report(const Row *row, int64_t elements)
{
    Work host = make_work(row, elements), work = {0};
    uf_array result, halves;

    for (int k = 0; k < row->inputs; k++)
        must(uf_to_device(&work.inputs[k], &host.inputs[k], NULL, &err));
    row->ours(&work);
    must(uf_to_host(&result, &work.output, NULL, &err));
    check_result(row, &host, &result);

    int64_t bytes =
        4 * (uf_size(&result) + uf_size(&host.inputs[0]) + uf_size(&host.inputs[1])) / 512 * 512;
    must(uf_empty(&halves, UF_UINT8, 1, &bytes, &(uf_options){.target = UF_CUDA}, &err));
    Contender copy = {copy_halves, &halves, 0}, ours = {row->ours, &work, 0};
    race(&copy, &ours, finish);
    printf("%-24s %9.3f %9.3f %9.0f %8.1f%%\n", row->name, ours.seconds * 1e3, copy.seconds * 1e3,
           (double)bytes / ours.seconds / 1e9, 100 * copy.seconds / ours.seconds);
    fflush(stdout);
    free_work(&host);
    free_work(&work);
    uf_free(&result);
    uf_free(&halves);
}

/* An argument keeps only the workloads that have it in their names. */
int main(int argc, char *argv[])
{
    struct cudaDeviceProp gpu;

    check_cuda(cudaGetDeviceProperties(&gpu, 0));
    printf("%s, float32, 2^28 elements in each input.\n", gpu.name);
    printf("%-24s %9s %9s %9s %9s\n", "workload", "ms", "copy ms", "GB/s", "of copy");
    for (const Row *row = rows; row->name; row++)
        if (argc < 2 || strstr(row->name, argv[1]))
            report(row, 1 << 28);
    return 0;
}
