/* The launch logic of the cuda and cudasim targets. */
#ifndef UF_DEVICE_LAUNCH_H
#define UF_DEVICE_LAUNCH_H

#include "device/builtin.h"
#include "memory/place.h"
#include "plan/fold.h"

/* Queues a job whose arrays are on the device, but for scalar inputs on the host. Waits for it only
 * if the loop has a status. */
uf_status uf_device_run(const uf_job *job, const uf_place *place, uf_failure *failure,
                        uf_error *err);

uf_status uf_device_copy(const uf_array *to, const uf_array *from, const uf_place *place,
                         uf_error *err);

/* The size of each element's heap. */
int64_t uf_heap_bytes(const uf_place *place);

/* The length of segment that suits a fold that may be reordered. It depends on the layout alone. */
int64_t uf_device_span(const uf_folding *f);

/* One pass over all the tasks of a fold. */
uf_status uf_device_fold(const uf_folding *f, uf_error *err);

/* Makes a batch of the updates of at. It fills in the lanes and the layout of `sorted`. */
uf_status uf_device_update(const uf_folding *f, uf_sorted *sorted, uf_error *err);

/* All of a fold, in one pass, if it is for the running totals of dense rows. */
bool uf_suits_sweep(const uf_folding *f);
uf_status uf_device_sweep(const uf_folding *f, uf_error *err);

/* Refuses arrays that claim to be on the device but are not, where the back end can tell. */
uf_status uf_check_reach(const uf_job *job, const uf_place *place, uf_error *err);

/* For the trace: how this thread's last gufunc ran on a device, if it has not been asked since. */
const char *uf_last_device_way(void);

uf_extent uf_make_extent(int64_t length);

static inline const uf_kernels *uf_kernels_of(const uf_loop *loop, const uf_place *place)
{
    size_t offset = uf_targets[place->backend->target].kernels;
    return *(const uf_kernels *const *)((const char *)loop + offset);
}

/* If the place is a device, gives `loop` one of the runtime's own kernels, like UF_BUILTIN_COPY. */
static inline void uf_use_builtin(uf_loop *loop, int builtin, const uf_place *place)
{
    if (!place->backend)
        return;
    size_t offset = uf_targets[place->backend->target].kernels;
    *(const uf_kernels **)((char *)loop + offset) = &place->backend->builtins[builtin];
}

static inline bool uf_has_quick_cast(uf_dtype from, uf_dtype to)
{
    return UF_TAKES_CASTS(to) && from <= UF_FLOAT64 && uf_dtypes[from].size <= uf_dtypes[to].size;
}

/* Thread blocks of the usual size, for at least so many threads. */
static inline uf_geometry uf_geometry_for(int64_t threads, uint32_t crew)
{
    return (uf_geometry){(uint32_t)uf_divide_up(threads, UF_KERNEL_THREADS), UF_KERNEL_THREADS,
                         crew, 0, 0};
}

/* Queues one of the kernels whose arguments are in builtin.h. */
static inline uf_status uf_launch_builtin(int builtin, int64_t threads, const void *arguments,
                                          const uf_place *place, uf_error *err)
{
    uf_geometry geometry = uf_geometry_for(threads, 1);

    return place->backend->launch(place->backend->builtins[builtin].general, &geometry, arguments,
                                  place->stream, err);
}

#endif
