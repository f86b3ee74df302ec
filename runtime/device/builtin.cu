/* The runtime's own kernels. nvcc builds this file for cuda, and the C compiler for cudasim. */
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

typedef struct add_offset_arguments {
    uf_grid grid;
    uf_kernel_operand offset, index, length, stride;
} add_offset_arguments;

UF_KERNEL add_offset(UF_ARGUMENTS add_offset_arguments args)
{
    uint32_t i = args.grid.first + uf_thread();
    if (i >= args.grid.end)
        return;
    int64_t index;
    uf_load(&index, UF_INT64, sizeof index, &args.grid, &args.index, i);
    uf_report(&args.grid, i,
              !uf_add_offset((int64_t *)uf_address(&args.grid, &args.offset, i), index,
                             (int64_t)args.length.value[0], (int64_t)args.stride.value[0]));
}
UF_LAUNCHER(add_offset, add_offset_arguments, 0)

/* In the order of UF_BUILTIN_COPY and the rest. */
UF_KERNEL_TABLE(uf_builtins) = {
    {.general = copy_launch, .pack = 1},
    {.general = in_range_launch, .pack = 1},
    {.general = add_offset_launch, .pack = 1},
};
