/* The cuda back end, over the CUDA runtime. */
#include "core/backend.h"

#include "cuda/interop.h"

extern const uf_kernels uf_builtins_cuda[];

uf_status uf_cuda_status(cudaError_t result, const char *what, uf_error *err)
{
    if (result == cudaSuccess)
        return UF_OK;
    (void)cudaGetLastError(); /* it is reported here, so the program must not find it again */
    if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion)
        return uf_fail(err, UF_ERR_TARGET,
                       "the library has no code that this GPU and driver can run (%s); rebuild it "
                       "with --cuda-arch",
                       cudaGetErrorName(result));
    uf_status status = result == cudaErrorMemoryAllocation ? UF_ERR_MEMORY : UF_ERR_DEVICE;
    return uf_fail(err, status, "%s failed: %s (%s)", what, cudaGetErrorString(result),
                   cudaGetErrorName(result));
}

static uf_status probe(int device, uf_error *err)
{
    int count = 0, driver = 0;
    cudaError_t result = cudaGetDeviceCount(&count);

    if (result == cudaSuccess && device >= 0 && device < count)
        return UF_OK;
    if (result == cudaSuccess)
        return uf_fail(err, UF_ERR_TARGET, "there is no CUDA device %d: this machine has %d",
                       device, count);
    (void)cudaGetLastError();
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return uf_fail(err, UF_ERR_TARGET,
                       "target cuda is not there: no NVIDIA driver is installed");
    if (result == cudaErrorInsufficientDriver)
        return uf_fail(
            err, UF_ERR_TARGET,
            "target cuda is not there: the driver has CUDA %d.%d, and the library needs CUDA %d",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return uf_fail(err, UF_ERR_TARGET, "target cuda is not there: %s (%s)",
                   cudaGetErrorString(result), cudaGetErrorName(result));
}

static uf_status enter(int device, int *previous, uf_error *err)
{
    UF_TRY(probe(device, err));
    UF_TRY(uf_cuda_status(cudaGetDevice(previous), "cudaGetDevice", err));
    return *previous == device ? UF_OK
                               : uf_cuda_status(cudaSetDevice(device), "cudaSetDevice", err);
}

static uf_status leave(int device, int previous, uf_error *err)
{
    return previous == device ? UF_OK
                              : uf_cuda_status(cudaSetDevice(previous), "cudaSetDevice", err);
}

static uf_status allocate(void **memory, size_t bytes, void *stream, uf_error *err)
{
    cudaError_t result = cudaMallocAsync(memory, bytes, stream);

    if (result != cudaErrorMemoryAllocation)
        return uf_cuda_status(result, "cudaMallocAsync", err);
    (void)cudaGetLastError();
    return uf_fail(err, UF_ERR_MEMORY, "no device memory for %zu bytes", bytes);
}

static uf_status release(void *memory, void *stream, uf_error *err)
{
    return uf_cuda_status(cudaFreeAsync(memory, stream), "cudaFreeAsync", err);
}

static uf_status transfer(void *to, const void *from, size_t bytes, uf_direction direction,
                          void *stream, uf_error *err)
{
    enum cudaMemcpyKind kind =
        direction == UF_UPLOAD ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    return uf_cuda_status(cudaMemcpyAsync(to, from, bytes, kind, stream), "cudaMemcpyAsync", err);
}

static uf_status launch(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err)
{
    return uf_cuda_status((cudaError_t)kernel(geometry, arguments, stream), "the kernel launch",
                          err);
}

/* In sort.cu. With no `scratch`, it says how many bytes of that it needs. */
cudaError_t uf_radix_sort(void *scratch, size_t *bytes, int64_t *sorted, int64_t *order,
                          const int64_t *keys, int64_t count, int bits, cudaStream_t stream);

static uf_status sort(int64_t *sorted, int64_t *order, const int64_t *keys, int64_t count, int bits,
                      void *stream, uf_error *err)
{
    size_t bytes = 0;
    void *scratch;

    UF_TRY(uf_cuda_status(uf_radix_sort(NULL, &bytes, sorted, order, keys, count, bits, stream),
                          "the sort", err));
    UF_TRY(allocate(&scratch, bytes, stream, err));
    uf_status status = uf_cuda_status(
        uf_radix_sort(scratch, &bytes, sorted, order, keys, count, bits, stream), "the sort", err);
    uf_status released = release(scratch, stream, status ? NULL : err);
    return status ? status : released;
}

static uf_status wait_for_stream(void *stream, uf_error *err)
{
    return uf_cuda_status(cudaStreamSynchronize(stream), "the work on the stream", err);
}

static uf_status wait_for_device(uf_error *err)
{
    return uf_cuda_status(cudaDeviceSynchronize(), "the work on the device", err);
}

const uf_backend uf_cuda_backend = {
    .target = UF_CUDA,
    .memory = UF_CUDA_MEMORY,
    .builtins = uf_builtins_cuda,
    .interop = &uf_cuda_interop,
    .probe = probe,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .transfer = transfer,
    .launch = launch,
    .sort = sort,
    .wait = wait_for_stream,
    .wait_for_device = wait_for_device,
};

__attribute__((constructor(101))) static void announce(void)
{
    uf_register_cuda(&uf_cuda_backend);
}
