/* How a GPU thread loads and stores a pack: `pack` consecutive elements, from number `first` on,
 * each of `size` bytes. Every thread takes the same branches.
 *
 * A pack stays in whole words until all are loaded. Taking bytes out would wait for one operand's
 * load before the next one's could start. */
#ifndef UFUNC_SUPPORT_PACKS_H
#define UFUNC_SUPPORT_PACKS_H

#include "kernel.h"

/* Steps along the innermost axis, and from the end of one row to the start of the next. */
UF_INLINE void uf_gather_wrapped(char *elements, size_t size, uint32_t pack, const uf_grid *grid,
                                 const uf_kernel_operand *operand, uint32_t first)
{
    const uint32_t width = grid->extent[0].length, step = (uint32_t)operand->stride[0];
    const uint32_t wrap = (uint32_t)operand->stride[1] - (width - 1) * step;
    uint32_t left = (uf_quotient(first, grid->extent[0]) + 1) * width - first;
    const char *element = uf_address(grid, operand, first);

    UF_UNROLL
    for (uint32_t k = 0; k < pack; k++) {
        uf_read_chunk(elements + k * size, element, size);
        element += (int32_t)(left == 1 ? wrap : step);
        left = left == 1 ? width : left - 1;
    }
}

/* A pack whose elements are not side by side. */
UF_INLINE void uf_gather_pack(char *elements, size_t size, uint32_t pack, const uf_grid *grid,
                              const uf_kernel_operand *operand, uint32_t first)
{
    if (operand->access == UF_ACCESS_SPACED) {
        const char *start = uf_address(grid, operand, first);
        UF_UNROLL
        for (uint32_t k = 0; k < pack; k++)
            uf_read_chunk(elements + k * size, start + (int32_t)k * operand->stride[0], size);
    } else if (operand->access == UF_ACCESS_WRAPPED) {
        uf_gather_wrapped(elements, size, pack, grid, operand, first);
    } else if (operand->access == UF_ACCESS_STRIDED) {
        UF_UNROLL
        for (uint32_t k = 0; k < pack; k++)
            uf_read_chunk(elements + k * size, uf_address(grid, operand, first + k), size);
    } else {
        uf_read_chunk(elements, uf_address(grid, operand, first), size);
        UF_UNROLL
        for (uint32_t k = 1; k < pack; k++)
            memcpy(elements + k * size, elements, size);
    }
}

/* For any access but UF_ACCESS_CONVERTED. `cast` is a UF_CASTER for such a pack. */
UF_INLINE uf_chunk16 uf_load_pack(size_t size, uint32_t pack,
                                  uf_chunk16 cast(const char *, int64_t, int), const uf_grid *grid,
                                  const uf_kernel_operand *operand, uint32_t first)
{
    uf_chunk16 words = {{0}};
    char elements[16] = {0};

    if (operand->access == UF_ACCESS_DENSE) {
        uf_read_chunk(&words, operand->data + first * size, pack * size);
    } else if (operand->access == UF_ACCESS_VALUE) {
        words = *(const uf_chunk16 *)operand->value;
    } else if (operand->access == UF_ACCESS_ROWS) {
        uf_read_chunk(&words, uf_address(grid, operand, first), pack * size);
    } else if (operand->access == UF_ACCESS_CAST) {
        words = cast(uf_address(grid, operand, first), operand->stride[0], operand->dtype);
    } else {
        uf_gather_pack(elements, size, pack, grid, operand, first);
        memcpy(&words, elements, sizeof words);
    }
    return words;
}

/* For an output that is UF_ACCESS_DENSE, UF_ACCESS_ROWS or UF_ACCESS_SPACED. */
UF_INLINE void uf_store_pack(const void *local, size_t size, uint32_t pack, const uf_grid *grid,
                             const uf_kernel_operand *operand, uint32_t first)
{
    bool is_dense = operand->access == UF_ACCESS_DENSE;
    char *start = is_dense ? operand->data + first * size : uf_address(grid, operand, first);

    if (operand->access != UF_ACCESS_SPACED) {
        uf_write_chunk(start, local, pack * size);
        return;
    }
    UF_UNROLL
    for (uint32_t k = 0; k < pack; k++)
        uf_write_chunk(start + (int32_t)k * operand->stride[0], (const char *)local + k * size,
                       size);
}

#endif
