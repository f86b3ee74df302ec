#include "host/turn.h"

#include <string.h>

enum {
    COLUMNS = 4, /* that are turned together */
    STRIP = 64,  /* rows that are, so that their part of the buffer stays in the cache */
    VECTOR = 16, /* bytes that every processor moves at once */
    AHEAD = 16,  /* columns between the one that is fetched and the one that is turned */
};

static inline __attribute__((always_inline)) void
turn_columns(uf_turning t, int64_t first, int64_t count, int64_t size, bool inward)
{
    for (int64_t i = 0; i < t.height; i++) {
        for (int64_t j = first; j < first + count; j++) {
            char *real = t.array + j * t.column_stride + i * t.row_stride,
                 *turned = t.buffer + i * t.pitch + j * size;
            memcpy(inward ? turned : real, inward ? real : turned, (size_t)size);
        }
    }
}

typedef uint32_t four __attribute__((vector_size(16), aligned(1), may_alias));

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (four){__VA_ARGS__})
#endif

/* Turns a square of 4 by 4 elements of 4 bytes, or of 2 by 2 of 8, in vector registers. */
static inline __attribute__((always_inline)) void
turn_square(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t size)
{
    four line[4];

#pragma GCC unroll 4
    for (int i = 0; i < VECTOR / size; i++)
        line[i] = *(const four *)(from + i * from_pitch);
    if (size == 4) {
        four low = PICK(line[0], line[1], 0, 4, 1, 5), high = PICK(line[0], line[1], 2, 6, 3, 7);
        line[1] = PICK(line[2], line[3], 0, 4, 1, 5);
        line[3] = PICK(line[2], line[3], 2, 6, 3, 7);
        line[0] = low;
        line[2] = high;
    }
#pragma GCC unroll 2
    for (int i = 0; i < VECTOR / size; i += 2) {
        *(four *)(to + i * to_pitch) = PICK(line[i], line[i + 1], 0, 1, 4, 5);
        *(four *)(to + (i + 1) * to_pitch) = PICK(line[i], line[i + 1], 2, 3, 6, 7);
    }
}

/* Turns as many whole squares of COLUMNS columns as there are, and gives the rest. */
static inline __attribute__((always_inline)) uf_turning turn_squares(uf_turning t, int64_t first,
                                                                     int64_t size, bool inward)
{
    int64_t side = VECTOR / size;

    for (; (size == 4 || size == 8) && t.row_stride == size && t.height >= side; t.height -= side) {
#pragma GCC unroll 4
        for (int64_t j = 0; j < COLUMNS; j += side) {
            char *real = t.array + (first + j) * t.column_stride,
                 *turned = t.buffer + (first + j) * size;
            if (inward)
                turn_square(turned, t.pitch, real, t.column_stride, size);
            else
                turn_square(real, t.column_stride, turned, t.pitch, size);
        }
        t.array += VECTOR;
        t.buffer += side * t.pitch;
    }
    return t;
}

static inline __attribute__((always_inline)) void turn_strip(uf_turning t, int64_t size,
                                                             bool inward)
{
    /* The processor fetches by itself what is close together. */
    int64_t last_fetched = uf_magnitude(t.column_stride) > 4 * UF_CACHE_LINE ? t.width : 0;
    int64_t j = 0;

    for (; j + COLUMNS <= t.width; j += COLUMNS) {
        for (int64_t next = j + AHEAD; next < uf_min(j + AHEAD + COLUMNS, last_fetched); next++)
            for (int64_t i = 0; i < t.height; i += UF_CACHE_LINE / size)
                __builtin_prefetch(t.array + next * t.column_stride + i * t.row_stride, 0, 2);
        if (inward)
            turn_columns(turn_squares(t, j, size, true), j, COLUMNS, size, true);
        else
            turn_columns(turn_squares(t, j, size, false), j, COLUMNS, size, false);
    }
    turn_columns(t, j, t.width - j, size, inward);
}

static inline __attribute__((always_inline)) void turn_sized(uf_turning t, int64_t size,
                                                             bool inward)
{
    for (int64_t left = t.height; left > 0; left -= STRIP) {
        t.height = uf_min(left, STRIP);
        turn_strip(t, size, inward);
        t.array += t.height * t.row_stride;
        t.buffer += t.height * t.pitch;
    }
}

void uf_turn(uf_turning t, int64_t size, bool inward)
{
    if (size == 1)
        turn_sized(t, 1, inward);
    else if (size == 2)
        turn_sized(t, 2, inward);
    else if (size == 4)
        turn_sized(t, 4, inward);
    else if (size == 8)
        turn_sized(t, 8, inward);
    else
        turn_sized(t, 16, inward);
}
