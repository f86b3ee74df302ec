/* Copies between any two arrays, on the host or on a device. */
#include "core/execute.h"
#include "core/memory.h"
#include "core/overlap.h"
#include "device/launch.h"
#include "host/run.h"

/* Both arrays are in the same memory. */
static uf_status move_within(const uf_array *dst, const uf_array *src, const uf_place *place,
                             uf_error *err)
{
    static const uint8_t roles[] = {UF_READS, UF_WRITES};
    const uint8_t dtypes[] = {src->dtype, dst->dtype};
    uf_loop loop = {.dtypes = dtypes};
    uf_job job = {.loop = &loop,
                  .roles = roles,
                  .operands = 2,
                  .arrays = {src, dst},
                  .ndim = dst->ndim,
                  .shape = dst->shape};
    uf_failure none = {0};

    if (dst->memory == UF_HOST_MEMORY) {
        uf_host_copy(&job);
        return UF_OK;
    }
    loop.cuda = loop.cudasim = &place->backend->builtins[UF_BUILTIN_COPY];
    UF_TRY(uf_check_reach(&job, place, err));
    return uf_device_run(&job, place, &none, err);
}

/* Whether the bytes of one array are those of the other, with no gaps. */
static bool same_bytes(const uf_array *a, const uf_array *b)
{
    if (a->dtype != b->dtype || (a->flags ^ b->flags) & UF_BYTESWAPPED || uf_size(a) != uf_size(b))
        return false;
    for (int axis = 0; axis < a->ndim; axis++)
        if (uf_broadcast_stride(a, a->ndim, axis) != uf_broadcast_stride(b, a->ndim, axis))
            return false;
    return uf_is_dense(a);
}

static uf_status transfer(const uf_array *dst, const uf_array *src, const uf_place *place,
                          uf_error *err)
{
    uf_direction direction = dst->memory == UF_HOST_MEMORY ? UF_DOWNLOAD : UF_UPLOAD;
    int64_t low, high;

    uf_byte_range(dst, &low, &high);
    return uf_wait(place,
                   place->backend->transfer(uf_data(dst) + low, uf_data(src) + low,
                                            (size_t)(high - low), direction, place->stream, err),
                   err);
}

/* Only dense bytes cross between host and device, so each side may need to rearrange them. */
static uf_status move_across(const uf_array *dst, const uf_array *src, const uf_place *place,
                             uf_error *err)
{
    bool upload = src->memory == UF_HOST_MEMORY;
    uf_array distinct = uf_unrepeated(src), packed = {0}, arrived = {0};
    const uf_array *leaving = &distinct;
    uf_status status = UF_OK;

    if (!uf_is_dense(leaving) || leaving->flags & UF_BYTESWAPPED) {
        UF_TRY(uf_allocate_like(&packed, leaving, leaving->dtype, upload ? &uf_host : place, err));
        status = move_within(&packed, leaving, place, err);
        leaving = &packed;
    }
    if (status != UF_OK)
        return uf_release(&packed, place, status, err);
    if (same_bytes(dst, leaving)) {
        status = transfer(dst, leaving, place, err);
    } else {
        status =
            uf_allocate_like(&arrived, leaving, leaving->dtype, upload ? place : &uf_host, err);
        if (status == UF_OK)
            status = transfer(&arrived, leaving, place, err);
        if (status == UF_OK)
            status = uf_wait(place, move_within(dst, &arrived, place, err), err);
    }
    return uf_release(&packed, place, uf_release(&arrived, place, status, err), err);
}

uf_status uf_move(const uf_array *dst, const uf_array *src, const uf_place *place, uf_error *err)
{
    if (uf_size(dst) == 0)
        return UF_OK;
    return dst->memory == src->memory ? move_within(dst, src, place, err)
                                      : move_across(dst, src, place, err);
}

/* Sliding windows have more elements than bytes, so their bytes are copied and their strides kept.
 */
static uf_status duplicate_bytes(uf_array *copy, const uf_array *src, int64_t low, int64_t high,
                                 const uf_place *home, const uf_place *place, uf_error *err)
{
    uf_array bytes = uf_view(uf_data(src) + low, UF_UINT8, 1, (int64_t[]){high - low}), fresh;

    bytes.memory = src->memory;
    bytes.device = src->device;
    UF_TRY(uf_duplicate(&fresh, &bytes, home, place, err));
    *copy = *src;
    copy->data = (char *)fresh.data - low;
    copy->owner = fresh.owner;
    copy->memory = fresh.memory;
    copy->device = fresh.device;
    return UF_OK;
}

uf_status uf_duplicate(uf_array *copy, const uf_array *src, const uf_place *home,
                       const uf_place *place, uf_error *err)
{
    uf_array distinct = uf_unrepeated(src);
    int64_t low = 0, high = 0;

    if (uf_size(src) > 0 && !(src->flags & UF_BYTESWAPPED))
        uf_byte_range(src, &low, &high);
    if (high > low && (high - low) / uf_dtypes[src->dtype].size < uf_size(&distinct) / 2)
        return duplicate_bytes(copy, &distinct, low, high, home, place, err);
    UF_TRY(uf_allocate_like(copy, &distinct, src->dtype, home, err));
    uf_status status = uf_move(copy, &distinct, place, err);
    return status ? uf_release(copy, place, status, err) : UF_OK;
}

static uf_status check_copy(const uf_array *dst, const uf_array *src, uf_casting casting,
                            uf_error *err)
{
    UF_TRY(uf_check_array(dst, "dst", err));
    UF_TRY(uf_check_array(src, "src", err));
    UF_TRY(uf_check_writable(dst, "dst", err));
    if (!uf_broadcasts_to(src, dst->ndim, dst->shape))
        return uf_fail(err, UF_ERR_SHAPE, "src %s does not broadcast to dst %s",
                       uf_tuple(src->ndim, src->shape).text, uf_tuple(dst->ndim, dst->shape).text);
    if (src->flags & UF_WEAK && src->dtype == UF_INT64 && uf_is_integer(dst->dtype)) {
        int64_t least, most;
        uf_common_range(src->dtype, dst->dtype, &least, &most);
        if (src->value.integer < least || src->value.integer > most)
            return uf_fail(err, UF_ERR_OVERFLOW, "src does not fit %s", uf_dtype_name(dst->dtype));
    } else if (!uf_can_cast(src->dtype, dst->dtype, casting)) {
        return uf_fail(err, UF_ERR_TYPE, "casting '%s' does not allow src to go from %s to %s",
                       uf_casting_name(casting), uf_dtype_name(src->dtype),
                       uf_dtype_name(dst->dtype));
    }
    return UF_OK;
}

static uf_status copy(const uf_array *dst, const uf_array *src, const uf_options *options,
                      uf_error *err)
{
    uf_array snapshot = {0};
    uf_status status = UF_OK;
    uf_place place;

    UF_TRY(uf_check_options(&options, err));
    UF_TRY(check_copy(dst, src, options->casting, err));
    UF_TRY(uf_place_call(NULL, (const uf_array *[]){dst, src}, (const char *[]){"dst", "src"}, 2,
                         &(uf_options){.stream = options->stream}, &place, err));
    if (uf_size(dst) == 0)
        return UF_OK;
    UF_TRY(uf_enter(&place, err));
    if (uf_may_share(dst, src)) {
        status = uf_duplicate(&snapshot, src, &place, &place, err);
        src = &snapshot;
    }
    if (status == UF_OK)
        status = uf_move(dst, src, &place, err);
    status = uf_release(&snapshot, &place, status, err);
    return uf_leave(&place, uf_wait(&place, status, err), err);
}

uf_status uf_copy(const uf_array *dst, const uf_array *src, const uf_options *options,
                  uf_error *err)
{
    return uf_blame("uf_copy", copy(dst, src, options, err), err);
}

static uf_status copy_to(uf_array *result, const uf_array *src, const uf_options *options,
                         uf_error *err)
{
    uf_array fresh;

    UF_TRY(uf_empty(&fresh, src->dtype, src->ndim, src->shape, options, err));
    uf_status status = uf_copy(&fresh, src, &(uf_options){.stream = options->stream}, err);
    if (status == UF_OK)
        *result = fresh;
    else
        uf_free(&fresh);
    return status;
}

static uf_status check_new_copy(const uf_array *result, const uf_array *src,
                                const uf_options **options, uf_error *err)
{
    if (!result)
        return uf_fail(err, UF_ERR_ARGUMENT, "the result is NULL");
    UF_TRY(uf_check_options(options, err));
    return uf_check_array(src, "src", err);
}

uf_status uf_to_device(uf_array *result, const uf_array *src, const uf_options *options,
                       uf_error *err)
{
    UF_TRY(uf_blame("uf_to_device", check_new_copy(result, src, &options, err), err));
    uf_options there = *options;
    there.target = options->target ? options->target : UF_CUDA;
    return copy_to(result, src, &there, err);
}

uf_status uf_to_host(uf_array *result, const uf_array *src, const uf_options *options,
                     uf_error *err)
{
    UF_TRY(uf_blame("uf_to_host", check_new_copy(result, src, &options, err), err));
    return copy_to(result, src, &(uf_options){.stream = options->stream}, err);
}
