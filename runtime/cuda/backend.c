/* The cuda back end, over the CUDA runtime. */
#include "memory/backend.h"

#include "cuda/interop.h"

/* conda's nvcc comes without this header. A profile then has no ranges. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (name)
#define nvtxRangePop() 0
#endif

extern const uf_kernels uf_builtins_cuda[];

uf_status uf_cuda_status(cudaError_t result, const char *what, uf_error *err)
{
    if (result == cudaSuccess)
        return UF_OK;
    (void)cudaGetLastError(); /* it is reported here, so the program must not find it again */
    if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion)
        return uf_fail(err, UF_ERR_TARGET,
                       "the library has no code that this GPU and driver can run (%s); rebuild it "
                       "with --cuda-arch, and a shared libufunc_cuda with 'make CUDA_ARCH=...'",
                       cudaGetErrorName(result));
    if (result == cudaErrorInitializationError)
        return uf_fail(err, UF_ERR_TARGET,
                       "CUDA could not start (%s), as happens in a process that was forked after "
                       "another library had started it",
                       cudaGetErrorName(result));
    uf_status status = result == cudaErrorMemoryAllocation ? UF_ERR_MEMORY : UF_ERR_DEVICE;
    return uf_fail(err, status, "%s failed: %s (%s)", what, cudaGetErrorString(result),
                   cudaGetErrorName(result));
}

static void push_range(const char *name)
{
    (void)nvtxRangePushA(name);
}

static void pop_range(void)
{
    (void)nvtxRangePop();
}

static uf_status launch(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err)
{
    UF_TRY(uf_cuda_check_stream(stream, err));
    return uf_cuda_status((cudaError_t)kernel(geometry, arguments, stream), "the kernel launch",
                          err);
}

/* 0 if it is not known. */
static int64_t attribute_of(int device, enum cudaDeviceAttr which)
{
    int value;

    return uf_cuda_status(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute",
                          NULL)
               ? 0
               : value;
}

static int64_t shared_limit(int device)
{
    return attribute_of(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

/* A multiprocessor has room for one block of any kernel. */
static uf_residency residency(int device)
{
    bool cooperates = attribute_of(device, cudaDevAttrCooperativeLaunch);

    return (uf_residency){cooperates ? attribute_of(device, cudaDevAttrMultiProcessorCount) : 0,
                          UF_BLOCK_TEAM};
}

/* In sort.cu. */
cudaError_t uf_radix_sort(uf_sorting *sorting, cudaStream_t stream);

static uf_status sort(uf_sorting *sorting, void *stream, uf_error *err)
{
    return uf_cuda_status(uf_radix_sort(sorting, stream), "the sort", err);
}

static uf_status open_stream(void **stream, uf_error *err)
{
    cudaStream_t fresh;

    UF_TRY(uf_cuda_status(cudaStreamCreateWithFlags(&fresh, cudaStreamNonBlocking),
                          "cudaStreamCreate", err));
    *stream = fresh;
    return UF_OK;
}

static uf_status close_stream(void *stream, uf_error *err)
{
    return uf_cuda_status(cudaStreamDestroy(stream), "cudaStreamDestroy", err);
}

static uf_status wait_for_stream(void *stream, uf_error *err)
{
    return uf_cuda_status(cudaStreamSynchronize(stream), "the work on the stream", err);
}

const uf_backend uf_cuda_backend = {
    .target = UF_CUDA,
    .memory = UF_CUDA_MEMORY,
    .builtins = uf_builtins_cuda,
    .interop = &uf_cuda_interop,
    .probe = uf_cuda_probe,
    .describe = uf_cuda_describe,
    .has_context = uf_cuda_has_context,
    .push_range = push_range,
    .pop_range = pop_range,
    .enter = uf_cuda_enter,
    .leave = uf_cuda_leave,
    .allocate = uf_cuda_allocate,
    .release = uf_cuda_release,
    .transfer = uf_cuda_transfer,
    .launch = launch,
    .shared_limit = shared_limit,
    .residency = residency,
    .sort = sort,
    .trim = uf_cuda_trim,
    .measure = uf_cuda_measure,
    .allocate_shared = uf_cuda_allocate_shared,
    .release_shared = uf_cuda_release_shared,
    .is_pinned = uf_cuda_is_pinned,
    .open_stream = open_stream,
    .close_stream = close_stream,
    .wait = wait_for_stream,
    .wait_for_device = uf_cuda_wait_for_device,
};

__attribute__((constructor(101))) static void announce(void)
{
    uf_register_cuda(&uf_cuda_backend);
}
