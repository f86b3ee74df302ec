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

/* In the order of UF_BUILTIN_COPY and the rest. */
UF_KERNEL_TABLE(uf_builtins) = {
    {.general = copy_launch, .pack = 1},
    {.general = in_range_launch, .pack = 1},
    {.general = add_to_keys_launch, .pack = 1},
    {.general = clear_launch, .pack = 1},
};
