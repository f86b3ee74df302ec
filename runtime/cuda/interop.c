#include "cuda/interop.h"

static uf_status locate(const void *pointer, int *device, uf_error *err)
{
    struct cudaPointerAttributes found;

    UF_TRY(uf_cuda_status(cudaPointerGetAttributes(&found, pointer), "finding a pointer", err));
    if (found.type == cudaMemoryTypeUnregistered)
        return uf_fail(err, UF_ERR_ARGUMENT, "the address %p is not in CUDA memory", pointer);
    *device = found.device;
    return UF_OK;
}

static void forget(void *event)
{
    if (cudaEventDestroy(event) != cudaSuccess)
        (void)cudaGetLastError();
}

static uf_status record_with(unsigned flags, void **event, void *stream, uf_error *err)
{
    cudaEvent_t fresh;

    UF_TRY(uf_cuda_status(cudaEventCreateWithFlags(&fresh, flags), "cudaEventCreate", err));
    uf_status status = uf_cuda_status(cudaEventRecord(fresh, stream), "cudaEventRecord", err);
    if (status == UF_OK)
        *event = fresh;
    else
        forget(fresh);
    return status;
}

static uf_status record(void **event, void *stream, uf_error *err)
{
    return record_with(cudaEventDisableTiming, event, stream, err);
}

static uf_status record_timed(void **event, void *stream, uf_error *err)
{
    return record_with(cudaEventDefault, event, stream, err);
}

static uf_status finish(void *event, uf_error *err)
{
    return uf_cuda_status(cudaEventSynchronize(event), "the work before the event", err);
}

static uf_status elapsed(double *seconds, void *start, void *end, uf_error *err)
{
    float milliseconds = 0;
    cudaError_t result = cudaEventElapsedTime(&milliseconds, start, end);

    *seconds = milliseconds / 1e3;
    return uf_cuda_status(result, "cudaEventElapsedTime", err);
}

static uf_status follow(void *stream, void *event, uf_error *err)
{
    return uf_cuda_status(cudaStreamWaitEvent(stream, event, 0), "cudaStreamWaitEvent", err);
}

/* The default stream answers with an error while a stream that it would wait for is captured. */
static bool is_capturing(void *stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaError_t result = cudaStreamIsCapturing(stream, &status);

    if (result != cudaSuccess)
        (void)cudaGetLastError();
    return result == cudaErrorStreamCaptureImplicit || status != cudaStreamCaptureStatusNone;
}

static bool is_over(cudaError_t (*ask)(void *), void *about)
{
    enum cudaStreamCaptureMode mode = uf_cuda_relax();
    cudaError_t result = ask(about);

    uf_cuda_restore(mode);
    if (result != cudaSuccess)
        (void)cudaGetLastError();
    return result != cudaErrorNotReady;
}

static cudaError_t query_stream(void *stream)
{
    return cudaStreamQuery(stream);
}

static cudaError_t query_event(void *event)
{
    return cudaEventQuery(event);
}

static cudaError_t wait_for_event(void *event)
{
    return cudaEventSynchronize(event);
}

static bool default_stream_is_idle(void)
{
    return !is_capturing(NULL) && is_over(query_stream, NULL);
}

static bool is_done(void *event)
{
    return is_over(query_event, event);
}

static void await(void *event)
{
    (void)is_over(wait_for_event, event);
}

const uf_interop uf_cuda_interop = {
    .locate = locate,
    .record = record,
    .record_timed = record_timed,
    .finish = finish,
    .elapsed = elapsed,
    .follow = follow,
    .is_capturing = is_capturing,
    .default_stream_is_idle = default_stream_is_idle,
    .is_done = is_done,
    .await = await,
    .forget = forget,
};
