/* The part of turn.c for registers of so many PIECES, with functions that have this NAME and
 * TARGET.
 */

typedef uint32_t NAME(words) __attribute__((vector_size(PIECES * PIECE), aligned(1), may_alias));
#define WORDS NAME(words)

#if PIECES == 1
#define IN_EACH_PIECE(a, b, i, j, k, l) PICK(WORDS, a, b, i, j, k, l)
#define LOAD_PIECES(at, apart) (*(const WORDS *)(at))
#define PIECE_OF(x, which) (x)
#else
#define WIDER(i) ((i) + (i) / 4 * 4)
#define IN_EACH_PIECE(a, b, i, j, k, l)                                                   \
    PICK(WORDS, a, b, WIDER(i), WIDER(j), WIDER(k), WIDER(l), WIDER(i) + 4, WIDER(j) + 4, \
         WIDER(k) + 4, WIDER(l) + 4)
#define LOAD_PIECES(at, apart) (WORDS) _mm256_loadu2_m128i((void *)((at) + (apart)), (void *)(at))
#define PIECE_OF(x, which)                                           \
    (words_base)((which) ? _mm256_extracti128_si256((__m256i)(x), 1) \
                         : _mm256_castsi256_si128((__m256i)(x)))
#endif

/* Transposes the square in each piece of 2 or 4 registers. */
TARGET INLINE void NAME(transpose)(WORDS line[4], int64_t size)
{
    if (size == 4) {
        WORDS low = IN_EACH_PIECE(line[0], line[1], 0, 4, 1, 5);
        WORDS high = IN_EACH_PIECE(line[0], line[1], 2, 6, 3, 7);
        line[1] = IN_EACH_PIECE(line[2], line[3], 0, 4, 1, 5);
        line[3] = IN_EACH_PIECE(line[2], line[3], 2, 6, 3, 7);
        line[0] = low;
        line[2] = high;
    }
#pragma GCC unroll 2
    for (int i = 0; i < PIECE / size; i += 2) {
        WORDS first = IN_EACH_PIECE(line[i], line[i + 1], 0, 1, 4, 5);
        line[i + 1] = IN_EACH_PIECE(line[i], line[i + 1], 2, 3, 6, 7);
        line[i] = first;
    }
}

/* A piece of each of the columns that fill a register. Only so many `rows` of the buffer exist. */
TARGET INLINE void NAME(turn_pieces)(char *array, int64_t stride, char *buffer, int64_t pitch,
                                     int64_t rows, int64_t size, bool inward)
{
    const int64_t side = PIECE / size;
    WORDS line[4] = {0};

#pragma GCC unroll 4
    for (int i = 0; i < side; i++) {
        if (inward)
            line[i] = LOAD_PIECES(array + i * stride, side * stride);
        else if (i < rows)
            line[i] = *(const WORDS *)(buffer + i * pitch);
    }
    NAME(transpose)(line, size);
#pragma GCC unroll 8
    for (int i = 0; i < PIECES * side; i++) {
        if (inward && i < rows)
            *(WORDS *)(buffer + i * pitch) = line[i];
        else if (!inward)
            *(words_base *)(array + i * stride) = PIECE_OF(line[i % side], i / side);
    }
}

/* Columns that are shorter than a piece, and have no gaps between them. A piece then runs on into
 * the next column, which is stored after it. So the last ones are left, and are what it returns. */
TARGET INLINE uf_turning NAME(turn_short)(uf_turning t, int64_t rows, bool inward)
{
    enum { SIZE = 4, COLUMNS = PIECES * PIECE / SIZE };

    for (; t.width > COLUMNS; t.width -= COLUMNS) {
        fetch((uintptr_t)t.array + AHEAD_BYTES, PIECES, UF_CACHE_LINE);
        NAME(turn_pieces)(t.array, rows * SIZE, t.buffer, t.pitch, rows, SIZE, inward);
        t.array += rows * SIZE * COLUMNS;
        t.buffer += (int64_t)SIZE * COLUMNS;
    }
    return t;
}

/* `next` is how far it is to what will be turned soon. */
TARGET INLINE void NAME(turn_strip)(uf_turning t, int64_t next, int64_t size, bool inward)
{
    const int64_t side = PIECE / size, columns = size == 4 || size == 8 ? PIECES * side : 4;
    bool in_vectors = (size == 4 || size == 8) && t.row_stride == size && t.height >= side;

    for (; t.width >= columns; t.width -= columns) {
        uf_turning some = t;
        some.width = columns;
        fetch_ahead(some, next, size);
        for (int64_t i = 0; in_vectors && i < t.height; i += side) {
            int64_t row = uf_min(i, t.height - side);
            NAME(turn_pieces)
            (t.array + row * size, t.column_stride, t.buffer + row * t.pitch, t.pitch, side, size,
             inward);
        }
        if (!in_vectors)
            turn_numbers(some, size, inward);
        t.array += columns * t.column_stride;
        t.buffer += columns * size;
    }
    turn_numbers(t, size, inward);
}

TARGET INLINE void NAME(turn_sized)(uf_turning t, int64_t size, bool inward)
{
    bool is_dense = size == 4 && t.row_stride == size && t.column_stride == t.height * size;

    if (is_dense && t.height == 2)
        t = NAME(turn_short)(t, 2, inward);
    if (is_dense && t.height == 3)
        t = NAME(turn_short)(t, 3, inward);
    for (int64_t done = 0, height = t.height; done < height; done += t.height) {
        t.height = height - done < 2L * STRIP ? height - done : STRIP;
        NAME(turn_strip)(t, distance_to_next(t, done, height), size, inward);
        t.array += t.height * t.row_stride;
        t.buffer += t.height * t.pitch;
    }
}

TARGET INLINE void NAME(turn_directed)(uf_turning t, int64_t size, bool inward)
{
    if (size == 1)
        NAME(turn_sized)(t, 1, inward);
    else if (size == 2)
        NAME(turn_sized)(t, 2, inward);
    else if (size == 4)
        NAME(turn_sized)(t, 4, inward);
    else if (size == 8)
        NAME(turn_sized)(t, 8, inward);
    else
        NAME(turn_sized)(t, 16, inward);
}

TARGET static void NAME(turn)(uf_turning t, int64_t size, bool inward)
{
    if (inward)
        NAME(turn_directed)(t, size, true);
    else
        NAME(turn_directed)(t, size, false);
}

#undef NAME
#undef TARGET
#undef PIECES
#undef WORDS
#undef IN_EACH_PIECE
#undef LOAD_PIECES
#undef PIECE_OF
