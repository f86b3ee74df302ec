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
    AHEAD = 16, /* columns between the one that is fetched and the one that is turned, */
    AHEAD_BYTES = 4096, /* and bytes, at least */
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

INLINE void fetch(uintptr_t at, int64_t lines, int64_t step)
{
    for (int64_t i = 0; i < lines; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the array */
        __builtin_prefetch((void *)(at + (uintptr_t)(i * step)), 0, 2);
}

/* What is `distance` bytes on from these columns. The processor would not, since it is not read in
 * order, and the work on the buffer comes in between. */
INLINE void fetch_ahead(uf_turning t, int64_t distance, int64_t size)
{
    uintptr_t first = (uintptr_t)t.array + (uintptr_t)distance;
    int64_t per_line = UF_CACHE_LINE / size;

    if (t.column_stride == t.height * size && t.row_stride == size) {
        fetch(first, (t.width * t.height + per_line - 1) / per_line, UF_CACHE_LINE);
        return;
    }
    for (int64_t j = 0; uf_magnitude(t.column_stride) >= UF_CACHE_LINE && j < t.width; j++)
        fetch(first + (uintptr_t)(j * t.column_stride), (t.height + per_line - 1) / per_line,
              per_line * t.row_stride);
}

/* For a strip that starts after `done` of the rows: to the next strip, which may be the first of
 * the next columns. Where one has all the rows, to some columns on. */
static inline int64_t distance_to_next(uf_turning strip, int64_t done, int64_t height)
{
    if (done + strip.height < height)
        return strip.height * strip.row_stride;
    if (done > 0)
        return strip.width * strip.column_stride - done * strip.row_stride;
    return strip.column_stride > 0 ? uf_max(AHEAD * strip.column_stride, AHEAD_BYTES)
                                   : AHEAD * strip.column_stride;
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
