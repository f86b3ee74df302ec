/* On the host an element's blocks come from the C library. UF_INIT allocates in the same way, and
 * may also give back what the C library allocated for it, as strdup does. */
#ifndef UFUNC_SUPPORT_HOST_HEAP_H
#define UFUNC_SUPPORT_HOST_HEAP_H

#include "heap.h"

#include <stdlib.h>

UF_FUNCTION void *uf_heap_retake(void **heap, void *memory, size_t bytes)
{
    uf_heap_block **link = memory ? uf_heap_link(heap, memory) : (uf_heap_block **)heap;
    uf_heap_block *old = memory ? *link : NULL, *next = old ? old->next : *link;

    if (memory && !old)
        return realloc(memory, bytes);
    uf_heap_block *block = bytes < PTRDIFF_MAX / 2 ? realloc(old, sizeof *block + bytes) : NULL;
    if (!block)
        return NULL;
    *block = (uf_heap_block){next, bytes};
    *link = block;
    return block + 1;
}

UF_FUNCTION void *uf_heap_take(void **heap, size_t bytes)
{
    return uf_heap_retake(heap, NULL, bytes);
}

UF_FUNCTION void uf_heap_give(void **heap, void *memory)
{
    uf_heap_block **link = uf_heap_link(heap, memory), *block = *link;

    if (block)
        *link = block->next;
    free(block ? block : memory);
}

/* Makes *buffer a block that the C library can resize, if it is one of ours. */
UF_FUNCTION char **uf_heap_disown(void **heap, char **buffer)
{
    uf_heap_block **link = uf_heap_link(heap, buffer ? *buffer : NULL), *block = *link;

    if (block) {
        *link = block->next;
        *buffer = memmove(block, block + 1, block->bytes);
    }
    return buffer;
}

UF_FUNCTION void uf_heap_give_all(void **heap)
{
    while (*heap)
        uf_heap_give(heap, (uf_heap_block *)*heap + 1);
}

#endif
