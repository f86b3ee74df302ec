/* How a crew of GPU threads brings a gufunc's blocks to the function, and takes them back.
 *
 * A thread that read its own small block would share no memory transaction with its neighbours. So
 * the crew copies a whole shift's blocks together, with neighbouring threads on neighbouring bytes,
 * into a workspace: shared memory if they fit. */
#ifndef UFUNC_SUPPORT_CORES_H
#define UFUNC_SUPPORT_CORES_H

#include "kernel.h"
#include "sizes.h"

typedef struct uf_shift {
    const uf_core_grid *cores;
    char *workspace;
    uint32_t crew, rank;   /* how many threads, and which this is */
    uint32_t first, count; /* the elements of the loop shape in hand */
    bool is_staged;        /* every block is in shared memory; a constant in each kernel */
} uf_shift;

UF_INLINE void uf_start_shift(uf_shift *s, uint64_t first)
{
    uint64_t left = first < s->cores->grid.end ? s->cores->grid.end - first : 0;

    s->first = (uint32_t)first;
    s->count = left < s->cores->shift ? (uint32_t)left : s->cores->shift;
}

UF_INLINE uf_shift uf_first_shift(const uf_core_grid *cores, uint32_t crew, bool is_staged)
{
    uint32_t in_block = threadIdx.x / crew, in_grid = blockIdx.x * (blockDim.x / crew) + in_block;
    uf_shift s = {cores, uf_shared, crew, threadIdx.x & (crew - 1), 0, 0, is_staged};

    if (is_staged || !cores->global)
        s.workspace += in_block * (uint32_t)cores->workspace_bytes;
    else
        s.workspace = cores->global + in_grid * cores->workspace_bytes;
    uf_start_shift(&s, (uint64_t)in_grid * cores->shift);
    return s;
}

/* Workspaces in global memory are few, so their crews work several shifts. */
UF_INLINE void uf_next_shift(uf_shift *s)
{
    if (s->is_staged) {
        s->count = 0;
        return;
    }
    uf_barrier(s->crew);
    uf_start_shift(s, s->first + (uint64_t)gridDim.x * (blockDim.x / s->crew) * s->cores->shift);
}

/* The dense block of element `i` of the shift. */
UF_INLINE char *uf_block(const uf_shift *s, const uf_core_operand *operand, uint32_t i)
{
    if (s->is_staged)
        return s->workspace + ((uint32_t)operand->offset + i * (uint32_t)operand->pitch);
    return operand->staging == UF_NOT_STAGED
               ? uf_address(&s->cores->grid, &operand->start, s->first + i)
               : s->workspace + operand->offset + i * operand->pitch;
}

UF_INLINE char *uf_scratch(const uf_shift *s, uint32_t i)
{
    return s->workspace + s->cores->scratch_offset + i * s->cores->scratch_pitch;
}

/* Starts to copy a chunk into the workspace. From sm_80 on, a copy into shared memory passes
 * through no register, and so all of a shift's can be in flight at once. */
UF_INLINE void uf_fetch_chunk(bool is_shared, char *to, const char *from, size_t size)
{
#if __CUDA_ARCH__ >= 800
    if (is_shared && size >= 4) {
        uint32_t address = (uint32_t)__cvta_generic_to_shared(to);
        if (size == 16)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from));
        else if (size == 8)
            asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(address), "l"(from));
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from));
        return;
    }
#endif
    (void)is_shared;
    uf_copy_chunk(to, from, size);
}

/* Waits until the whole crew has staged its part. */
UF_INLINE void uf_await_blocks(const uf_shift *s)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    uf_barrier(s->crew);
}

UF_INLINE void uf_exchange_chunk(const uf_shift *s, bool inward, char *staged, char *real,
                                 size_t size)
{
    if (inward)
        uf_fetch_chunk(s->is_staged || !s->cores->global, staged, real, size);
    else
        uf_copy_chunk(real, staged, size);
}

/* A half type reaches the function as a float, but is rounded to its own dtype on the way. */
UF_INLINE void uf_convert_element(char *to, int to_dtype, const char *from, int from_dtype,
                                  int through)
{
    char rounded[2];

    if (through != to_dtype && through != from_dtype) {
        uf_write_any(rounded, through, uf_read_any(from, from_dtype));
        uf_write_any(to, to_dtype, uf_read_any(rounded, through));
    } else {
        uf_write_any(to, to_dtype, uf_read_any(from, from_dtype));
    }
}

/* Element `e`, in C order, of block `i`. */
UF_INLINE void uf_exchange_element(const uf_shift *s, const uf_core_operand *operand, bool inward,
                                   uint32_t i, uint64_t e)
{
    char *staged = s->workspace + operand->offset + i * operand->pitch + (int64_t)e * operand->unit;
    char *real = uf_address(&s->cores->grid, &operand->start, s->first + i);
    int axis = 0;

    UF_KEEP_ROLLED
    for (; axis < operand->ndim - 1; axis++) {
        uint64_t outer = e / (uint64_t)operand->length[axis];
        real += ((int64_t)e - (int64_t)outer * operand->length[axis]) * operand->stride[axis];
        e = outer;
    }
    real += (int64_t)e * operand->stride[axis];
    if (operand->start.access != UF_ACCESS_CONVERTED)
        uf_exchange_chunk(s, inward, staged, real, (size_t)operand->unit);
    else if (inward)
        uf_convert_element(staged, operand->dtype, real, operand->start.dtype, operand->through);
    else
        uf_convert_element(real, operand->start.dtype, staged, operand->dtype, operand->through);
}

/* Any staging. One copy of this serves all the kernels of a file. */
UF_OUTLINE void uf_exchange_any(uf_shift shift, const uf_core_operand *operand, bool inward)
{
    const uf_shift *s = &shift;
    const uf_grid *grid = &s->cores->grid;
    uint32_t blocks = operand->pitch == 0 ? 1 : s->count, unit = (uint32_t)operand->unit;
    char *staged = s->workspace + operand->offset;

    if (operand->start.access == UF_ACCESS_VALUE) {
        if (s->rank == 0)
            memcpy(staged, operand->start.value, unit);
    } else if (operand->staging == UF_STAGED_RUN) {
        char *real = uf_address(grid, &operand->start, s->first);
        int64_t bytes = blocks * operand->bytes, whole = bytes & -(int64_t)unit;
        for (int64_t at = s->rank * unit; at < whole; at += s->crew * unit)
            uf_exchange_chunk(s, inward, staged + at, real + at, unit);
        if (whole + s->rank < bytes)
            uf_exchange_chunk(s, inward, staged + whole + s->rank, real + whole + s->rank, 1);
    } else if (operand->staging == UF_STAGED_BLOCKS) {
        for (uint32_t u = s->rank; u < blocks * operand->units.length; u += s->crew) {
            uint32_t i = uf_quotient(u, operand->units),
                     at = (u - i * operand->units.length) * unit;
            uf_exchange_chunk(s, inward, staged + i * (uint32_t)operand->pitch + at,
                              uf_address(grid, &operand->start, s->first + i) + at, unit);
        }
    } else {
        uint64_t elements = (uint64_t)operand->bytes / unit;
        bool across = operand->staging == UF_STAGED_ACROSS;
        for (uint64_t u = s->rank; u < blocks * elements; u += s->crew) {
            uint64_t outer = u / (across ? blocks : elements);
            uint64_t inner = u - outer * (across ? blocks : elements);
            uf_exchange_element(s, operand, inward, (uint32_t)(across ? inner : outer),
                                across ? outer : inner);
        }
    }
}

/* Copies the shift's blocks of an operand into the workspace, or out of it. */
UF_INLINE void uf_exchange(const uf_shift *s, const uf_core_operand *operand, bool inward)
{
    uint32_t bytes = (operand->pitch == 0 ? 1 : s->count) * (uint32_t)operand->bytes;

    if (s->is_staged && operand->staging == UF_STAGED_RUN && operand->unit == 16 &&
        bytes % 16 == 0) {
        char *staged = uf_block(s, operand, 0);
        char *real = uf_address(&s->cores->grid, &operand->start, s->first);
        for (uint32_t at = s->rank * 16; at < bytes; at += s->crew * 16)
            uf_exchange_chunk(s, inward, staged + at, real + at, 16);
    } else if (operand->staging != UF_NOT_STAGED) {
        uf_exchange_any(*s, operand, inward);
    }
}

#define uf_stage_in(shift, operand) uf_exchange(shift, operand, true)
#define uf_stage_out(shift, operand) uf_exchange(shift, operand, false)

/* Zeroes the shift's blocks of an output. */
UF_INLINE void uf_clear(const uf_shift *s, const uf_core_operand *operand)
{
    const uf_chunk16 zeros = {{0}};
    bool in_place = !s->is_staged && operand->staging == UF_NOT_STAGED;
    int64_t unit = in_place ? operand->unit : 16;

    for (uint32_t i = 0; i < (in_place ? s->count : 1); i++) {
        char *block = uf_block(s, operand, i);
        int64_t bytes = in_place ? operand->bytes : s->count * operand->pitch;
        for (int64_t at = s->rank * unit; at < bytes; at += s->crew * unit)
            uf_copy_chunk(block + at, (const char *)&zeros, (size_t)unit);
    }
}

/* Teams. Every thread of a team runs the function, with its own copy of each variable. They share
 * out the marked loops, and leave any other statement that writes to memory to thread 0. */

UF_INLINE uint32_t uf_team_rank(uint32_t team)
{
    return threadIdx.x & (team - 1);
}

/* Hands `size` bytes at `local` from the first thread of warp `from` to all of this warp. */
UF_INLINE void uf_team_relay(uint32_t team, void *local, size_t size, uint32_t from)
{
    UF_SHARED uf_chunk16 of_warps[1024 / UF_WARP];

    for (size_t at = 0; at < size; at += 16) {
        size_t bytes = size - at < 16 ? size - at : 16;
        if (threadIdx.x % UF_WARP == 0)
            memcpy(&of_warps[threadIdx.x / UF_WARP], (char *)local + at, bytes);
        uf_barrier(team);
        memcpy((char *)local + at, &of_warps[from], bytes);
        uf_barrier(team);
    }
}

/* Gives thread 0 the bytes of thread `distance`, and each other a partner of its own. */
UF_INLINE void uf_team_swap(uint32_t team, void *local, size_t size, uint32_t distance)
{
    if (distance < UF_WARP)
        uf_shuffle(local, size, threadIdx.x ^ distance);
    else
        uf_team_relay(team, local, size, (threadIdx.x ^ distance) / UF_WARP);
}

/* Gives every thread the bytes of thread 0. */
UF_INLINE void uf_team_broadcast(uint32_t team, void *local, size_t size)
{
    if (team == UF_WARP)
        uf_shuffle(local, size, 0);
    else
        uf_team_relay(team, local, size, 0);
}

#endif
