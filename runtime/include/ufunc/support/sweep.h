/* How the thread blocks of a sweep find their elements, and hand on their totals. See uf_sweep.
 *
 * A *run* is the neighbouring elements that a thread loads at once, and a *stretch* is a warp's
 * runs. A *tile* has a stretch for each lane of a warp, and is the work of one thread block. */
#ifndef UFUNC_SUPPORT_SWEEP_H
#define UFUNC_SUPPORT_SWEEP_H

#include "kernel.h"

#include "../abi_fold.h"

#ifdef __CUDACC__
#define uf_take_ticket(counter) ((uint32_t)atomicAdd((unsigned long long *)(counter), 1))
#define UF_KEEP_WAITING()
#else
#define uf_take_ticket(counter) ((uint32_t)(*(counter))++)
#define UF_KEEP_WAITING() __builtin_trap() /* all the earlier thread blocks have finished */
#endif

/* The tile of this thread block. Where tiles wait for earlier ones, they are dealt out in the order
 * in which blocks start, so that those are sure to be running. */
UF_INLINE uint32_t uf_my_tile(const uf_sweep *sweep)
{
    UF_SHARED uint32_t ticket;

    if (!sweep->board)
        return blockIdx.x;
    if (threadIdx.x == 0)
        ticket = uf_take_ticket(sweep->board);
    uf_barrier(UF_KERNEL_THREADS);
    return ticket;
}

/* How many elements of its row come before element `i`, or 0 if that is not before `end`. */
UF_INLINE uint32_t uf_column(const uf_sweep *sweep, uint32_t i, uint32_t end)
{
    return i < end ? i - uf_quotient(i, sweep->row) * sweep->row.length : 0;
}

/* Loads the run from element `i` on, as far as it is before `end`. */
UF_INLINE void uf_load_run(void *run, size_t size, const uf_sweep *sweep, uint32_t i, uint32_t end)
{
    const char *first = sweep->in + i * size;

    if (sweep->is_aligned && i + UF_SWEEP_RUN(size) <= end) {
        uf_read_chunk(run, first, UF_SWEEP_RUN(size) * size);
        return;
    }
    UF_UNROLL
    for (uint32_t k = 0; k < UF_SWEEP_RUN(size); k++)
        if (i + k < end)
            uf_read_chunk((char *)run + k * size, first + k * size, size);
}

UF_INLINE void uf_store_run(const void *run, size_t size, const uf_sweep *sweep, uint32_t i,
                            uint32_t end)
{
    char *first = sweep->out + i * size;

    if (sweep->is_aligned && i + UF_SWEEP_RUN(size) <= end) {
        uf_write_chunk(first, run, UF_SWEEP_RUN(size) * size);
        return;
    }
    UF_UNROLL
    for (uint32_t k = 0; k < UF_SWEEP_RUN(size); k++)
        if (i + k < end)
            uf_write_chunk(first + k * size, (const char *)run + k * size, size);
}

UF_INLINE volatile uint64_t *uf_notice(size_t size, const uf_sweep *sweep, uint32_t level,
                                       uint32_t group)
{
    return sweep->board + sweep->levels_at[level] + group * UF_NOTICE_WORDS(size);
}

/* Each word has four bytes of the total and says itself that it is there, so no fence is needed. */
UF_INLINE void uf_post_total(const void *total, size_t size, const uf_sweep *sweep, uint32_t level,
                             uint32_t group)
{
    UF_UNROLL
    for (size_t k = 0; k < UF_NOTICE_WORDS(size); k++) {
        uint32_t part = 0;
        memcpy(&part, (const char *)total + 4 * k, size < 4 ? size : 4);
        uf_notice(size, sweep, level, group)[k] = (uint64_t)1 << 32 | part;
    }
}

UF_INLINE void uf_await_total(void *total, size_t size, const uf_sweep *sweep, uint32_t level,
                              uint32_t group)
{
    const volatile uint64_t *notice = uf_notice(size, sweep, level, group);

    for (;;) {
        bool is_there = true;
        UF_UNROLL
        for (size_t k = 0; k < UF_NOTICE_WORDS(size); k++) {
            const uint64_t word = notice[k];
            const uint32_t part = (uint32_t)word;
            memcpy((char *)total + 4 * k, &part, size < 4 ? size : 4);
            is_there &= word >> 32 != 0;
        }
        if (is_there)
            return;
        UF_KEEP_WAITING();
    }
}

/* At a level, the groups before the tile's own that are in the same group of the next level, and
 * have some of a row that starts in the tile `origin`. They are [*first, *first + the result). */
UF_INLINE uint32_t uf_elder_groups(uint32_t tile, uint32_t origin, uint32_t level, uint32_t *first)
{
    const uint32_t own = tile >> UF_SWEEP_BITS * level, eldest = own & ~(uint32_t)(UF_WARP - 1);

    *first = origin >> UF_SWEEP_BITS * level > eldest ? origin >> UF_SWEEP_BITS * level : eldest;
    return own - *first;
}

#endif
