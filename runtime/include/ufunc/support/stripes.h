/* How a GPU thread finds, loads and stores its part of a stripe: `count` elements of one row that
 * are a warp apart. Neighbouring threads have neighbouring elements, so a warp reads and writes
 * whole cache lines whatever the alignment. `size` and `dtype` are those of the loop. */
#ifndef UFUNC_SUPPORT_STRIPES_H
#define UFUNC_SUPPORT_STRIPES_H

#include "kernel.h"

/* Where a thread's first element is. */
typedef struct uf_stripe {
    uint32_t row, column;
    int32_t left; /* elements from there to the end of the row; none if the thread has no work */
} uf_stripe;

UF_INLINE uf_stripe uf_my_stripe(const uf_stripes *stripes, const uf_grid *grid, uint32_t count)
{
    const uint32_t number = blockIdx.x * (UF_KERNEL_THREADS / UF_WARP) + threadIdx.x / UF_WARP;
    const uint32_t row = uf_quotient(number, stripes->in_row);
    const uint32_t column =
        (number - row * stripes->in_row.length) * count * UF_WARP + threadIdx.x % UF_WARP;
    const uf_stripe stripe = {
        row, column, number < stripes->count ? (int32_t)(grid->extent[0].length - column) : 0};

    return stripe;
}

/* Casts go four elements at a time, so that their loads are in flight together. Each is in the low
 * bytes of a word, and none is complex. */
typedef struct uf_four {
    uint64_t words[4];
} uf_four;

/* An element becomes an int64 or a double in its word, and then what it is to be. That takes fewer
 * registers than four uf_numbers. */
UF_INLINE uint64_t uf_widen_word(uint64_t word, int dtype)
{
    const uf_number number = uf_read_number(&word, dtype);

    memcpy(&word, &number.re, sizeof word);
    return number.is_integer ? (uint64_t)number.integer : word;
}

UF_INLINE uint64_t uf_narrow_word(uint64_t word, int from, int dtype)
{
    uf_number number = {from <= UF_UINT64, from == UF_UINT64, 0, 0, 0};

    if (number.is_integer)
        number.integer = (int64_t)word;
    else
        memcpy(&number.re, &word, sizeof word);
    word = 0;
    uf_write_number(&word, dtype, number);
    return word;
}

#define UF_REAL_DTYPES(X)    \
    UF_INTEGER_DTYPES(X)     \
    X(UF_BOOL, uint8_t)      \
    X(UF_FLOAT16, uint16_t)  \
    X(UF_BFLOAT16, uint16_t) \
    X(UF_FLOAT32, float)     \
    X(UF_FLOAT64, double)
#define UF_FOUR_CASE(dtype, value)  \
    case dtype:                     \
        UF_UNROLL                   \
        for (int k = 0; k < 4; k++) \
            four.words[k] = value;  \
        break;
#define UF_WIDEN_FOUR(dtype, stored) UF_FOUR_CASE(dtype, uf_widen_word(four.words[k], dtype))
#define UF_NARROW_FOUR(dtype, stored) \
    UF_FOUR_CASE(dtype, uf_narrow_word(four.words[k], from, dtype))

UF_INLINE uf_four uf_cast_four(uf_four four, int from, int to)
{
    switch (from) {
        UF_REAL_DTYPES(UF_WIDEN_FOUR)
    }
    switch (to) {
        UF_REAL_DTYPES(UF_NARROW_FOUR)
    }
    return four;
}

/* They are `hop` bytes apart, as far as the row has elements `left`. */
UF_OUTLINE uf_four uf_load_four(const char *first, int32_t hop, int32_t left, int from, int to)
{
    uf_four four = {{0}};

    UF_UNROLL
    for (size_t size = 1; size <= 8; size *= 2) {
        if (size != uf_item_size(from))
            continue;
        UF_UNROLL
        for (int k = 0; k < 4; k++)
            if (k * UF_WARP < left)
                uf_read_chunk(&four.words[k], first + (int64_t)k * hop, size);
    }
    return uf_cast_four(four, from, to);
}

/* `chosen` has a bit for each that is to be stored. */
UF_OUTLINE void uf_store_four(char *first, int32_t hop, uint32_t chosen, uf_four four, int from,
                              int to)
{
    four = uf_cast_four(four, from, to);
    UF_UNROLL
    for (size_t size = 1; size <= 8; size *= 2) {
        if (size != uf_item_size(to))
            continue;
        UF_UNROLL
        for (int k = 0; k < 4; k++)
            if (chosen >> k & 1)
                uf_write_chunk(first + (int64_t)k * hop, &four.words[k], size);
    }
}

/* Each element stays in words of its own until all are loaded. Putting narrow ones side by side
 * would wait for one load before the next could start. */
#define UF_HELD_WORDS(size) (((size) + 3) / 4)

UF_INLINE void uf_hold(uint32_t held[], const char *memory, size_t size)
{
    UF_MUST_ALIGN(memory, size);
    if (size < 4)
        *held = size == 1 ? *(const uint8_t *)memory : *(const uint16_t *)memory;
    else
        uf_read_chunk(held, memory, size);
}

/* It loads even the elements that `where` leaves out, so as not to wait for the mask first. */
UF_INLINE void uf_load_stripe(uint32_t held[], int dtype, size_t size, int32_t count, int32_t left,
                              const uf_kernel_operand *operand, int32_t offset)
{
    const int32_t hop = UF_WARP * operand->stride[0];
    const size_t words = UF_HELD_WORDS(size);

    if (operand->access == UF_ACCESS_VALUE) {
        UF_UNROLL
        for (int32_t k = 0; k < count; k++)
            uf_hold(held + k * words, (const char *)operand->value, size);
    } else if (operand->dtype == dtype || dtype > UF_FLOAT64) {
        UF_UNROLL
        for (int32_t k = 0; k < count; k++)
            if (k * UF_WARP < left)
                uf_hold(held + k * words, operand->data + offset + (int64_t)k * hop, size);
    } else {
        UF_UNROLL
        for (int32_t k = 0; k < count; k += 4) {
            const uf_four four = uf_load_four(operand->data + offset + (int64_t)k * hop, hop,
                                              left - k * UF_WARP, operand->dtype, dtype);
            UF_UNROLL
            for (int32_t j = 0; j < 4; j++)
                memcpy(held + (k + j) * words, &four.words[j], 4 * words);
        }
    }
}

/* A bit for each element that is in the row, and that `where` selects. */
UF_INLINE uint32_t uf_choose_in_stripe(int32_t count, int32_t left, const uf_kernel_operand *where,
                                       int32_t offset)
{
    const int32_t hop = UF_WARP * where->stride[0], there = (left - 1) / UF_WARP + 1;
    uint32_t chosen = 0;

    if (where->access == UF_ACCESS_ABSENT)
        return ((uint32_t)1 << (there < count ? there : count)) - 1;
    UF_UNROLL
    for (int32_t k = 0; k < count; k++) {
        const char selects = k * UF_WARP < left ? where->data[offset + (int64_t)k * hop] : 0;
        chosen |= (uint32_t)(selects != 0) << k;
    }
    return chosen;
}

UF_INLINE void uf_store_stripe(const void *local, int dtype, size_t size, int32_t count,
                               uint32_t chosen, const uf_kernel_operand *operand, int32_t offset)
{
    const int32_t hop = UF_WARP * operand->stride[0];
    const char *elements = (const char *)local;

    if (operand->dtype == dtype || dtype > UF_FLOAT64) {
        UF_UNROLL
        for (int32_t k = 0; k < count; k++)
            if (chosen >> k & 1)
                uf_write_chunk(operand->data + offset + (int64_t)k * hop, elements + k * size,
                               size);
        return;
    }
    UF_UNROLL
    for (int32_t k = 0; k < count; k += 4) {
        uf_four four = {{0}};
        UF_UNROLL
        for (int32_t j = 0; j < 4; j++)
            memcpy(&four.words[j], elements + (k + j) * size, size);
        uf_store_four(operand->data + offset + (int64_t)k * hop, hop, chosen >> k, four, dtype,
                      operand->dtype);
    }
}

#endif
