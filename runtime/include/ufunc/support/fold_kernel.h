/* How a GPU thread finds, loads and stores the elements of a fold. `dtype` and `size` are those of
 * the loop, and of what `local` points to. */
#ifndef UFUNC_SUPPORT_FOLD_KERNEL_H
#define UFUNC_SUPPORT_FOLD_KERNEL_H

#include "fold.h"
#include "kernel.h"

#define UF_RUN_CHUNK(size) (UF_FOLD_RUN * (size) < 16 ? UF_FOLD_RUN * (size) : 16)

/* This thread's task, and its lane in it. A thread with no task gets a position of -1. The threads
 * of a warp are neighbours along whichever axis is nearest in memory. */
UF_INLINE uf_task uf_my_task(const uf_fold *fold, uint32_t *lane)
{
    uint32_t lanes = (uint32_t)fold->lanes, shift = uf_log2(lanes),
             tasks = UF_KERNEL_THREADS >> shift;
    uint64_t number = (uint64_t)blockIdx.x * tasks +
                      (fold->is_inner ? threadIdx.x >> shift : threadIdx.x & (tasks - 1));
    int64_t segment = number < (uint64_t)fold->kept ? 0 : (int64_t)(number / (uint64_t)fold->kept);
    uf_task none = {-1, 0, 0, 0, {NULL, NULL, NULL}};

    *lane = fold->is_inner ? threadIdx.x & (lanes - 1) : threadIdx.x >> uf_log2(tasks);
    return segment < fold->segments
               ? uf_task_at(fold, (int64_t)number - segment * fold->kept, segment)
               : none;
}

/* The thread that is `distance` lanes further on in this thread's task. */
UF_INLINE uint32_t uf_fellow_thread(const uf_fold *fold, uint32_t distance)
{
    return threadIdx.x +
           distance * (fold->is_inner ? 1 : UF_KERNEL_THREADS >> uf_log2((uint32_t)fold->lanes));
}

/* With nothing to start from, the first element is the first total. */
UF_INLINE void uf_fold_seed(void *total, int dtype, const void *element, int element_dtype)
{
    if (dtype == element_dtype)
        memcpy(total, element, uf_item_size(dtype));
    else
        uf_write_number(total, dtype, uf_read_number(element, element_dtype));
}

UF_INLINE void uf_fold_read(void *local, int dtype, size_t size, const uf_fold *fold, int array,
                            const char *memory)
{
    if (fold->converted[array])
        uf_write_number(local, dtype, uf_read_any(memory, fold->dtype[array]));
    else
        uf_read_chunk(local, memory, size);
}

UF_INLINE void uf_fold_write(const void *local, int dtype, size_t size, const uf_fold *fold,
                             char *memory)
{
    if (fold->converted[UF_FOLD_OUT])
        uf_write_any(memory, fold->dtype[UF_FOLD_OUT], uf_read_number(local, dtype));
    else
        uf_write_chunk(memory, local, size);
}

/* Loads folded position `i`, unless it is past the task's end or the mask leaves it out. */
UF_INLINE bool uf_fold_load(void *local, int dtype, size_t size, const uf_fold *fold,
                            const uf_task *task, int64_t i)
{
    if (i >= task->end ||
        (fold->data[UF_FOLD_MASK] && !*uf_task_element(fold, task, UF_FOLD_MASK, i)))
        return false;
    uf_fold_read(local, dtype, size, fold, UF_FOLD_IN, uf_task_element(fold, task, UF_FOLD_IN, i));
    return true;
}

/* A quick uf_task_element, for an input that is UF_PAIRED. */
UF_INLINE char *uf_paired_element(const uf_fold *fold, const uf_task *task, uint32_t i)
{
    const uf_fold_axis *axes = fold->axes + fold->kept_axes;
    uint32_t outer = uf_quotient(i, fold->inner_folded),
             inner = i - outer * fold->inner_folded.length;

    return task->data[UF_FOLD_IN] +
           (inner * axes[0].stride[UF_FOLD_IN] + outer * axes[1].stride[UF_FOLD_IN]);
}

/* A position among at most two kept axes. */
UF_INLINE char *uf_row_in_sheet(const uf_fold *fold, int array, uint32_t sheet, uint32_t row)
{
    return fold->data[array] +
           (sheet * fold->axes[1].stride[array] + row * fold->axes[0].stride[array]);
}

/* The address of the UF_FOLD_RUN positions from `i` on, if they can move as whole chunks. */
UF_INLINE char *uf_dense_run(size_t size, const uf_fold *fold, const uf_task *task, int array,
                             int64_t i)
{
    char *first = task->data[array] + i * fold->axes[fold->kept_axes].stride[array];
    bool is_dense = !fold->converted[array] && fold->folded_axes == 1 &&
                    fold->axes[fold->kept_axes].stride[array] == (int64_t)size;

    return is_dense && i + UF_FOLD_RUN <= task->end && (uintptr_t)first % UF_RUN_CHUNK(size) == 0
               ? first
               : NULL;
}

/* Loads those positions, as far as the task goes. */
UF_INLINE void uf_fold_load_run(void *run, int dtype, size_t size, const uf_fold *fold,
                                const uf_task *task, int64_t i)
{
    const char *dense = uf_dense_run(size, fold, task, UF_FOLD_IN, i);

    if (dense) {
        UF_UNROLL
        for (size_t at = 0; at < UF_FOLD_RUN * size; at += UF_RUN_CHUNK(size))
            uf_read_chunk((char *)run + at, dense + at, UF_RUN_CHUNK(size));
        return;
    }
    UF_UNROLL
    for (int k = 0; k < UF_FOLD_RUN; k++)
        uf_fold_load((char *)run + k * size, dtype, size, fold, task, i + k);
}

UF_INLINE void uf_fold_store_run(const void *run, int dtype, size_t size, const uf_fold *fold,
                                 const uf_task *task, int64_t i)
{
    char *dense = uf_dense_run(size, fold, task, UF_FOLD_OUT, i);

    if (dense) {
        UF_UNROLL
        for (size_t at = 0; at < UF_FOLD_RUN * size; at += UF_RUN_CHUNK(size))
            uf_write_chunk(dense + at, (const char *)run + at, UF_RUN_CHUNK(size));
        return;
    }
    UF_UNROLL
    for (int k = 0; k < UF_FOLD_RUN; k++)
        if (i + k < task->end)
            uf_fold_write((const char *)run + k * size, dtype, size, fold,
                          uf_task_element(fold, task, UF_FOLD_OUT, i + k));
}

/* Loads what a task starts from, if anything. */
UF_INLINE bool uf_fold_begin(void *local, size_t size, const uf_fold *fold, const uf_task *task)
{
    bool carries = fold->goal == UF_RUNNING && task->segment > 0;

    if (carries)
        uf_read_chunk(local, fold->partials + uf_partial_number(fold, task, 1) * (int64_t)size,
                      size);
    else if (fold->has_start)
        uf_read_chunk(local, (const char *)fold->start, size);
    return carries || fold->has_start;
}

/* Stores a task's total, where the goal has one. */
UF_INLINE void uf_fold_finish(const void *local, bool present, int dtype, size_t size,
                              const uf_fold *fold, const uf_task *task)
{
    int64_t number = uf_partial_number(fold, task, 0);

    if (fold->goal == UF_TOTALS)
        uf_fold_write(local, dtype, size, fold, task->data[UF_FOLD_OUT]);
    if (fold->goal == UF_PARTIALS && present)
        uf_write_chunk(fold->partials + number * (int64_t)size, local, size);
    if (fold->goal == UF_PARTIALS && fold->present)
        fold->present[number] = present;
}

#endif
