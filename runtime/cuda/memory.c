/* The cuda back end's memory. Each device gets a pool of our own, so that what we keep and what we
 * limit is no concern of the libraries that use its default pool. */
#include "cuda/interop.h"

#include <stdatomic.h>

static cudaMemPool_t _Atomic pools[UF_MAX_DEVICES];

static cudaError_t find_pool(int device, cudaMemPool_t *pool)
{
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, device}};
    cudaMemPool_t first = NULL;

    if ((*pool = pools[device]))
        return cudaSuccess;
    cudaError_t result = cudaMemPoolCreate(pool, &properties);
    if (result == cudaSuccess && !atomic_compare_exchange_strong(&pools[device], &first, *pool)) {
        result = cudaMemPoolDestroy(*pool);
        *pool = first;
    }
    return result;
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
    enum cudaStreamCaptureMode mode = uf_cuda_relax();
    cudaError_t result = find_pool(device, &pool);

    if (result == cudaSuccess)
        result = cudaMallocFromPoolAsync(memory, bytes, pool, stream);
    uf_cuda_restore(mode);
    return allocated(result, "device", bytes, err);
}

uf_status uf_cuda_release(void *memory, void *stream, uf_error *err)
{
    enum cudaStreamCaptureMode mode = uf_cuda_relax();
    cudaError_t result = cudaFreeAsync(memory, stream);

    uf_cuda_restore(mode);
    return uf_cuda_status(result, "cudaFreeAsync", err);
}

uf_status uf_cuda_trim(int device, uint64_t most, uf_error *err)
{
    cudaMemPool_t pool;
    enum cudaStreamCaptureMode mode = uf_cuda_relax();
    cudaError_t result = find_pool(device, &pool);

    if (result == cudaSuccess)
        result = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most);
    if (result == cudaSuccess)
        result = cudaMemPoolTrimTo(pool, 0);
    uf_cuda_restore(mode);
    return uf_cuda_status(result, "setting up the memory pool", err);
}

uf_status uf_cuda_measure(int device, uf_memory_usage *usage, uf_error *err)
{
    size_t free = 0, total = 0;
    cudaMemPool_t pool;
    cudaError_t result = find_pool(device, &pool);

    if (result == cudaSuccess)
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
    enum cudaStreamCaptureMode mode = uf_cuda_relax();
    cudaError_t result = kind == UF_PINNED ? cudaHostAlloc(&fresh, bytes, cudaHostAllocPortable)
                                           : cudaMallocManaged(&fresh, bytes, cudaMemAttachGlobal);

    uf_cuda_restore(mode);
    if (result == cudaSuccess)
        *memory = fresh;
    return allocated(result, kind == UF_PINNED ? "pinned" : "managed", bytes, err);
}

uf_status uf_cuda_release_shared(void *memory, uf_allocator kind, uf_error *err)
{
    return uf_cuda_status(kind == UF_PINNED ? cudaFreeHost(memory) : cudaFree(memory), "cudaFree",
                          err);
}

static bool is_locked(const char *byte)
{
    struct cudaPointerAttributes found;

    if (cudaPointerGetAttributes(&found, byte) == cudaSuccess)
        return found.type == cudaMemoryTypeHost;
    (void)cudaGetLastError();
    return false;
}

bool uf_cuda_is_pinned(const char *start, size_t bytes)
{
    return is_locked(start) && is_locked(start + bytes - 1);
}
