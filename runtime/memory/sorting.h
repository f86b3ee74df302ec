/* The argument of a back end's `sort`. nvcc reads this too. */
#ifndef UF_MEMORY_SORTING_H
#define UF_MEMORY_SORTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A stable sort of `count` keys from 0 to 2^bits - 1, each with a word of `order`. With no
 * `scratch`, the sort only says how many bytes of that it needs. */
typedef struct uf_sorting {
    void *keys[2], *order[2]; /* the words, and room for as many; the sort may exchange the two */
    int64_t count;            /* under 2^31 */
    int bits;
    bool is_wide; /* the words are uint64_t, and else uint32_t */
    void *scratch;
    size_t scratch_bytes;
} uf_sorting;

#endif
