/* The runtime's own kernels. nvcc builds this file for cuda, and the C compiler for cudasim. */
#include "device/builtin.h"

#include <ufunc/support/fold_kernel.h>

typedef struct copy_arguments {
    uf_grid grid;
    uf_kernel_operand from, to;
} copy_arguments;

/* Elements of one dtype keep their bits, a NaN's included. */
UF_KERNEL copy(UF_ARGUMENTS copy_arguments args)
{
    uint32_t i = args.grid.first + uf_thread();
    if (i >= args.grid.end)
        return;
    char *to = uf_address(&args.grid, &args.to, i);
    if (args.from.access == UF_ACCESS_VALUE) {
        const uint64_t value[2] = {args.from.value[0], args.from.value[1]};
        if (args.from.dtype == args.to.dtype)
            memcpy(to, value, uf_item_size(args.to.dtype));
        else
            uf_write_any(to, args.to.dtype, uf_read_any((const char *)value, args.from.dtype));
        return;
    }

    const char *from = uf_address(&args.grid, &args.from, i);
    if (args.from.dtype != args.to.dtype) {
        uf_write_any(to, args.to.dtype, uf_read_any(from, args.from.dtype));
        return;
    }

    if (args.from.access == UF_ACCESS_CONVERTED || args.to.access == UF_ACCESS_CONVERTED)
        memcpy(to, from, uf_item_size(args.to.dtype));
    else
        uf_copy_chunk(to, from, uf_item_size(args.to.dtype));
}
UF_LAUNCHER(copy, copy_arguments, 0)

typedef struct in_range_arguments {
    uf_grid grid;
    uf_kernel_operand value, least, most;
} in_range_arguments;

UF_KERNEL in_range(UF_ARGUMENTS in_range_arguments args)
{
    uint32_t i = args.grid.first + uf_thread();
    if (i >= args.grid.end || !uf_selected(&args.grid, i))
        return;
    int64_t value;
    uf_load(&value, UF_INT64, sizeof value, &args.grid, &args.value, i);
    uf_report(&args.grid, i,
              value < (int64_t)args.least.value[0] || value > (int64_t)args.most.value[0]);
}
UF_LAUNCHER(in_range, in_range_arguments, 0)

/* The index is in bounds. */
UF_INLINE int64_t part_of_key(const uf_keying *keying, int64_t i)
{
    const char *at = keying->indices + uf_fold_offset(keying->axes, keying->ndim, UF_FOLD_IN, i);
    int64_t index;

    if (keying->is_plain)
        uf_read_chunk(&index, at, sizeof index);
    else
        index = uf_number_integer(uf_read_any(at, keying->dtype));
    return (index < 0 ? index + keying->length : index) * keying->scale;
}

UF_KERNEL add_to_keys(UF_ARGUMENTS uf_keying keying)
{
    uint32_t i = uf_thread();
    if (i >= keying.count)
        return;
    int64_t part = keying.indices ? part_of_key(&keying, keying.first + i) : 0;
    if (keying.is_wide) {
        int64_t *key = (int64_t *)keying.keys + i;
        *key = (keying.is_first ? keying.origin : *key) + part;
        ((int64_t *)keying.order)[i] = keying.first_number + i;
    } else {
        uint32_t *key = (uint32_t *)keying.keys + i;
        *key = (uint32_t)((keying.is_first ? keying.origin : *key) + part);
        ((uint32_t *)keying.order)[i] = i;
    }
}
UF_LAUNCHER(add_to_keys, uf_keying, 0)

UF_KERNEL clear(UF_ARGUMENTS uf_words words)
{
    if (uf_thread() < words.count)
        words.first[uf_thread()] = 0;
}
UF_LAUNCHER(clear, uf_words, 0)

/* The square passes through shared memory, so that both its loads and its stores go along rows. */
UF_INLINE void turn_square(const uf_turning *t, uint64_t square[][UF_TURNED_SIDE + 1], size_t size)
{
    enum { SIDE = UF_TURNED_SIDE, STEP = UF_KERNEL_THREADS / SIDE };
    const uint32_t across = (uint32_t)((t->columns + SIDE - 1) / SIDE);
    const int64_t row = (int64_t)(blockIdx.x / across) * SIDE;
    const int64_t column = (int64_t)(blockIdx.x % across) * SIDE;
    const uint32_t lane = threadIdx.x % SIDE, first = threadIdx.x / SIDE;
    uint64_t numbers[SIDE / STEP] = {0};

    UF_UNROLL
    for (uint32_t k = 0, i = first; k < SIDE / STEP; k++, i += STEP)
        if (row + i < t->rows && column + lane < t->columns)
            uf_read_chunk(&numbers[k], t->from + (row + i) * t->from_pitch + (column + lane) * size,
                          size);
    UF_UNROLL
    for (uint32_t k = 0; k < SIDE / STEP; k++)
        square[first + k * STEP][lane] = numbers[k];
    uf_block_barrier();
    UF_UNROLL
    for (uint32_t k = 0, i = first; k < SIDE / STEP; k++, i += STEP)
        if (column + i < t->columns && row + lane < t->rows)
            uf_write_chunk(t->to + (column + i) * t->to_pitch + (row + lane) * size,
                           &square[lane][i], size);
}

UF_KERNEL turn(UF_ARGUMENTS uf_turning turning)
{
    UF_SHARED uint64_t square[UF_TURNED_SIDE][UF_TURNED_SIDE + 1];

    if (turning.size == 4)
        turn_square(&turning, square, 4);
    else
        turn_square(&turning, square, 8);
}
UF_LAUNCHER(turn, uf_turning, 0)

/* In the order of UF_BUILTIN_COPY and the rest. */
UF_KERNEL_TABLE(uf_builtins) = {
    {.general = copy_launch, .pack = 1},        {.general = in_range_launch, .pack = 1},
    {.general = add_to_keys_launch, .pack = 1}, {.general = clear_launch, .pack = 1},
    {.general = turn_launch, .pack = 1},
};
