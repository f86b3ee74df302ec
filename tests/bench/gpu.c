/* Memory-bound workloads on device arrays, against a device-to-device copy of as many bytes. */
#include "measure.h"
#include "workloads.uf.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Work {
    const char *name;
    uf_array host[2], inputs[2], output, result;
} Work;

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

static Work start(const char *name, int inputs, int ndim, const int64_t shape[], void run(void *))
{
    Work work = {.name = name};

    for (int k = 0; k < inputs; k++) {
        work.host[k] = random_floats(ndim, shape);
        must(uf_to_device(&work.inputs[k], &work.host[k], NULL, &err));
    }
    run(&work);
    must(uf_to_host(&work.result, &work.output, NULL, &err));
    return work;
}

/* The least that the work can move is each input and the output, once. */
static void report(Work *work, void run(void *))
{
    int64_t bytes = 4 * uf_size(&work->output);
    uf_array halves;

    for (int k = 0; k < 2 && work->inputs[k].data; k++)
        bytes += 4 * uf_size(&work->inputs[k]);
    must(uf_empty(&halves, UF_UINT8, 1, &bytes, &(uf_options){.target = UF_CUDA}, &err));
    Contender copy = {copy_halves, &halves, 0}, ours = {run, work, 0};
    race(&copy, &ours, finish);
    printf("%-36s %9.3f %9.3f %9.0f %8.1f%%\n", work->name, ours.seconds * 1e3, copy.seconds * 1e3,
           (double)bytes / ours.seconds / 1e9, 100 * copy.seconds / ours.seconds);
    for (int k = 0; k < 2; k++) {
        uf_free(&work->host[k]);
        uf_free(&work->inputs[k]);
    }
    uf_free(&work->output);
    uf_free(&work->result);
    uf_free(&halves);
}

static void run_twice_plus(void *context)
{
    Work *work = context;
    must(twice_plus_ufunc(&work->inputs[0], &work->inputs[1], &work->output, NULL, &err));
}

static void time_twice_plus(void)
{
    int64_t count = 1 << 28;
    Work work = start("2x+y, 2^28", 2, 1, &count, run_twice_plus);
    const float *x = work.host[0].data, *y = work.host[1].data, *z = work.result.data;

    for (int64_t i = 0; i < count; i++)
        compare(work.name, i, z[i], 2 * x[i] + y[i], 0);
    report(&work, run_twice_plus);
}

int main(void)
{
    struct cudaDeviceProp gpu;

    check_cuda(cudaGetDeviceProperties(&gpu, 0));
    printf("%s, float32.\n%-36s %9s %9s %9s %9s\n", gpu.name, "workload", "ms", "copy ms", "GB/s",
           "of copy");
    time_twice_plus();
    return 0;
}
