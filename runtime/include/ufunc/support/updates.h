/* How a GPU thread finds its updates of `at`, among those that have been sorted. */
#ifndef UFUNC_SUPPORT_UPDATES_H
#define UFUNC_SUPPORT_UPDATES_H

#include "fold_kernel.h"

/* The values that a thread fetches at once. */
enum { UF_UPDATES_AHEAD = 8 };

/* A group of `lanes` threads has a window of as many updates, at one kept position. It makes the
 * runs of equal keys that start in the window. */
typedef struct uf_window {
    uint32_t lane;
    uint32_t first, reach; /* its updates, to the end of the last run; none if no run starts here */
    uint32_t begin, end;   /* this thread's run, which may be empty */
    const char *values;
    char *element; /* that the run updates */
} uf_window;

UF_INLINE uint64_t uf_sorted_word(const uf_sorted *sorted, const void *words, uint32_t i)
{
    return sorted->is_wide ? ((const uint64_t *)words)[i] : ((const uint32_t *)words)[i];
}

UF_INLINE uint64_t uf_key(const uf_sorted *sorted, uint32_t i)
{
    return uf_sorted_word(sorted, sorted->keys, i);
}

/* Where the run that has update `i` ends. The steps grow until they pass it, and then shrink. */
UF_INLINE uint32_t uf_end_of_run(const uf_sorted *sorted, uint32_t i)
{
    const uint64_t key = uf_key(sorted, i);
    uint32_t step = 1;

    UF_KEEP_ROLLED
    for (; i + step < sorted->count && uf_key(sorted, i + step) == key; step *= 2)
        i += step;
    UF_KEEP_ROLLED
    while (step /= 2)
        if (i + step < sorted->count && uf_key(sorted, i + step) == key)
            i += step;
    return i + 1;
}

/* Neighbouring groups have neighbouring positions. */
UF_INLINE uf_window uf_my_window(const uf_sorted *sorted)
{
    const uf_fold *fold = &sorted->fold;
    const uint32_t lanes = (uint32_t)fold->lanes;
    const uint64_t group =
        ((uint64_t)blockIdx.x * UF_KERNEL_THREADS + threadIdx.x) >> uf_log2(lanes);
    const uint64_t number = fold->kept == 1 ? group : group / (uint64_t)fold->kept;
    const int64_t position = (int64_t)(group - number * (uint64_t)fold->kept);
    uf_window w = {threadIdx.x & (lanes - 1), 0, 0, 0, 0, NULL, NULL};

    if (number * lanes >= sorted->count)
        return w;
    const uint32_t first = (uint32_t)number * lanes, i = first + w.lane;
    const uint32_t last = (first + lanes < sorted->count ? first + lanes : sorted->count) - 1;
    if (first > 0 && uf_key(sorted, first - 1) == uf_key(sorted, last))
        return w;
    w.first = first;
    w.reach = uf_end_of_run(sorted, last);
    if (fold->data[UF_FOLD_IN])
        w.values = fold->data[UF_FOLD_IN] +
                   uf_fold_offset(fold->axes, fold->kept_axes, UF_FOLD_IN, position);
    if (i > last || (i > 0 && uf_key(sorted, i - 1) == uf_key(sorted, i)))
        return w;
    w.begin = i;
    w.end = uf_key(sorted, i) == uf_key(sorted, last) ? w.reach : uf_end_of_run(sorted, i);
    w.element = fold->data[UF_FOLD_OUT] + (int64_t)uf_key(sorted, i) * sorted->unit +
                uf_fold_offset(fold->axes, fold->kept_axes, UF_FOLD_OUT, position);
    return w;
}

/* Of values in any layout and dtype. */
UF_OUTLINE const char *uf_value_at(const uf_sorted *sorted, const char *values, uint32_t i)
{
    const uf_fold *fold = &sorted->fold;
    const int64_t position = sorted->first + (int64_t)uf_sorted_word(sorted, sorted->order, i);

    return values +
           uf_fold_offset(fold->axes + fold->kept_axes, fold->folded_axes, UF_FOLD_IN, position);
}

/* Loads the thread's share of the values from update `from` on, if they are UF_PLAIN. All their
 * positions are in flight together, and then all the values. */
UF_INLINE void uf_fetch_values(void *local, size_t size, const uf_sorted *sorted,
                               const uf_window *w, uint32_t from)
{
    const uf_fold *fold = &sorted->fold;
    const int64_t stride = fold->axes[fold->kept_axes].stride[UF_FOLD_IN];
    const uint32_t lanes = (uint32_t)fold->lanes, i = from + w->lane;
    uint32_t positions[UF_UPDATES_AHEAD];

    if (fold->layout != UF_PLAIN)
        return;
    /* A position fits the low half of a wide word. */
    UF_UNROLL
    for (uint32_t k = 0; k < UF_UPDATES_AHEAD; k++)
        positions[k] = i + k * lanes < w->reach
                           ? ((const uint32_t *)sorted->order)[(i + k * lanes) << sorted->is_wide]
                           : 0;
    UF_UNROLL
    for (uint32_t k = 0; k < UF_UPDATES_AHEAD; k++)
        if (i + k * lanes < w->reach)
            uf_read_chunk((char *)local + k * size,
                          w->values + (sorted->first + positions[k]) * stride, size);
}

/* Puts those in the group's `slots` in their order, or else values that it loads one by one. */
UF_INLINE void uf_share_values(void *slots, const void *local, int dtype, size_t size,
                               const uf_sorted *sorted, const uf_window *w, uint32_t from)
{
    const uint32_t lanes = (uint32_t)sorted->fold.lanes;

    if (lanes > 1)
        uf_barrier(UF_WARP);
    if (sorted->fold.layout == UF_PLAIN) {
        UF_UNROLL
        for (uint32_t k = 0; k < UF_UPDATES_AHEAD; k++)
            uf_write_chunk((char *)slots + (w->lane + k * lanes) * size,
                           (const char *)local + k * size, size);
    } else {
        UF_KEEP_ROLLED
        for (uint32_t j = w->lane; j < UF_UPDATES_AHEAD * lanes && from + j < w->reach; j += lanes)
            uf_fold_read((char *)slots + j * size, dtype, size, &sorted->fold, UF_FOLD_IN,
                         uf_value_at(sorted, w->values, from + j));
    }
    if (lanes > 1)
        uf_barrier(UF_WARP);
}

#endif
