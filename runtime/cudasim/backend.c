/* The cudasim back end: one "device" whose memory is on the host, but is kept apart. Like a GPU, it
 * fails when it is handed memory that is not its own. Work is done as soon as it is queued. */
#include "core/backend.h"
#include "core/dtype.h"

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

static bool stays_on_device(const uf_grid *grid, const uf_kernel_operand *operand)
{
    int64_t low = 0, high = uf_dtypes[operand->dtype].size;

    if (operand->access == UF_ACCESS_ABSENT || operand->access == UF_ACCESS_VALUE)
        return true;
    for (int axis = 0; axis < grid->ndim; axis++) {
        int64_t reach = operand->stride[axis] * ((int64_t)grid->extent[axis].length - 1);
        *(reach < 0 ? &low : &high) += reach;
    }
    return on_device((uintptr_t)operand->data + (uintptr_t)low, (size_t)(high - low));
}

static uf_status launch(uf_launcher *kernel, uint32_t blocks, const uf_launch *arguments,
                        int operands, void *stream, uf_error *err)
{
    bool inside = stays_on_device(&arguments->grid, &arguments->grid.where);

    for (int k = 0; k < operands; k++)
        inside &= stays_on_device(&arguments->grid, &arguments->operands[k]);
    if (!inside)
        return uf_fail(err, UF_ERR_DEVICE, "an operand reaches outside cudasim memory");
    return kernel(blocks, arguments, stream) == 0
               ? UF_OK
               : uf_fail(err, UF_ERR_DEVICE, "the kernel launch failed");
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
    .wait = wait_for_stream,
    .wait_for_device = wait_for_device,
};
