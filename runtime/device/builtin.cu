/* The runtime's own kernels. nvcc builds this file for cuda, and the C compiler for cudasim. */
#include <ufunc/support/kernel.h>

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
    const char *from = uf_address(&args.grid, &args.from, i);
    char *to = uf_address(&args.grid, &args.to, i);
    if (args.from.dtype != args.to.dtype) {
        uf_write_any(to, args.to.dtype, uf_read_any(from, args.from.dtype));
        return;
    }

    int dtype = args.to.dtype;
    size_t size = dtype <= UF_UINT8                                                ? 1
                  : dtype == UF_COMPLEX128                                         ? 16
                  : dtype == UF_INT64 || dtype == UF_UINT64 || dtype >= UF_FLOAT64 ? 8
                  : dtype == UF_INT32 || dtype == UF_UINT32 || dtype == UF_FLOAT32 ? 4
                                                                                   : 2;
    if (args.from.access == UF_ACCESS_CONVERTED || args.to.access == UF_ACCESS_CONVERTED) {
        memcpy(to, from, size);
        return;
    }
#define COPY_CHUNK(bytes) \
    if (size == (bytes))  \
        *(uf_chunk##bytes *)to = *(const uf_chunk##bytes *)from;
    UF_EACH_CHUNK(COPY_CHUNK)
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

/* In the order of UF_BUILTIN_COPY and UF_BUILTIN_IN_RANGE. */
UF_KERNEL_TABLE(uf_builtins) = {
    {copy_launch, NULL, 1, {NULL}},
    {in_range_launch, NULL, 1, {NULL}},
};
