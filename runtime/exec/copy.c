/* Copies between any two arrays, on the host or on a device. */
#include "base/overlap.h"
#include "device/launch.h"
#include "exec/execute.h"
#include "exec/pipeline.h"
#include "exec/trace.h"
#include "host/run.h"
#include "memory/memory.h"
#include "plan/tuning.h"

typedef struct copy_job {
    uint8_t dtypes[2];
    uf_loop loop;
    uf_job job;
} copy_job;

static void make_copy_job(copy_job *c, const uf_array *dst, const uf_array *src,
                          const uf_place *place)
{
    static const uint8_t roles[] = {UF_READS, UF_WRITES};

    *c = (copy_job){{src->dtype, dst->dtype},
                    {.dtypes = c->dtypes},
                    {.loop = &c->loop,
                     .roles = roles,
                     .operands = 2,
                     .arrays = {src, dst},
                     .ndim = dst->ndim,
                     .shape = dst->shape}};
    uf_use_builtin(&c->loop, UF_BUILTIN_COPY, place);
}

bool uf_same_bytes(const uf_array *a, const uf_array *b)
{
    if (a->dtype != b->dtype || (a->flags ^ b->flags) & UF_BYTESWAPPED || uf_size(a) != uf_size(b))
        return false;
    for (int axis = 0; axis < a->ndim; axis++)
        if (uf_broadcast_stride(a, a->ndim, axis) != uf_broadcast_stride(b, a->ndim, axis))
            return false;
    return uf_is_dense(a);
}

uf_status uf_transfer(const uf_array *dst, const uf_array *src, const uf_place *place,
                      uf_error *err)
{
    uf_direction direction = dst->memory == UF_HOST_MEMORY ? UF_DOWNLOAD : UF_UPLOAD;
    int64_t low, high;

    uf_byte_range(dst, &low, &high);
    uf_range_push(direction == UF_UPLOAD ? "upload" : "download");
    uf_status status =
        place->backend->transfer(uf_data(dst) + low, uf_data(src) + low, (size_t)(high - low),
                                 direction, place->stream, err);
    uf_range_pop();
    if (place->traffic && status == UF_OK)
        place->traffic->bytes[direction] += high - low;
    return status;
}

bool uf_is_pinned(const uf_array *array, const uf_place *place)
{
    int64_t low, high;

    uf_byte_range(array, &low, &high);
    return place->backend->is_pinned(uf_data(array) + low, (size_t)(high - low));
}

/* The run of bytes that has all the elements of an array, which is not empty. */
static uf_array bytes_of(const uf_array *array)
{
    int64_t low, high;

    uf_byte_range(array, &low, &high);
    uf_array bytes = uf_view(uf_data(array) + low, UF_UINT8, 1, (int64_t[]){high - low});
    bytes.memory = array->memory;
    bytes.device = array->device;
    return bytes;
}

static uf_status move_across(const uf_job *job, const uf_place *place, uf_error *err)
{
    uf_array src = bytes_of(job->arrays[0]), dst = bytes_of(job->arrays[1]);
    uf_failure none;
    copy_job c;

    UF_TRY(uf_check_may_wait(place, err));
    if (!uf_same_bytes(job->arrays[1], job->arrays[0]))
        return uf_wait(place, uf_execute(job, place, &none, err), err);
    if (uf_size(&dst) < UF_WORTH_STAGING ||
        uf_is_pinned(dst.memory == UF_HOST_MEMORY ? &dst : &src, place))
        return uf_wait(place, uf_transfer(&dst, &src, place, err), err);
    make_copy_job(&c, &dst, &src, place);
    return uf_stage_bytes(&c.job, place, err);
}

uf_status uf_move(const uf_array *dst, const uf_array *src, const uf_place *place, uf_error *err)
{
    uf_failure none = {0};
    copy_job c;

    if (uf_size(dst) == 0)
        return UF_OK;
    make_copy_job(&c, dst, src, place);
    if (dst->memory != src->memory)
        return move_across(&c.job, place, err);
    if (dst->memory != UF_HOST_MEMORY)
        return uf_run_in_place(&c.job, place, &none, err);
    return uf_host_copy(&c.job, err);
}

static int64_t distinct_elements(const uf_array *array)
{
    int64_t count = uf_size(array) > 0;

    for (int axis = 0; axis < array->ndim; axis++)
        count *= array->strides[axis] ? array->shape[axis] : 1;
    return count;
}

bool uf_is_windowed(const uf_array *array)
{
    int64_t low, high;

    if (uf_size(array) == 0 || array->flags & UF_BYTESWAPPED)
        return false;
    uf_byte_range(array, &low, &high);
    return (high - low) / uf_dtypes[array->dtype].size < distinct_elements(array) / 2;
}

int64_t uf_copied_bytes(const uf_array *array)
{
    int64_t size = uf_dtypes[array->dtype].size, low, high;

    if (!uf_is_windowed(array))
        return uf_min(distinct_elements(array), INT64_MAX / size) * size;
    uf_byte_range(array, &low, &high);
    return high - low;
}

/* Sliding windows have more elements than bytes, so their bytes are copied and their strides kept.
 */
static uf_status duplicate_bytes(uf_array *copy, const uf_array *src, const uf_place *home,
                                 const uf_place *place, uf_error *err)
{
    uf_array bytes = bytes_of(src), fresh;

    UF_TRY(uf_duplicate(&fresh, &bytes, home, place, err));
    *copy = *src;
    copy->data = (char *)fresh.data + (uf_data(src) - uf_data(&bytes));
    copy->owner = fresh.owner;
    copy->owned = fresh.owned;
    copy->memory = fresh.memory;
    copy->device = fresh.device;
    return UF_OK;
}

uf_status uf_duplicate(uf_array *copy, const uf_array *src, const uf_place *home,
                       const uf_place *place, uf_error *err)
{
    uf_array distinct = uf_size(src) > 0 ? uf_unrepeated(src) : *src;

    if (uf_is_windowed(src))
        return duplicate_bytes(copy, &distinct, home, place, err);
    UF_TRY(uf_allocate_like(copy, &distinct, src->dtype, home, err));
    uf_status status = uf_move(copy, &distinct, place, err);
    return status ? uf_release(copy, place, status, err) : UF_OK;
}

static uf_status check_copy(const uf_array *dst, const uf_array *src, uf_casting casting,
                            uf_error *err)
{
    UF_TRY(uf_check_any_array(dst, "dst", err));
    UF_TRY(uf_check_any_array(src, "src", err));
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

static uf_status copy_and_wait(const uf_array *dst, const uf_array *src, const uf_place *place,
                               uf_error *err)
{
    uf_array snapshot = {0};

    UF_TRY(uf_check_may_wait(place, err));
    if (uf_may_share(dst, src)) {
        UF_TRY(uf_duplicate(&snapshot, src, place, place, err));
        src = &snapshot;
    }
    return uf_wait(place, uf_release(&snapshot, place, uf_move(dst, src, place, err), err), err);
}

/* Structs go as the widest integers that they are a whole number of. */
static uf_status view_as_words(uf_array words[2], const uf_array *dst, const uf_array *src,
                               uf_error *err)
{
    uf_dtype word = dst->itemsize % 8 == 0   ? UF_UINT64
                    : dst->itemsize % 4 == 0 ? UF_UINT32
                                             : UF_UINT8;

    if (dst->itemsize != src->itemsize)
        return uf_fail(err, UF_ERR_TYPE, "the structs in src have %u bytes, and those in dst %u",
                       src->itemsize, dst->itemsize);
    UF_TRY(uf_view_words(&words[0], dst, word, err));
    return uf_view_words(&words[1], src, word, err);
}

static uf_status copy(const uf_array *dst, const uf_array *src, const uf_options *options,
                      uf_error *err)
{
    uf_place place;
    uf_trace trace;
    copy_job c;

    UF_TRY(uf_check_options(&options, err));
    UF_TRY(check_copy(dst, src, options->casting, err));
    if (dst->dtype == UF_RECORD) {
        uf_array words[2];
        UF_TRY(view_as_words(words, dst, src, err));
        return copy(&words[0], &words[1], options, err);
    }
    UF_TRY(uf_place_call(NULL, (const uf_array *[]){dst, src}, (const char *[]){"dst", "src"}, 2,
                         &(uf_options){.stream = options->stream, .threads = options->threads},
                         &place, err));
    if (uf_size(dst) == 0)
        return UF_OK;
    if (!place.backend)
        place.target = UF_CPU;
    make_copy_job(&c, dst, src, &place);
    UF_TRY(uf_enter(&place, err));
    uf_begin_trace(&trace, "uf_copy", NULL, &place);
    uf_status status = copy_and_wait(dst, src, &place, err);
    return uf_leave(&place, uf_end_trace(&trace, &c.job, &place, status, err), err);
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

    UF_TRY(src->dtype == UF_RECORD
               ? uf_empty_records(&fresh, src->itemsize, src->ndim, src->shape, options, err)
               : uf_empty(&fresh, src->dtype, src->ndim, src->shape, options, err));
    uf_status status = uf_copy(
        &fresh, src, &(uf_options){.stream = options->stream, .threads = options->threads}, err);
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
    return uf_check_any_array(src, "src", err);
}

uf_status uf_to_device(uf_array *result, const uf_array *src, const uf_options *options,
                       uf_error *err)
{
    UF_TRY(uf_blame("uf_to_device", check_new_copy(result, src, &options, err), err));
    uf_options there = *options;
    there.target = uf_leaves_choice(options->target) ? UF_CUDA : options->target;
    return copy_to(result, src, &there, err);
}

uf_status uf_to_host(uf_array *result, const uf_array *src, const uf_options *options,
                     uf_error *err)
{
    UF_TRY(uf_blame("uf_to_host", check_new_copy(result, src, &options, err), err));
    return copy_to(result, src,
                   &(uf_options){.stream = options->stream, .threads = options->threads}, err);
}
