#include "mock.h"

#include "memory/backend.h"

#include <errno.h>
#include <stdatomic.h>

extern const uf_backend uf_cudasim_backend;

static const uf_backend *const real = &uf_cudasim_backend;

static _Atomic int64_t countdown, blocks, pinned, moved[2];
static atomic_bool has_failed, lacks_memory, lacks_kernels;
static _Atomic uintptr_t pending[64]; /* streams, plus 1 */

void fail_at(int64_t nth)
{
    countdown = nth;
}

bool stop_failing(void)
{
    countdown = 0;
    lacks_memory = false;
    return atomic_exchange(&has_failed, false);
}

static bool fails(void)
{
    bool is_due = countdown > 0 && --countdown == 0;

    if (is_due)
        has_failed = true;
    return is_due;
}

static bool grants_block(void)
{
    if (fails())
        lacks_memory = true;
    if (lacks_memory)
        return false;
    blocks++;
    return true;
}

/* The linker sends the runtime's calls here. */

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t bytes);
void __real_free(void *memory);

void *__wrap_malloc(size_t bytes)
{
    return grants_block() ? __real_malloc(bytes) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return grants_block() ? __real_calloc(count, size) : NULL;
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    return grants_block() ? __real_posix_memalign(memory, alignment, bytes) : ENOMEM;
}

void __wrap_free(void *memory)
{
    blocks -= memory != NULL;
    __real_free(memory);
}

/* The back end. Its allocations fail with the host's. What cleans up does so, and then fails. */

static uf_status verdict(uf_status status, uf_error *err)
{
    return status == UF_OK && fails() ? uf_fail(err, UF_ERR_DEVICE, "an injected fault") : status;
}

static void swap_pending(uintptr_t from, uintptr_t to)
{
    for (int i = 0; i < LENGTH(pending); i++) {
        uintptr_t expected = from;
        if (atomic_compare_exchange_strong(&pending[i], &expected, to))
            return;
    }
}

static uf_status enter(int device, uf_visit *previous, uf_error *err)
{
    return verdict(real->enter(device, previous, err), err);
}

static uf_status leave(int device, const uf_visit *previous, uf_error *err)
{
    return verdict(real->leave(device, previous, err), err);
}

static uf_status release(int device, void *memory, void *stream, uf_error *err)
{
    return verdict(real->release(device, memory, stream, err), err);
}

static uf_status transfer(void *to, const void *from, size_t bytes, uf_direction direction,
                          void *stream, uf_error *err)
{
    UF_TRY(verdict(UF_OK, err));
    moved[direction] += (int64_t)bytes;
    swap_pending((uintptr_t)stream + 1, 0);
    swap_pending(0, (uintptr_t)stream + 1);
    return real->transfer(to, from, bytes, direction, stream, err);
}

static uf_status launch(uf_launcher *kernel, const uf_geometry *geometry, const void *arguments,
                        void *stream, uf_error *err)
{
    if (lacks_kernels)
        return uf_fail(err, UF_ERR_TARGET, "no code for this device");
    UF_TRY(verdict(UF_OK, err));
    return real->launch(kernel, geometry, arguments, stream, err);
}

static uf_status sort(uf_sorting *sorting, void *stream, uf_error *err)
{
    return verdict(real->sort(sorting, stream, err), err);
}

static uf_status trim(int device, uint64_t most, uf_error *err)
{
    return verdict(real->trim(device, most, err), err);
}

static uf_status allocate_shared(void **memory, size_t bytes, uf_allocator kind, uf_error *err)
{
    pinned += kind == UF_PINNED;
    return real->allocate_shared(memory, bytes, kind, err);
}

static uf_status release_shared(void *memory, uf_allocator kind, uf_error *err)
{
    return verdict(real->release_shared(memory, kind, err), err);
}

static uf_status close_stream(void *stream, uf_error *err)
{
    return verdict(real->close_stream(stream, err), err);
}

static uf_status wait_for_stream(void *stream, uf_error *err)
{
    swap_pending((uintptr_t)stream + 1, 0);
    return verdict(UF_OK, err);
}

static uf_status wait_for_device(int device, uf_error *err)
{
    (void)device;
    return verdict(UF_OK, err);
}

void install_mock(void)
{
    static uf_backend mock;

    mock = *real;
    mock.memory = UF_CUDA_MEMORY;
    mock.enter = enter;
    mock.leave = leave;
    mock.release = release;
    mock.transfer = transfer;
    mock.launch = launch;
    mock.sort = sort;
    mock.trim = trim;
    mock.allocate_shared = allocate_shared;
    mock.release_shared = release_shared;
    mock.close_stream = close_stream;
    mock.wait = wait_for_stream;
    mock.wait_for_device = wait_for_device;
    uf_register_cuda(&mock);
}

const uf_ufunc *mocked(const uf_ufunc *ufunc)
{
    static uf_ufunc copy;

    copy = *ufunc;
    copy.targets |= 1 << UF_CUDA;
    return &copy;
}

Counts counts_now(void)
{
    Counts counts = {blocks, 0, pinned, moved[UF_UPLOAD], moved[UF_DOWNLOAD]};

    for (int i = 0; i < LENGTH(pending); i++)
        counts.unawaited += pending[i] != 0;
    return counts;
}

void lose_kernels(void)
{
    lacks_kernels = true;
}
