/* Kernels index with 32 bits and a few axes. A plan that needs more is cut into pieces that do
 * not, each of which is launched by itself. */
#include "device/launch.h"

#include "host/convert.h"

#include <limits.h>

enum {
    CUT_MULTIPLE = 256,     /* cutting an axis at a multiple of this keeps both parts aligned */
    TWO_LAUNCHES = 1 << 16, /* from here, packs gain more than a second launch for the rest costs */
};

typedef struct run {
    const uf_job *job;
    const uf_place *place;
    const uf_kernels *kernels;
    uf_plan piece;              /* the plan, narrowed to the piece in hand */
    int64_t origin;             /* the number, in the whole plan, of the piece's first element, */
    int64_t pitch[UF_MAX_DIMS]; /* and what a step along each axis adds to it */
    unsigned long long *slot;   /* device memory for uf_grid.failure */
    uf_failure *failure;
    uf_error *err;
} run;

/* For n below 2^31, n / length == (mulhi(n, magic) + n) >> shift (Granlund and Montgomery, 1994).
 */
static uf_extent make_extent(int64_t length)
{
    uint32_t shift = 0;

    while ((int64_t)1 << shift < length)
        shift++;
    uint64_t excess = ((uint64_t)1 << shift) - (uint64_t)length;
    return (uf_extent){(uint32_t)length, (uint32_t)((excess << 32) / (uint64_t)length + 1), shift};
}

static uf_access choose_access(const run *r, int k, uf_dtype dtype)
{
    const uf_plan *piece = &r->piece;
    int64_t size = uf_dtypes[dtype].size, pack = r->kernels->pack;

    if (r->job->arrays[k]->memory == UF_HOST_MEMORY)
        return UF_ACCESS_VALUE;
    if (r->job->arrays[k]->dtype != dtype || !uf_is_aligned(piece, k, 0, size))
        return UF_ACCESS_CONVERTED;
    if (uf_run_length(piece, k, size) == piece->count &&
        (uintptr_t)piece->data[k] % (uintptr_t)(pack * size) == 0)
        return UF_ACCESS_DENSE;
    if (piece->length[0] % pack == 0 && piece->stride[0][k] == size &&
        uf_is_aligned(piece, k, 1, pack * size))
        return UF_ACCESS_ROWS;
    int64_t repeated = uf_run_length(piece, k, 0);
    return repeated % pack == 0 || repeated == piece->count ? UF_ACCESS_REPEATED
                                                            : UF_ACCESS_STRIDED;
}

/* `axes` are those of the piece that the kernel sees. */
static void describe_operand(const run *r, int k, const int axes[], int ndim,
                             uf_kernel_operand *operand)
{
    const uf_array *array = r->job->arrays[k];
    uf_dtype dtype = k < r->job->operands ? r->job->loop->dtypes[k] : UF_BOOL;

    *operand = (uf_kernel_operand){.dtype = array->dtype, .access = choose_access(r, k, dtype)};
    if (operand->access == UF_ACCESS_VALUE) {
        uf_row from = uf_row_of(array, r->piece.data[k], 0);
        uf_convert(&(uf_row){(char *)operand->value, 0, dtype, false}, &from, 1);
        return;
    }
    operand->data = r->piece.data[k];
    for (int i = 0; i < ndim; i++)
        operand->stride[i] = (int32_t)r->piece.stride[axes[i]][k];
}

static bool suits_packs(const run *r, const uf_launch *launch)
{
    if (!r->kernels->packed || r->job->masked ||
        (r->piece.count < TWO_LAUNCHES && r->piece.count % r->kernels->pack != 0))
        return false;
    for (int k = 0; k < r->job->operands; k++) {
        int access = launch->operands[k].access;
        bool wide = access == UF_ACCESS_DENSE || access == UF_ACCESS_ROWS;
        if (access == UF_ACCESS_CONVERTED || (r->job->roles[k] & UF_WRITES && !wide))
            return false;
    }
    return true;
}

/* Launches `kernel` on elements [first, end), of which each thread takes `pack`. */
static uf_status launch_range(const run *r, uf_launcher *kernel, uf_launch *launch, int64_t first,
                              int64_t end, int64_t pack)
{
    int64_t threads = (end - first) / pack;

    if (threads == 0)
        return UF_OK;
    launch->grid.first = (uint32_t)first;
    launch->grid.end = (uint32_t)end;
    return r->place->backend->launch(kernel, (uint32_t)((threads - 1) / UF_KERNEL_THREADS + 1),
                                     launch, r->job->operands, r->place->stream, r->err);
}

static uf_status launch_piece(const run *r)
{
    const uf_plan *piece = &r->piece;
    int axes[UF_KERNEL_DIMS], ndim = 0;
    uf_launch launch;

    launch.grid = (uf_grid){.failure = r->slot, .ndim = 1};
    for (int axis = 0; axis < piece->ndim; axis++) {
        if (piece->length[axis] > 1) {
            launch.grid.extent[ndim] = make_extent(piece->length[axis]);
            axes[ndim++] = axis;
            launch.grid.ndim = ndim;
        }
    }
    for (int k = 0; k < piece->arrays; k++)
        describe_operand(r, k, axes, ndim,
                         k < r->job->operands ? &launch.operands[k] : &launch.grid.where);

    int64_t packed = suits_packs(r, &launch) ? piece->count - piece->count % r->kernels->pack : 0;
    UF_TRY(launch_range(r, r->kernels->packed, &launch, 0, packed, r->kernels->pack));
    return launch_range(r, r->kernels->general, &launch, packed, piece->count, 1);
}

static uf_status launch_and_watch(const run *r)
{
    static const unsigned long long none = ULLONG_MAX;
    const uf_place *place = r->place;
    unsigned long long seen = none;

    UF_TRY(place->backend->transfer(r->slot, &none, sizeof none, UF_UPLOAD, place->stream, r->err));
    UF_TRY(launch_piece(r));
    UF_TRY(uf_wait(
        place,
        place->backend->transfer(&seen, r->slot, sizeof seen, UF_DOWNLOAD, place->stream, r->err),
        r->err));
    if (seen == none)
        return UF_OK;

    uf_failure failure = {r->origin, (int32_t)(uint32_t)seen};
    int64_t element = (int64_t)(seen >> 32);
    for (int axis = 0; axis < r->piece.ndim; axis++) {
        failure.element += element % r->piece.length[axis] * r->pitch[axis];
        element /= r->piece.length[axis];
    }
    uf_keep_first(r->failure, failure);
    return UF_OK;
}

/* The axis to cut so that the piece comes nearer to one launch, or -1 if it fits one. */
static int axis_to_cut(const uf_plan *piece)
{
    int used = 0, shortest = -1, outermost = -1;

    for (int k = 0; k < piece->arrays; k++) {
        int64_t span = 0, longest = 0;
        int widest = -1;
        for (int axis = 0; axis < piece->ndim; axis++) {
            int64_t reach = uf_magnitude(piece->stride[axis][k]) * (piece->length[axis] - 1);
            span += reach;
            if (reach > longest) {
                longest = reach;
                widest = axis;
            }
        }
        if (span > INT32_MAX)
            return widest;
    }
    for (int axis = 0; axis < piece->ndim; axis++) {
        if (piece->length[axis] == 1)
            continue;
        used++;
        outermost = axis;
        if (shortest < 0 || piece->length[axis] <= piece->length[shortest])
            shortest = axis;
    }
    return piece->count > INT32_MAX ? outermost : used > UF_KERNEL_DIMS ? shortest : -1;
}

/* Moves the piece by `steps` along an axis, and gives it a new length there. */
static void reframe(run *r, int axis, int64_t steps, int64_t length)
{
    uf_plan *piece = &r->piece;

    for (int k = 0; k < piece->arrays; k++)
        piece->data[k] += steps * piece->stride[axis][k];
    r->origin += steps * r->pitch[axis];
    piece->count = piece->count / piece->length[axis] * length;
    piece->length[axis] = length;
}

static uf_status launch_all(run *r)
{
    int axis = axis_to_cut(&r->piece);

    if (axis < 0)
        return r->slot ? launch_and_watch(r) : launch_piece(r);

    int64_t length = r->piece.length[axis], half = length / 2;
    if (half > CUT_MULTIPLE)
        half -= half % CUT_MULTIPLE;
    reframe(r, axis, 0, half);
    UF_TRY(launch_all(r));
    reframe(r, axis, half, length - half);
    UF_TRY(launch_all(r));
    reframe(r, axis, -half, length);
    return UF_OK;
}

uf_status uf_device_run(const uf_job *job, const uf_place *place, uf_failure *failure,
                        uf_error *err)
{
    const uf_backend *backend = place->backend;
    void *slot = NULL;
    run r;

    if (job->loop->flags & UF_LOOP_STATUS)
        UF_TRY(backend->allocate(&slot, sizeof *r.slot, place->stream, err));
    r.job = job;
    r.place = place;
    r.kernels = backend->target == UF_CUDA ? job->loop->cuda : job->loop->cudasim;
    r.origin = 0;
    r.slot = slot;
    r.failure = failure;
    r.err = err;
    uf_make_plan(job, &r.piece);
    for (int axis = 0; axis < r.piece.ndim; axis++)
        r.pitch[axis] = axis == 0 ? 1 : r.pitch[axis - 1] * r.piece.length[axis - 1];

    uf_status status = launch_all(&r);
    uf_status released = slot ? backend->release(slot, place->stream, status ? NULL : err) : UF_OK;
    return status ? status : released;
}
