#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees an overrun only if each request has a block to itself. */
#if defined __has_feature && !defined __SANITIZE_ADDRESS__
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 0, GRAIN = 1 };
#else
enum { BLOCK_BYTES = 1 << 18, GRAIN = _Alignof(max_align_t) };
#endif

typedef struct Block {
    struct Block *next;
    size_t used, size;
    max_align_t bytes[];
} Block;

static Block *blocks;

static Block *new_block(size_t size)
{
    Block *block = calloc(1, sizeof *block + size);

    if (!block) {
        fputs("ufuncc: error: out of memory\n", stderr);
        exit(1);
    }
    block->size = size;
    return block;
}

void *arena_alloc(size_t size)
{
    size = (size + GRAIN - 1) / GRAIN * GRAIN;
    if (!blocks)
        blocks = new_block(BLOCK_BYTES);

    Block *block = blocks;
    if (size > block->size - block->used) {
        /* A large request gets a block to itself, behind the one that is being filled. */
        bool large = size > BLOCK_BYTES / 8;
        Block **link = large ? &blocks->next : &blocks;
        block = new_block(large ? size : BLOCK_BYTES);
        block->next = *link;
        *link = block;
    }
    block->used += size;
    return (char *)block->bytes + block->used - size;
}

void arena_release(void)
{
    while (blocks) {
        Block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

void *arena_set_aside(void)
{
    Block *all = blocks;

    blocks = NULL;
    return all;
}

void arena_take_back(void *set_aside)
{
    arena_release();
    blocks = set_aside;
}

void *list_grow(void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 2 : 2 * count;
    void *longer = arena_alloc((size_t)*capacity * size);
    return count > 0 ? memcpy(longer, items, (size_t)count * size) : longer;
}
