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

static uf_status record_again(void *event, void *stream, uf_error *err)
{
    UF_TRY(uf_cuda_check_stream(stream, err));
    return uf_cuda_status(cudaEventRecord(event, stream), "cudaEventRecord", err);
}

static uf_status record_with(unsigned flags, void **event, void *stream, uf_error *err)
{
    cudaEvent_t fresh;

    UF_TRY(uf_cuda_check_stream(stream, err));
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
    UF_TRY(uf_cuda_check_stream(stream, err));
    return uf_cuda_status(cudaStreamWaitEvent(stream, event, 0), "cudaStreamWaitEvent", err);
}

static bool number_of(void *stream, uint64_t *number)
{
    unsigned long long id = 0;
    uf_status status = uf_cuda_status(cudaStreamGetId(stream, &id), "cudaStreamGetId", NULL);

    *number = id;
    return status == UF_OK;
}

static cudaError_t find_capture(void *stream, unsigned long long *id, cudaGraph_t *graph)
{
    enum cudaStreamCaptureStatus status;

#if CUDART_VERSION >= 13000
    return cudaStreamGetCaptureInfo(stream, &status, id, graph, NULL, NULL, NULL);
#else
    return cudaStreamGetCaptureInfo(stream, &status, id, graph, NULL, NULL);
#endif
}

static uf_capture capture_of(void *stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    cudaError_t result = cudaStreamIsCapturing(stream, &status);

    if (result == cudaSuccess && status != cudaStreamCaptureStatusNone) {
        id = UF_BLOCKED - 1; /* for one that is already spoilt, and has no id */
        result = find_capture(stream, &id, NULL);
    }
    if (result != cudaSuccess)
        (void)cudaGetLastError();
    return result == cudaErrorStreamCaptureImplicit ? UF_BLOCKED : id;
}

uf_status uf_cuda_check_stream(void *stream, uf_error *err)
{
    bool is_default = !stream || stream == cudaStreamLegacy;

    return is_default && capture_of(stream) == UF_BLOCKED ? uf_refuse_blocked_stream(err) : UF_OK;
}

static uf_status outlive_graph(void *stream, void (*notify)(void *), void *context, uf_error *err)
{
    cudaGraph_t graph = NULL;
    cudaUserObject_t object;
    cudaError_t result = find_capture(stream, NULL, &graph);

    if (result == cudaSuccess)
        result = cudaUserObjectCreate(&object, context, notify, 1, cudaUserObjectNoDestructorSync);
    if (result == cudaSuccess) {
        result = cudaGraphRetainUserObject(graph, object, 1, 0);
        (void)cudaUserObjectRelease(object, 1);
    } else {
        notify(context);
    }
    return uf_cuda_status(result, "giving the graph its arrays", err);
}

static bool is_over(cudaError_t answer)
{
    if (answer != cudaSuccess)
        (void)cudaGetLastError();
    return answer != cudaErrorNotReady;
}

static bool default_stream_is_idle(void)
{
    return capture_of(NULL) == UF_NO_CAPTURE && is_over(cudaStreamQuery(NULL));
}

static bool is_done(void *event)
{
    return is_over(cudaEventQuery(event));
}

static void await(void *event)
{
    (void)is_over(cudaEventSynchronize(event));
}

const uf_interop uf_cuda_interop = {
    .locate = locate,
    .record = record,
    .record_timed = record_timed,
    .record_again = record_again,
    .finish = finish,
    .elapsed = elapsed,
    .follow = follow,
    .default_stream_is_idle = default_stream_is_idle,
    .number_of = number_of,
    .capture_of = capture_of,
    .outlive_graph = outlive_graph,
    .is_done = is_done,
    .await = await,
    .forget = forget,
};
