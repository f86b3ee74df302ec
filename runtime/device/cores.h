/* What the files that launch a gufunc's kernels share. */
#ifndef UF_DEVICE_CORES_H
#define UF_DEVICE_CORES_H

#include "device/piece.h"

enum { UF_STATIC_BYTES = 1 << 10 }; /* of shared memory, through which teams talk */

/* A piece whose blocks are ready for its kernel. */
typedef struct uf_core_piece {
    uf_piece piece;
    uf_device_plan chosen;
    const uf_grid *grid;
    int64_t room; /* the memory that the kernel may take */
} uf_core_piece;

/* Where operand k's blocks start. */
static inline uf_kernel_operand uf_start_of(const uf_core_piece *c, int k)
{
    uf_access access = c->chosen.by_value >> k & 1 ? UF_ACCESS_VALUE : UF_ACCESS_STRIDED;

    return uf_piece_operand(&c->piece, k, access, c->chosen.blocks[k].dtype);
}

/* The widest chunk that all of these are multiples of. */
static inline int32_t uf_unit_of(uint64_t bits)
{
    bits |= 16;
    return (int32_t)(bits & -bits);
}

static inline uint64_t uf_start_bits(const uf_kernel_operand *start)
{
    uint64_t bits = (uintptr_t)start->data;

    for (int axis = 0; axis < UF_KERNEL_DIMS; axis++)
        bits |= (uint32_t)start->stride[axis];
    return bits;
}

static inline int64_t uf_round_up(int64_t bytes, int64_t multiple)
{
    return (bytes + multiple - 1) & -multiple;
}

/* staged.c, direct.c and spread.c */
uf_status uf_launch_staged(const uf_core_piece *c);
uf_status uf_launch_direct(const uf_core_piece *c);
uf_status uf_launch_spread(const uf_core_piece *c);

#endif
