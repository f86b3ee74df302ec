/* The functions of CUDA's runtime and driver that the back end uses. Device memory is the host's,
 * and work is done as it is queued. As in CUDA 12 and later, cudaSetDevice makes a context at once,
 * and so does the first function that needs one. */
#include "machine.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

Gpu gpus[GPUS];
bool lacks_pinned_memory;

/* The driver has a stack of contexts for each thread. When the top one is NULL, the runtime turns
 * to the device that was last set. */
static _Thread_local Gpu *stack[8];
static _Thread_local int top, last_set;

#define TRY(call)                      \
    do {                               \
        cudaError_t failure_ = (call); \
        if (failure_ != cudaSuccess)   \
            return failure_;           \
    } while (0)

static cudaError_t start(Gpu *gpu)
{
    if (gpu->is_taken) {
        gpu->refusals++;
        return cudaErrorDevicesUnavailable;
    }
    gpu->has_context = true;
    return cudaSuccess;
}

int current_gpu(void)
{
    return stack[top] ? (int)(stack[top] - gpus) : last_set;
}

int choose_gpu(int device)
{
    TRY(start(&gpus[device]));
    stack[top] = &gpus[device];
    last_set = device;
    return cudaSuccess;
}

static cudaError_t need_context(void)
{
    return stack[top] ? cudaSuccess : choose_gpu(last_set);
}

/* Most functions need a context, and have nothing more to do. Their parameters go unused. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-*) */

#define SUCCEEDS(name, ...)       \
    cudaError_t name(__VA_ARGS__) \
    {                             \
        return need_context();    \
    }

/* The tests have no use for these. */
#define FAILS(name, ...)              \
    cudaError_t name(__VA_ARGS__)     \
    {                                 \
        return cudaErrorNotPermitted; \
    }

SUCCEEDS(cudaStreamDestroy, cudaStream_t stream)
SUCCEEDS(cudaStreamSynchronize, cudaStream_t stream)
SUCCEEDS(cudaDeviceSynchronize, void)
SUCCEEDS(cudaMemPoolDestroy, cudaMemPool_t pool)
SUCCEEDS(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t least)
SUCCEEDS(cudaMemPoolSetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr which, void *value)
SUCCEEDS(cudaMemPoolGetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr which, void *value)
SUCCEEDS(cudaMemGetInfo, size_t *free, size_t *total)
SUCCEEDS(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus *status)
SUCCEEDS(cudaThreadExchangeStreamCaptureMode, enum cudaStreamCaptureMode *mode)

FAILS(cudaDriverGetVersion, int *version)
FAILS(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int device)
FAILS(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr which, int device)
FAILS(cudaPointerGetAttributes, struct cudaPointerAttributes *found, const void *pointer)
FAILS(cudaMallocManaged, void **memory, size_t bytes, unsigned flags)
FAILS(cudaStreamQuery, cudaStream_t stream)
FAILS(cudaStreamGetId, cudaStream_t stream, unsigned long long *id)
FAILS(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags)
FAILS(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned flags)
FAILS(cudaEventRecord, cudaEvent_t event, cudaStream_t stream)
FAILS(cudaEventQuery, cudaEvent_t event)
FAILS(cudaEventSynchronize, cudaEvent_t event)
FAILS(cudaEventElapsedTime, float *milliseconds, cudaEvent_t first, cudaEvent_t second)
FAILS(cudaEventDestroy, cudaEvent_t event)
FAILS(cudaUserObjectCreate, cudaUserObject_t *object, void *context, cudaHostFn_t destroy,
      unsigned count, unsigned flags)
FAILS(cudaUserObjectRelease, cudaUserObject_t object, unsigned count)
FAILS(cudaGraphRetainUserObject, cudaGraph_t graph, cudaUserObject_t object, unsigned count,
      unsigned flags)
FAILS(uf_radix_sort, void *sorting, cudaStream_t stream)
#if CUDART_VERSION >= 13000
FAILS(cudaStreamGetCaptureInfo, cudaStream_t stream, enum cudaStreamCaptureStatus *status,
      unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **last,
      const cudaGraphEdgeData **edges, size_t *count)
#else
FAILS(cudaStreamGetCaptureInfo, cudaStream_t stream, enum cudaStreamCaptureStatus *status,
      unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **last, size_t *count)
#endif

cudaError_t cudaGetLastError(void)
{
    return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaErrorDevicesUnavailable ? "cudaErrorDevicesUnavailable" : "another error";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return "the mock refuses";
}

/* Devices */

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = GPUS;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = current_gpu();
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    return choose_gpu(device);
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active)
{
    *is_active = gpus[device].has_context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    *context = (CUcontext)&gpus[device];
    return (CUresult)start(&gpus[device]);
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    stack[++top] = (Gpu *)context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    if (top == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    *context = (CUcontext)stack[top--];
    return CUDA_SUCCESS;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    *stream = (cudaStream_t)gpus;
    return need_context();
}

/* Memory */

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    TRY(need_context());
    if (stack[top]->is_full) {
        stack[top]->refusals++;
        return cudaErrorMemoryAllocation;
    }
    stack[top]->blocks++;
    *memory = malloc(bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    TRY(need_context());
    stack[top]->blocks--;
    free(memory);
    return cudaSuccess;
}

static cudaError_t need_pools(void)
{
    TRY(need_context());
    return stack[top]->lacks_pools ? cudaErrorNotSupported : cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    *pool = (cudaMemPool_t)&gpus[properties->location.id];
    return need_pools();
}

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    TRY(need_pools());
    return (Gpu *)pool == stack[top] ? cudaMalloc(memory, bytes) : cudaErrorInvalidDevice;
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    TRY(need_pools());
    return cudaFree(memory);
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    TRY(need_context());
    if (lacks_pinned_memory) {
        stack[top]->refusals++;
        return cudaErrorMemoryAllocation;
    }
    *memory = malloc(bytes);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    free(memory);
    return need_context();
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    TRY(need_context());
    stack[top]->copies++;
    memcpy(to, from, bytes);
    return cudaSuccess;
}

/* NOLINTEND(misc-unused-parameters, readability-*) */
