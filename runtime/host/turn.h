/* Transposes numbers between an array and a buffer. */
#ifndef UF_HOST_TURN_H
#define UF_HOST_TURN_H

#include "base/array.h"

/* Column j is a run in the array, and number j of each row of the buffer. */
typedef struct uf_turning {
    char *array;
    int64_t column_stride, row_stride; /* in bytes */
    char *buffer;
    int64_t pitch; /* of its rows, in bytes */
    int64_t width, height;
} uf_turning;

/* `size` is that of a number: a power of two up to 16. `inward` is towards the buffer. */
void uf_turn(uf_turning turning, int64_t size, bool inward);

#endif
