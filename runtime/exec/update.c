/* The indices are taken a batch at a time, in their order. Where each picks only a few elements,
 * the loop's own `updates` makes them. Otherwise they become the offsets of a fold.
 *
 * A bad index must leave the array as it was. A small array is saved, so that the indices are read
 * only once. For any other they are all checked first. */
#include "exec/update.h"

#include "base/convert.h"
#include "base/overlap.h"
#include "exec/execute.h"
#include "host/run.h"
#include "host/share.h"
#include "memory/memory.h"
#include "plan/cursor.h"
#include "plan/tuning.h"

enum { BATCH = 512 };

/* The arrays of the plan are the indices, and then the values. Its elements are those of the
 * indices, in C order. */
typedef struct updater {
    const uf_updating *updating;
    uf_plan plan;
    uf_folding *folding;
    int64_t low, high; /* the array's byte range */
    bool is_narrow;    /* the loop's `updates` is used, */
    int64_t width;     /* on whole rows, or on one column at a time */
    bool has_met_bad_index;
} updater;

static void plan_indices(updater *u)
{
    static const uf_loop in_order = {.flags = UF_LOOP_IN_ORDER};
    const uf_updating *r = u->updating;
    bool has_values = r->values && uf_size(r->values) > 0;
    uf_array values;
    uf_job job = {
        .loop = &in_order, .operands = r->count + 1, .ndim = r->index_ndim, .shape = r->shape};

    uf_borrow(&values, has_values ? r->values : r->array);
    values.ndim = r->index_ndim;
    for (int axis = 0; axis < r->index_ndim; axis++) {
        values.shape[axis] = r->shape[axis];
        values.strides[axis] = has_values ? uf_broadcast_stride(r->values, r->ndim, axis) : 0;
    }
    for (int k = 0; k <= r->count; k++)
        job.arrays[k] = k < r->count ? r->indices[k] : &values;
    uf_make_plan(&job, &u->plan);
}

/* Converts `count` elements of the plan's array k, which has been moved to `from`, into a dense
 * buffer. Short rows go a column at a time. */
static void gather(const uf_plan *plan, int k, uf_row from, int64_t first, int64_t count, uf_row to)
{
    char *const origin = from.data;
    uf_cursor cursor;

    uf_seek(&cursor, plan, first);
    while (count > 0) {
        int64_t length = uf_min(count, uf_left_in_row(&cursor, plan)), rows = 1, offset = 0;
        if (plan->ndim > 1 && length == plan->length[0])
            rows = uf_min(count / length, plan->length[1] - cursor.index[1]);
        for (int axis = 0; axis < plan->ndim; axis++)
            offset += cursor.index[axis] * plan->stride[axis][k];

        bool by_columns = rows > length;
        rows = by_columns ? rows : 1;
        from.step = plan->stride[by_columns][k];
        for (int64_t i = 0; i < (by_columns ? length : 1); i++) {
            uf_row line = {to.data + i * to.step, by_columns ? length * to.step : to.step, to.dtype,
                           false};
            from.data = origin + offset + i * plan->stride[0][k];
            uf_convert(&line, &from, by_columns ? rows : length);
        }
        to.data += rows * length * to.step;
        count -= rows * length;
        uf_advance(&cursor, plan, rows * length);
    }
}

static bool indices_lie_ready(const updater *u, int axis)
{
    const uf_array *indices = u->updating->indices[axis];

    return u->plan.ndim == 1 && u->plan.stride[0][axis] == sizeof(int64_t) &&
           (indices->dtype == UF_INT64 || indices->dtype == UF_UINT64) &&
           !(indices->flags & UF_BYTESWAPPED) && uf_is_aligned(&u->plan, axis, 0, sizeof(int64_t));
}

static const int64_t *fetch_indices(const updater *u, int axis, int64_t first, int64_t count,
                                    int64_t buffer[])
{
    if (indices_lie_ready(u, axis))
        return (const int64_t *)u->plan.data[axis] + first;
    gather(&u->plan, axis, uf_row_of(u->updating->indices[axis], u->plan.data[axis], 0), first,
           count, (uf_row){(char *)buffer, sizeof buffer[0], UF_INT64, false});
    return buffer;
}

/* Its top bit is set unless -length <= index < length. With no comparison, it vectorises. */
static uint64_t excess(int64_t index, int64_t length)
{
    return ((uint64_t)index + (uint64_t)length) | ((uint64_t)length - 1 - (uint64_t)index);
}

static bool are_in_bounds(const int64_t indices[], int64_t count, int64_t length)
{
    uint64_t any = 0;

    for (int64_t i = 0; i < count; i++)
        any |= excess(indices[i], length);
    return !(any >> 63);
}

static uf_status find_bad_index(const updater *u, uf_bad_index *bad, uf_error *err)
{
    enum { BETWEEN_LOOKS = BATCH << 10 }; /* at the interrupt */
    int64_t buffer[BATCH];

    for (int axis = 0; axis < u->updating->count; axis++) {
        int64_t length = u->updating->array->shape[axis];
        for (int64_t first = 0; first < u->plan.count; first += BATCH) {
            int64_t count = uf_min(u->plan.count - first, BATCH);
            const int64_t *indices = fetch_indices(u, axis, first, count, buffer);
            if (first > 0 && first % BETWEEN_LOOKS == 0)
                UF_TRY(uf_check_interrupt(uf_current_interrupt(), err));
            if (are_in_bounds(indices, count, length))
                continue;
            while (--count > 0 && are_in_bounds(indices, 1, length))
                indices++;
            *bad = (uf_bad_index){axis, *indices};
            return UF_OK;
        }
    }
    return UF_OK;
}

/* In bytes, from the array's lowest. False if an index is out of bounds. */
static bool find_offsets(const updater *u, int64_t first, int64_t count, int64_t offsets[])
{
    const uf_array *array = u->updating->array;
    int64_t buffer[BATCH];

    for (int64_t i = 0; i < count; i++)
        offsets[i] = -u->low;
    for (int axis = 0; axis < u->updating->count; axis++) {
        const int64_t *indices = fetch_indices(u, axis, first, count, buffer);
        const int64_t length = array->shape[axis], stride = array->strides[axis];
        for (int64_t i = 0; i < count; i++) {
            int64_t index = indices[i];
            if (!uf_wrap_index(&index, length))
                return false;
            offsets[i] += index * stride;
        }
    }
    return true;
}

static bool values_lie_ready(const updater *u)
{
    return !u->updating->values || (u->plan.ndim == 1 && !u->folding->fold.converted[UF_FOLD_IN]);
}

/* From one position on in what the indices pick. `updates` has all but its values. */
static bool update_columns(const updater *u, int64_t position, int64_t first, uf_updates updates)
{
    _Alignas(UF_CACHE_LINE) char buffer[BATCH * 16];
    const uf_loop *loop = u->folding->loop;
    uf_task task = uf_task_at(&u->folding->fold, position, 0);
    int k = u->updating->count;

    updates.array += task.data[UF_FOLD_OUT] - u->folding->fold.data[UF_FOLD_OUT];
    if (!values_lie_ready(u)) {
        uf_row dense = {buffer, uf_dtypes[loop->dtypes[1]].size, loop->dtypes[1], false};
        gather(&u->plan, k, uf_row_of(u->updating->values, task.data[UF_FOLD_IN], 0), first,
               updates.count, dense);
        updates.values = buffer;
        updates.step = dense.step;
    } else if (u->updating->values) {
        updates.step = u->plan.stride[0][k];
        updates.values = task.data[UF_FOLD_IN] + first * updates.step;
    }
    return loop->updates(&updates) == updates.count;
}

/* Several indices are made into one, which counts bytes. */
static bool update_narrowly(const updater *u, int64_t first, int64_t count)
{
    const uf_array *array = u->updating->array;
    int64_t buffer[BATCH];
    uf_updates updates = {.array = (char *)array->data + u->low,
                          .length = u->high - u->low,
                          .stride = 1,
                          .indices = buffer,
                          .count = count,
                          .width = u->width};
    bool is_sound = true;

    if (u->updating->count == 1) {
        updates.array = array->data;
        updates.length = array->shape[0];
        updates.stride = array->strides[0];
        updates.indices = fetch_indices(u, 0, first, count, buffer);
    } else {
        is_sound = find_offsets(u, first, count, buffer);
    }
    for (int64_t position = 0; position < u->folding->fold.kept && is_sound; position += u->width)
        is_sound = update_columns(u, position, first, updates);
    return is_sound;
}

static bool update_by_fold(updater *u, int64_t first, int64_t count, uf_pace *pace)
{
    uf_folding *f = u->folding;
    int64_t offsets[BATCH];

    if (!find_offsets(u, first, count, offsets))
        return false;
    f->first_update = first;
    f->fold.offsets = offsets;
    f->fold.folded = f->fold.span = count;
    if (f->loop->flags & UF_LOOP_EXCLUSIVE)
        uf_host_fold_here(f, pace);
    else
        (void)uf_host_fold(f, NULL); /* the caller sees an interrupt too */
    f->fold.offsets = NULL;
    return true;
}

/* A function with effects has them in C order, so it does all of one index before the next. */
static int64_t batch_length(const updater *u)
{
    if (u->folding->fold.kept > u->width)
        return u->folding->loop->flags & UF_LOOP_IN_ORDER ? 1 : BATCH;
    return u->is_narrow && u->updating->count == 1 && indices_lie_ready(u, 0) && values_lie_ready(u)
               ? INT64_MAX
               : BATCH;
}

static uf_failure update_all(void *context, int64_t first, int64_t end, uf_pace *pace)
{
    updater *u = context;
    uf_pace fold_pace = *pace;
    int64_t most = batch_length(u);

    while (first < end && !u->has_met_bad_index &&
           uf_check_finished(pace->interrupt, NULL) == UF_OK) {
        int64_t count = uf_allow(pace, uf_min(end - first, most), 1);
        if (count == 0)
            break;
        u->has_met_bad_index = u->is_narrow ? !update_narrowly(u, first, count)
                                            : !update_by_fold(u, first, count, &fold_pace);
        first += count;
    }
    return (uf_failure){0};
}

static uf_status run_updates(updater *u, uf_error *err)
{
    const uf_loop *loop = u->folding->loop;
    double each = (loop->cost + 2.0 * UF_PICOSECONDS_PER_BYTE * uf_dtypes[loop->dtypes[0]].size) *
                  (double)u->folding->fold.kept;
    uf_work work = {update_all, u, u->plan.count, 1, each, loop->flags, uf_pace_of(loop, each)};

    (void)uf_share(&work, 1);
    return uf_check_finished(work.pace.interrupt, err);
}

static bool is_worth_saving(const updater *u)
{
    int64_t bytes = uf_copied_bytes(u->updating->array);

    return !(u->folding->loop->flags & (UF_LOOP_IN_ORDER | UF_LOOP_EXCLUSIVE)) &&
           u->plan.count > BATCH && bytes <= UF_MOST_SAVED_BYTES &&
           bytes / UF_SAVED_BYTES_PER_INDEX <= u->plan.count;
}

static uf_status update_or_restore(updater *u, uf_error *err)
{
    const uf_array *array = u->updating->array;
    uf_array saved;

    UF_TRY(uf_duplicate(&saved, array, &uf_host, &uf_host, err));
    uf_status status = run_updates(u, err);
    if (status == UF_OK && u->has_met_bad_index)
        status = uf_move(array, &saved, &uf_host, err);
    return uf_release(&saved, &uf_host, status, err);
}

static bool has_short_dense_rows(const updater *u)
{
    const uf_fold *fold = &u->folding->fold;
    const uint8_t *dtypes = u->folding->loop->dtypes;

    return fold->kept < UF_WIDE_UPDATE && fold->kept_axes == 1 && values_lie_ready(u) &&
           fold->axes[0].stride[UF_FOLD_OUT] == uf_dtypes[dtypes[0]].size &&
           (!u->updating->values || fold->axes[0].stride[UF_FOLD_IN] == uf_dtypes[dtypes[1]].size);
}

/* Columns are updated one after another, which only distinct elements allow. */
static void choose_way(updater *u)
{
    const uf_fold *fold = &u->folding->fold;
    bool is_direct = u->folding->loop->updates && !fold->converted[UF_FOLD_OUT];

    u->width = is_direct && has_short_dense_rows(u) ? fold->kept : 1;
    u->is_narrow =
        is_direct && (u->width == fold->kept ||
                      (fold->kept < UF_NARROW_TILE && !uf_may_overlap_itself(u->updating->array)));
}

uf_status uf_update_on_host(const uf_updating *updating, uf_bad_index *bad, uf_error *err)
{
    updater u;

    u.updating = updating;
    u.has_met_bad_index = false;
    plan_indices(&u);
    bad->axis = -1;
    if (uf_size(updating->array) == 0)
        return find_bad_index(&u, bad, err);

    u.folding = updating->folding;
    u.folding->fold.segments = 1;
    uf_byte_range(updating->array, &u.low, &u.high);
    choose_way(&u);
    if (is_worth_saving(&u)) {
        UF_TRY(update_or_restore(&u, err));
    } else {
        UF_TRY(find_bad_index(&u, bad, err));
        if (bad->axis < 0)
            UF_TRY(run_updates(&u, err));
    }
    return u.has_met_bad_index ? find_bad_index(&u, bad, err) : UF_OK;
}
