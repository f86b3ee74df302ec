/* The cudasim back end: one "device" whose memory is on the host, but is kept apart. Like a GPU, it
 * fails when it is handed memory that is not its own. Work is done as soon as it is queued. */
#include "core/backend.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

extern const uf_kernels uf_builtins_cudasim[];

enum { ALIGNMENT = 256 /* as cudaMalloc's */, GARBAGE = 0xA5 };

typedef struct allocation {
    struct allocation *next;
    char *start;
    size_t bytes;
} allocation;

static allocation *allocations;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&list_lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&list_lock);
}

__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static bool on_device(uintptr_t start, size_t bytes)
{
    bool found = false;

    lock();
    for (const allocation *a = allocations; a && !found; a = a->next)
        found = start >= (uintptr_t)a->start && start + bytes <= (uintptr_t)a->start + a->bytes;
    unlock();
    return found;
}

static uf_status probe(int device, uf_error *err)
{
    return device == 0 ? UF_OK
                       : uf_fail(err, UF_ERR_TARGET,
                                 "there is no cudasim device %d: it has only device 0", device);
}

static uf_status enter(int device, int *previous, uf_error *err)
{
    *previous = 0;
    return probe(device, err);
}

static uf_status leave(int device, int previous, uf_error *err)
{
    (void)device;
    return probe(previous, err);
}

static uf_status allocate(void **memory, size_t bytes, void *stream, uf_error *err)
{
    allocation *fresh = malloc(sizeof *fresh);

    (void)stream;
    if (!fresh || posix_memalign(memory, ALIGNMENT, bytes) != 0) {
        free(fresh);
        return uf_fail(err, UF_ERR_MEMORY, "no device memory for %zu bytes", bytes);
    }
    memset(*memory, GARBAGE, bytes);
    lock();
    *fresh = (allocation){allocations, *memory, bytes};
    allocations = fresh;
    unlock();
    return UF_OK;
}

static uf_status release(void *memory, void *stream, uf_error *err)
{
    allocation **link = &allocations, *found;

    (void)stream;
    lock();
    while ((found = *link) && found->start != memory)
        link = &found->next;
    if (found)
        *link = found->next;
    unlock();
    if (!found)
        return uf_fail(err, UF_ERR_DEVICE,
                       "cudasim was asked to release memory that it did not allocate");
    free(found->start);
    free(found);
    return UF_OK;
}

static uf_status transfer(void *to, const void *from, size_t bytes, uf_direction direction,
                          void *stream, uf_error *err)
{
    uintptr_t device = (uintptr_t)(direction == UF_UPLOAD ? to : from);
    uintptr_t host = (uintptr_t)(direction == UF_UPLOAD ? from : to);

    (void)stream;
    if (!on_device(device, bytes) || on_device(host, 1))
        return uf_fail(err, UF_ERR_DEVICE,
                       "a transfer of %zu bytes is not between host and cudasim memory", bytes);
    memcpy(to, from, bytes);
    return UF_OK;
}

static uf_status launch(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err)
{
    if (geometry->blocks == 0 || geometry->blocks > INT32_MAX || geometry->threads > 1024 ||
        geometry->shared_bytes > 48 << 10)
        return uf_fail(err, UF_ERR_DEVICE, "the launch is beyond the limits of a GPU");
    return kernel(geometry, arguments, stream) == 0
               ? UF_OK
               : uf_fail(err, UF_ERR_MEMORY, "no host memory for the threads of cudasim");
}

static int by_key(const void *a, const void *b, void *keys)
{
    int64_t i = *(const int64_t *)a, j = *(const int64_t *)b, *key = keys;
    return key[i] != key[j] ? (key[i] > key[j]) - (key[i] < key[j]) : (i > j) - (i < j);
}

static uf_status sort(int64_t *sorted, int64_t *order, const int64_t *keys, int64_t count, int bits,
                      void *stream, uf_error *err)
{
    (void)stream;
    for (int64_t i = 0; i < count; i++) {
        if (keys[i] >> bits != 0)
            return uf_fail(err, UF_ERR_DEVICE, "a key has more than %d bits", bits);
        order[i] = i;
    }
    qsort_r(order, (size_t)count, sizeof *order, by_key, (void *)keys);
    for (int64_t i = 0; i < count; i++)
        sorted[i] = keys[order[i]];
    return UF_OK;
}

static uf_status wait_for_device(uf_error *err)
{
    (void)err;
    return UF_OK;
}

static uf_status wait_for_stream(void *stream, uf_error *err)
{
    (void)stream;
    return wait_for_device(err);
}

const uf_backend uf_cudasim_backend = {
    .target = UF_CUDASIM,
    .memory = UF_CUDASIM_MEMORY,
    .builtins = uf_builtins_cudasim,
    .probe = probe,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .transfer = transfer,
    .launch = launch,
    .sort = sort,
    .holds = on_device,
    .wait = wait_for_stream,
    .wait_for_device = wait_for_device,
};
