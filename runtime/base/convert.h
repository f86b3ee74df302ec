/* Copies runs of elements between dtypes, strides, alignments and byte orders. */
#ifndef UF_BASE_CONVERT_H
#define UF_BASE_CONVERT_H

#include "base/array.h"

/* Elements that lie `step` bytes apart. */
typedef struct uf_row {
    char *data;
    int64_t step;
    uf_dtype dtype;
    bool swapped;
} uf_row;

static inline uf_row uf_row_of(const uf_array *array, char *data, int64_t step)
{
    return (uf_row){data, step, array->dtype, array->flags & UF_BYTESWAPPED};
}

void uf_convert(const uf_row *to, const uf_row *from, int64_t count);

/* Gathers the elements of `row` that `mask` selects into `dense`, or else puts them back, and gives
 * their number. Nothing is converted. `dense` has room for all `count`. */
int64_t uf_exchange_selected(char *dense, const uf_row *row, const uf_row *mask, int64_t count,
                             bool gathers);

/* Like uf_convert, with each element first rounded to `through`. */
void uf_convert_through(const uf_row *to, const uf_row *from, uf_dtype through, int64_t count);

#endif
