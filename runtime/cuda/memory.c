/* The cuda back end's memory. Each device gets a pool of our own, so that what we keep and what we
 * limit is no concern of the libraries that use its default pool. Some virtual GPUs have no pools,
 * and there memory is allocated and freed as it is needed. */
#include "cuda/interop.h"

#include <stdatomic.h>

static cudaMemPool_t _Atomic pools[UF_MAX_DEVICES];
static atomic_bool lacks_pools[UF_MAX_DEVICES];

/* *pool is NULL if the device cannot have one. */
static cudaError_t find_pool(int device, cudaMemPool_t *pool)
{
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, device}};
    cudaMemPool_t first = NULL;

    if ((*pool = pools[device]) || lacks_pools[device])
        return cudaSuccess;
    cudaError_t result = cudaMemPoolCreate(pool, &properties);
    if (result == cudaErrorNotSupported) {
        (void)cudaGetLastError();
        lacks_pools[device] = true;
        *pool = NULL;
        return cudaSuccess;
    }
    if (result == cudaSuccess && !atomic_compare_exchange_strong(&pools[device], &first, *pool)) {
        result = cudaMemPoolDestroy(*pool);
        *pool = first;
    }
    return result;
}

/* cudaDeviceSynchronize spoils any graph that is being captured on the device, in every mode, and
 * there is no way to ask whether one is. Freeing memory from cudaMalloc or cudaHostAlloc also waits
 * for the whole device, and leaves captures intact. So a byte is allocated, to be freed. */
static cudaError_t free_a_byte(int device)
{
    /* With a byte kept beside it, no page has to be mapped, and the wait costs a tenth as much. */
    static void *_Atomic kept[UF_MAX_DEVICES];
    void *byte, *none = NULL;
    cudaError_t result = cudaMalloc(&byte, 1);

    if (result == cudaSuccess && atomic_compare_exchange_strong(&kept[device], &none, byte))
        result = cudaMalloc(&byte, 1);
    if (result == cudaSuccess)
        return cudaFree(byte);

    (void)cudaGetLastError(); /* the device is full, or has failed */
    result = cudaHostAlloc(&byte, 1, cudaHostAllocDefault);
    return result == cudaSuccess ? cudaFreeHost(byte) : result;
}

/* A pool gives back only the memory whose release the host has waited for, by its stream or by an
 * event. A side stream may be gone by then, so an event marks its last release. Two streams seldom
 * share a mark, and then the pool merely keeps more. */
enum { MARKS = 61 };

static cudaEvent_t _Atomic marks[UF_MAX_DEVICES][MARKS];

static cudaError_t mark_release(int device, cudaStream_t stream)
{
    cudaEvent_t _Atomic *mark = &marks[device][(uintptr_t)stream % MARKS];
    cudaEvent_t fresh, none = NULL;

    if (!*mark) {
        cudaError_t result = cudaEventCreateWithFlags(&fresh, cudaEventDisableTiming);
        if (result != cudaSuccess)
            return result;
        if (!atomic_compare_exchange_strong(mark, &none, fresh))
            (void)cudaEventDestroy(fresh);
    }
    return cudaEventRecord(*mark, stream);
}

/* Other threads cannot queue work while a free waits, so what can be is waited for beforehand. */
uf_status uf_cuda_wait_for_device(int device, uf_error *err)
{
    cudaError_t result = cudaSuccess;

    if (uf_cuda_interop.capture_of(NULL) == UF_NO_CAPTURE)
        result = cudaStreamSynchronize(NULL);
    for (int i = 0; i < MARKS && result == cudaSuccess; i++)
        if (marks[device][i])
            result = cudaEventSynchronize(marks[device][i]);
    if (result == cudaSuccess)
        result = free_a_byte(device);
    return uf_cuda_status(result, "the work on the device", err);
}

static uf_status allocated(cudaError_t result, const char *kind, size_t bytes, uf_error *err)
{
    if (result != cudaErrorMemoryAllocation)
        return uf_cuda_status(result, "an allocation", err);
    (void)cudaGetLastError();
    return uf_fail(err, UF_ERR_MEMORY, "no %s memory for %zu bytes", kind, bytes);
}

uf_status uf_cuda_allocate(int device, void **memory, size_t bytes, void *stream, uf_error *err)
{
    cudaMemPool_t pool;

    UF_TRY(uf_cuda_check_stream(stream, err));
    UF_TRY(allocated(find_pool(device, &pool), "device", bytes, err));
    if (pool)
        return allocated(cudaMallocFromPoolAsync(memory, bytes, pool, stream), "device", bytes,
                         err);
    if (uf_cuda_interop.capture_of(stream) != UF_NO_CAPTURE)
        return uf_fail(err, UF_ERR_ARGUMENT,
                       "it allocates memory, which cannot be captured in a CUDA graph on a GPU "
                       "that has no memory pools");
    return allocated(cudaMalloc(memory, bytes), "device", bytes, err);
}

static uf_status refuse_captured_release(uf_error *err)
{
    (void)cudaGetLastError();
    return uf_fail(err, UF_ERR_ARGUMENT,
                   "the stream is being captured in a CUDA graph, which can release only what it "
                   "has allocated; release the array once the graph is no longer needed");
}

/* cudaFree waits for the device, unless the memory is from a pool. */
uf_status uf_cuda_release(int device, void *memory, void *stream, uf_error *err)
{
    uf_capture capture = uf_cuda_interop.capture_of(stream);
    bool is_in_graph = capture != UF_NO_CAPTURE && capture != UF_BLOCKED;

    if (lacks_pools[device] && is_in_graph)
        return refuse_captured_release(err);
    if (lacks_pools[device])
        return uf_cuda_status(cudaFree(memory), "cudaFree", err);
    if (capture == UF_BLOCKED) {
        UF_TRY(uf_cuda_wait_for_device(device, err));
        return uf_cuda_status(cudaFree(memory), "cudaFree", err);
    }
    cudaError_t result = cudaFreeAsync(memory, stream);
    if (is_in_graph && result == cudaErrorInvalidValue)
        return refuse_captured_release(err);
    if (result == cudaSuccess && stream && !is_in_graph)
        result = mark_release(device, stream);
    return uf_cuda_status(result, "cudaFreeAsync", err);
}

uf_status uf_cuda_trim(int device, uint64_t most, uf_error *err)
{
    cudaMemPool_t pool;
    cudaError_t result = find_pool(device, &pool);

    if (result == cudaSuccess && pool)
        result = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most);
    if (result == cudaSuccess && pool)
        result = cudaMemPoolTrimTo(pool, 0);
    return uf_cuda_status(result, "setting up the memory pool", err);
}

uf_status uf_cuda_measure(int device, uf_memory_usage *usage, uf_error *err)
{
    size_t free = 0, total = 0;
    cudaMemPool_t pool;
    cudaError_t result = find_pool(device, &pool);

    if (result == cudaSuccess && pool)
        result = cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &usage->held);
    if (result == cudaSuccess)
        result = cudaMemGetInfo(&free, &total);
    usage->free = free;
    usage->total = total;
    return uf_cuda_status(result, "measuring memory", err);
}

uf_status uf_cuda_allocate_shared(void **memory, size_t bytes, uf_allocator kind, uf_error *err)
{
    void *fresh;
    cudaError_t result = kind == UF_PINNED ? cudaHostAlloc(&fresh, bytes, cudaHostAllocPortable)
                                           : cudaMallocManaged(&fresh, bytes, cudaMemAttachGlobal);

    if (result == cudaSuccess)
        *memory = fresh;
    return allocated(result, kind == UF_PINNED ? "pinned" : "managed", bytes, err);
}

uf_status uf_cuda_release_shared(void *memory, uf_allocator kind, uf_error *err)
{
    return uf_cuda_status(kind == UF_PINNED ? cudaFreeHost(memory) : cudaFree(memory), "cudaFree",
                          err);
}

/* Host memory can be locked in pieces, with or without gaps between them. */
bool uf_cuda_is_pinned(const char *start, size_t bytes)
{
    for (size_t seen = 0, piece; seen < bytes; seen += piece)
        if (!(piece = uf_cuda_locked_bytes(start + seen)))
            return false;
    return true;
}

/* A copy that starts in a locked piece must end in it. One that starts elsewhere may cross any. */
uf_status uf_cuda_transfer(void *to, const void *from, size_t bytes, uf_direction direction,
                           void *stream, uf_error *err)
{
    const char *host = direction == UF_UPLOAD ? from : to;
    enum cudaMemcpyKind kind =
        direction == UF_UPLOAD ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;

    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = uf_cuda_locked_bytes(host + done);
        if (piece == 0 || piece > bytes - done)
            piece = bytes - done;
        cudaError_t result =
            cudaMemcpyAsync((char *)to + done, (const char *)from + done, piece, kind, stream);
        UF_TRY(uf_cuda_status(result, "cudaMemcpyAsync", err));
    }
    return UF_OK;
}
