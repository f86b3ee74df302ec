/* Numbers of 4 or 8 bytes go through vector registers. A register is filled with 16 bytes from each
 * of a few columns, so that no shuffle has to cross from one such piece to another.
 *
 *     columns a to d:   a0 a1 | c0 c1        rows:   a0 b0 | c0 d0
 *                       b0 b1 | d0 d1   =>           a1 b1 | c1 d1
 */
#include "host/turn.h"

#include "host/run.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum {
    PIECE = 16, /* bytes that every processor moves at once */
    STRIP = 64, /* rows that are turned together, so that their part of the buffer stays cached */
    AHEAD = 16, /* columns between the one that is fetched and the one that is turned */
};

INLINE void turn_numbers(uf_turning t, int64_t size, bool inward)
{
    for (int64_t i = 0; i < t.height; i++) {
        for (int64_t j = 0; j < t.width; j++) {
            char *real = t.array + j * t.column_stride + i * t.row_stride,
                 *turned = t.buffer + i * t.pitch + j * size;
            memcpy(inward ? turned : real, inward ? real : turned, (size_t)size);
        }
    }
}

/* The processor does that by itself for columns that are close together. */
INLINE void fetch_ahead(uf_turning t, int64_t distance, int64_t size)
{
    for (int64_t j = 0; uf_magnitude(t.column_stride) > 4L * UF_CACHE_LINE && j < t.width; j++) {
        uintptr_t column = (uintptr_t)t.array + (uintptr_t)(j * t.column_stride + distance);
        for (int64_t i = 0; i < t.height; i += UF_CACHE_LINE / size)
            __builtin_prefetch((void *)(column + (uintptr_t)(i * t.row_stride)), 0, 2);
    }
}

#ifdef __clang__
#define PICK(type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(type, a, b, ...) __builtin_shuffle(a, b, (type){__VA_ARGS__})
#endif

#define NAME(name) name##_base
#define TARGET
#define PIECES 1
#include "host/turn_squares.h"

#ifdef __x86_64__
#define NAME(name) name##_avx2
#define TARGET __attribute__((target("avx2")))
#define PIECES 2
#include "host/turn_squares.h"
#endif

void uf_turn(uf_turning t, int64_t size, bool inward)
{
#ifdef __x86_64__
    if (uf_host_isa() != UF_ISA_BASE) {
        turn_avx2(t, size, inward);
        return;
    }
#endif
    turn_base(t, size, inward);
}
