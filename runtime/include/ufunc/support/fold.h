/* Finding the elements of a fold's task, on the host and on the device. */
#ifndef UFUNC_SUPPORT_FOLD_H
#define UFUNC_SUPPORT_FOLD_H

#include "../abi_fold.h"
#include "base.h"

/* The elements that a CPU loop totals by themselves, on the way to running totals. */
enum { UF_SCAN_STRETCH = 16 };

typedef struct uf_task {
    int64_t position, segment;
    int64_t first, end; /* folded positions */
    char *data[UF_FOLD_ARRAYS];
} uf_task;

/* Where position `i` among `count` axes is, in one of the arrays. */
UF_INLINE int64_t uf_fold_offset(const uf_fold_axis axes[], int count, int array, int64_t i)
{
    int64_t offset = 0;
    int axis = 0;

    UF_KEEP_ROLLED
    for (; axis < count - 1; axis++) {
        int64_t outer = (int64_t)((uint64_t)i / (uint64_t)axes[axis].length);
        offset += (i - outer * axes[axis].length) * axes[axis].stride[array];
        i = outer;
    }
    return offset + i * axes[axis].stride[array];
}

UF_INLINE uf_task uf_task_at(const uf_fold *fold, int64_t position, int64_t segment)
{
    uf_task task = {position, segment, segment * fold->span, fold->folded, {NULL, NULL, NULL}};

    if (fold->starts)
        task.first = fold->starts[segment];
    if (segment + 1 < fold->segments)
        task.end = fold->starts ? fold->starts[segment + 1] : task.first + fold->span;
    if (fold->starts && task.end <= task.first)
        task.end = task.first + 1;
    UF_UNROLL
    for (int array = 0; array < UF_FOLD_ARRAYS; array++)
        if (fold->data[array])
            task.data[array] = fold->data[array] +
                               uf_fold_offset(fold->axes, fold->kept_axes, array, position) +
                               (array == UF_FOLD_OUT ? segment * fold->segment_stride : 0);
    return task;
}

/* Folded position `i` of a task, in one of the arrays. */
UF_INLINE char *uf_task_element(const uf_fold *fold, const uf_task *task, int array, int64_t i)
{
    return task->data[array] +
           uf_fold_offset(fold->axes + fold->kept_axes, fold->folded_axes, array, i);
}

/* The number of the task's partial, or with `back` that of an earlier segment. */
UF_INLINE int64_t uf_partial_number(const uf_fold *fold, const uf_task *task, int64_t back)
{
    return task->position * fold->partial_step[0] + (task->segment - back) * fold->partial_step[1];
}

/* Makes a negative index count from the end. False if it is out of bounds. */
UF_INLINE bool uf_wrap_index(int64_t *index, int64_t length)
{
    if (__builtin_expect((uint64_t)*index < (uint64_t)length, 1))
        return true;
    *index = (int64_t)((uint64_t)*index + (uint64_t)length);
    return (uint64_t)*index < (uint64_t)length;
}

#ifndef __CUDACC__

enum { UF_UPDATE_BATCH = 8 }; /* whose indices fill a cache line */

/* Over a batch of updates, which moves `i` past them. */
#define UF_EACH_UPDATE(i) \
    _Pragma("GCC unroll 8") for (int uf_k = 0; uf_k < UF_UPDATE_BATCH; uf_k++, (i)++)

/* Some way on from item `i`, which may be beyond the array. */
UF_INLINE void uf_fetch_after(const void *items, int64_t i, int64_t step)
{
    enum { AHEAD = 256 };

    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((void *)((uintptr_t)items + (uintptr_t)(i + AHEAD) * (uintptr_t)step));
}

#endif

#endif
