/* On a device each element has a stretch of memory to itself, so no thread waits for another, and
 * whether it runs out does not depend on them. Its list is in the order of the addresses, and a new
 * block goes in the first gap that has room. */
#ifndef UFUNC_SUPPORT_DEVICE_HEAP_H
#define UFUNC_SUPPORT_DEVICE_HEAP_H

#include "heap.h"
#include "threads.h"

/* The stretch of the element that each thread of the block is on. */
UF_SHARED char *uf_heap_starts[UF_KERNEL_THREADS], *uf_heap_ends[UF_KERNEL_THREADS];

UF_INLINE void uf_open_heap(const uf_grid *grid, uint32_t i)
{
    const uf_heaps *heaps = (const uf_heaps *)grid->failure;

    uf_heap_starts[threadIdx.x] = heaps->memory + i * heaps->bytes;
    uf_heap_ends[threadIdx.x] = uf_heap_starts[threadIdx.x] + heaps->bytes;
}

UF_INLINE char *uf_heap_after(uf_heap_block *block)
{
    return (char *)(block + 1) + (block->bytes + 15) / 16 * 16;
}

/* Whether a block at `at` could hold so many bytes, and end before `next`. */
UF_INLINE bool uf_heap_has_room(const char *at, const uf_heap_block *next, size_t bytes)
{
    size_t gap = (size_t)((next ? (const char *)next : uf_heap_ends[threadIdx.x]) - at);

    return gap >= sizeof *next && gap - sizeof *next >= bytes;
}

UF_FUNCTION void *uf_heap_take(void **heap, size_t bytes)
{
    uf_heap_block **link = (uf_heap_block **)heap;
    char *at = uf_heap_starts[threadIdx.x];

    for (; !uf_heap_has_room(at, *link, bytes); link = &(*link)->next) {
        if (!*link)
            return NULL;
        at = uf_heap_after(*link);
    }
    uf_heap_block *block = (uf_heap_block *)at;
    block->next = *link;
    block->bytes = bytes;
    *link = block;
    return block + 1;
}

UF_FUNCTION void uf_heap_give(void **heap, void *memory)
{
    uf_heap_block **link = uf_heap_link(heap, memory);

    if (*link)
        *link = (*link)->next;
}

UF_FUNCTION void *uf_heap_retake(void **heap, void *memory, size_t bytes)
{
    uf_heap_block *old = *uf_heap_link(heap, memory);

    if (old && uf_heap_has_room((char *)old, old->next, bytes)) {
        old->bytes = bytes;
        return memory;
    }
    void *moved = uf_heap_take(heap, bytes);
    if (moved && old) {
        memcpy(moved, memory, old->bytes);
        uf_heap_give(heap, memory);
    }
    return moved;
}

UF_FUNCTION void uf_heap_give_all(void **heap)
{
    *heap = NULL;
}

#endif
