/* at on a device. The indices are all checked before anything is written. Then a batch of them at a
 * time becomes keys, which are sorted, so that one thread can make all the updates of an element in
 * their order. A key is the element's offset in the largest unit that serves, so that it has few
 * bits to sort. */
#include "base/interrupt.h"
#include "device/launch.h"
#include "exec/execute.h"
#include "exec/range.h"
#include "exec/update.h"
#include "memory/memory.h"
#include "plan/tuning.h"

typedef struct sorter {
    const uf_updating *updating;
    const uf_place *place;
    int64_t low, unit; /* the offset in the array that key 0 stands for, and each step's bytes */
    bool is_released;  /* the library is from before the kernel `updates` */
    uf_sorting room;   /* for the largest batch */
    uf_error *err;
} sorter;

static uf_status fetch_index(const uf_array *indices, int64_t element, int64_t *index,
                             const uf_place *place, uf_error *err)
{
    uf_array one = {0}, fetched = uf_view(index, UF_INT64, 0, NULL);

    uf_borrow(&one, indices);
    one.data = uf_data(indices);
    one.flags &= ~(uint32_t)UF_WEAK;
    for (int i = indices->ndim - 1; i >= 0; element /= indices->shape[i--])
        one = uf_pick(one, i, element % indices->shape[i]);
    return uf_move(&fetched, &one, place, err);
}

static uf_status find_bad_index(const uf_updating *u, uf_bad_index *bad, uf_error *err)
{
    const uf_place *place = u->folding->place;
    uf_failure failure = {0};

    for (int axis = 0; axis < u->count; axis++) {
        int64_t length = u->array->shape[axis];
        UF_TRY(uf_find_outside(&failure, u->indices[axis], -length, length - 1, NULL, place, err));
        if (failure.code != 0) {
            bad->axis = axis;
            return fetch_index(u->indices[axis], failure.element, &bad->index, place, err);
        }
    }
    return UF_OK;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* The kernel of a released library takes wide keys, which count bytes. */
static void choose_keys(sorter *s)
{
    const uf_array *array = s->updating->array;
    int64_t span = 0;

    s->is_released = !uf_kernels_of(s->updating->folding->loop, s->place)->updates;
    s->unit = s->is_released;
    s->low = 0;
    for (int axis = 0; axis < s->updating->count; axis++) {
        int64_t stride = uf_broadcast_stride(array, array->ndim, axis);
        s->unit = common_divisor(uf_magnitude(stride), s->unit);
        s->low += uf_min(stride, 0) * (array->shape[axis] - 1);
        span += uf_magnitude(stride) * (array->shape[axis] - 1);
    }
    s->unit = uf_max(s->unit, 1);
    s->room.bits = 64 - __builtin_clzll((uint64_t)(span / s->unit) | 1);
    s->room.is_wide = s->is_released || s->room.bits > 32;
}

static uf_status add_to_keys(const sorter *s, int axis, int64_t first, int64_t count)
{
    static const uf_loop in_order = {.flags = UF_LOOP_IN_ORDER};
    const uf_updating *u = s->updating;
    uf_job job = {.loop = &in_order, .operands = 1, .ndim = u->index_ndim, .shape = u->shape};
    uf_keying keying = {.keys = s->room.keys[0],
                        .order = s->room.order[0],
                        .is_wide = s->room.is_wide,
                        .is_first = axis == 0,
                        .origin = -s->low / s->unit,
                        .first = first,
                        .count = count,
                        .first_number = s->is_released ? first : 0};
    uf_plan plan;

    if (axis < u->count) {
        job.arrays[0] = u->indices[axis];
        uf_make_plan(&job, &plan);
        keying.length = u->array->shape[axis];
        keying.scale = uf_broadcast_stride(u->array, u->array->ndim, axis) / s->unit;
        keying.indices = plan.data[0];
        keying.dtype = u->indices[axis]->dtype;
        keying.is_plain = keying.dtype == UF_INT64 && uf_is_aligned(&plan, 0, 0, sizeof(int64_t));
        keying.ndim = plan.ndim;
        for (int i = 0; i < plan.ndim; i++)
            keying.axes[i] = (uf_fold_axis){plan.length[i], {[UF_FOLD_IN] = plan.stride[i][0]}};
    }
    return uf_launch_builtin(UF_BUILTIN_ADD_TO_KEYS, count, &keying, s->place, s->err);
}

static uf_status update_batch(const sorter *s, int64_t first, int64_t count)
{
    uf_sorting sorting = s->room;
    uf_sorted sorted = {.fold = s->updating->folding->fold,
                        .first = first,
                        .unit = s->unit,
                        .count = (uint32_t)count,
                        .is_wide = sorting.is_wide};
    int64_t low, high;

    UF_TRY(uf_check_interrupt(uf_current_interrupt(), s->err));
    for (int axis = 0; axis < uf_max(s->updating->count, 1); axis++)
        UF_TRY(add_to_keys(s, axis, first, count));
    sorting.count = count;
    UF_TRY(s->place->backend->sort(&sorting, s->place->stream, s->err));
    sorted.keys = sorting.keys[0];
    sorted.order = sorting.order[0];
    uf_byte_range(s->updating->array, &low, &high);
    sorted.fold.data[UF_FOLD_OUT] += s->low - low;
    return uf_device_update(s->updating->folding, &sorted, s->err);
}

static uf_status update_in_batches(sorter *s)
{
    int64_t all = s->updating->folding->fold.folded, word = s->room.is_wide ? 8 : 4;
    int64_t most = uf_budget(s->place, UF_SORTED_BYTES, 4) / (4 * word);
    int64_t batch = uf_divide_up(all, uf_divide_up(all, most));
    int64_t part = uf_divide_up(batch * word, 256) * 256;
    uf_status status = UF_OK;
    char *memory;

    s->room.count = batch;
    UF_TRY(s->place->backend->sort(&s->room, s->place->stream, s->err));
    int64_t bytes = 4 * part + (int64_t)s->room.scratch_bytes;
    UF_TRY(uf_take_bytes((void **)&memory, bytes, s->place, s->err));
    for (int64_t k = 0; k < 2; k++) {
        s->room.keys[k] = memory + k * part;
        s->room.order[k] = memory + (2 + k) * part;
    }
    s->room.scratch = memory + 4 * part;
    for (int64_t first = 0; first < all && status == UF_OK; first += batch)
        status = update_batch(s, first, uf_min(all - first, batch));
    return uf_release_bytes(memory, bytes, s->place, status, s->err);
}

uf_status uf_update_on_device(const uf_updating *updating, uf_bad_index *bad, uf_error *err)
{
    sorter s = {.updating = updating, .place = updating->folding->place, .err = err};

    bad->axis = -1;
    UF_TRY(find_bad_index(updating, bad, err));
    if (bad->axis >= 0 || uf_size(updating->array) == 0)
        return UF_OK;
    choose_keys(&s);
    return update_in_batches(&s);
}
