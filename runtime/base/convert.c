#include "base/convert.h"

#include <ufunc/support/cast.h>

/* With the dtypes or the size constant, each of these compiles to a tight loop. */

UF_INLINE void copy_sized(uf_row to, uf_row from, int64_t count, int64_t size)
{
    if (to.step == size && from.step == size) {
        memmove(to.data, from.data, (size_t)(count * size));
    } else if (to.step == size && from.step == 0) {
        char item[16];
        memcpy(item, from.data, (size_t)size);
        for (int64_t i = 0; i < count; i++)
            memcpy(to.data + i * size, item, (size_t)size);
    } else if (to.step == size) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < count; i++)
            memcpy(to.data + i * size, from.data + i * from.step, (size_t)size);
    } else {
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; i++)
            memcpy(to.data + i * to.step, from.data + i * from.step, (size_t)size);
    }
}

UF_INLINE void cast_between(uf_row to, uf_dtype to_dtype, uf_row from, uf_dtype from_dtype,
                            int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        uf_write_number(to.data + i * to.step, to_dtype,
                        uf_read_number(from.data + i * from.step, from_dtype));
}

/* The usual promotions get a loop with constant steps, which vectorises. */
UF_INLINE void cast_rows(uf_row to, uf_dtype to_dtype, uf_row from, uf_dtype from_dtype,
                         int64_t count)
{
    const int64_t to_size = (int64_t)uf_item_size(to_dtype),
                  from_size = (int64_t)uf_item_size(from_dtype);
    bool is_usual =
        (to_dtype == UF_INT32 || to_dtype == UF_INT64 || to_dtype == UF_FLOAT32 ||
         to_dtype == UF_FLOAT64) &&
        (from_dtype <= UF_INT64 ||
         (to_dtype >= UF_FLOAT32 && (from_dtype == UF_FLOAT32 || from_dtype == UF_FLOAT64)));

    if (is_usual && to.step == to_size && from.step == from_size) {
        for (int64_t i = 0; i < count; i++)
            uf_write_number(to.data + i * to_size, to_dtype,
                            uf_read_number(from.data + i * from_size, from_dtype));
    } else {
        cast_between(to, to_dtype, from, from_dtype, count);
    }
}

#define EACH_DTYPE(X) \
    X(UF_BOOL)        \
    X(UF_INT8)        \
    X(UF_UINT8)       \
    X(UF_INT16)       \
    X(UF_UINT16)      \
    X(UF_INT32)       \
    X(UF_UINT32)      \
    X(UF_INT64)       \
    X(UF_UINT64)      \
    X(UF_FLOAT16)     \
    X(UF_BFLOAT16)    \
    X(UF_FLOAT32)     \
    X(UF_FLOAT64)     \
    X(UF_COMPLEX64)   \
    X(UF_COMPLEX128)

#define CAST_TO(dtype)                                 \
    case dtype:                                        \
        cast_rows(to, dtype, from, from_dtype, count); \
        break;

UF_INLINE void cast_from(uf_row to, uf_row from, uf_dtype from_dtype, int64_t count)
{
    switch (to.dtype) {
        EACH_DTYPE(CAST_TO)
    default:
        break;
    }
}

#define CAST_FROM(dtype)                     \
    case dtype:                              \
        cast_from(*to, *from, dtype, count); \
        break;

__attribute__((noinline)) static void cast(const uf_row *to, const uf_row *from, int64_t count)
{
    switch (from->dtype) {
        EACH_DTYPE(CAST_FROM)
    default:
        break;
    }
}

static void copy(const uf_row *to, const uf_row *from, int64_t count)
{
    switch (uf_dtypes[to->dtype].size) {
    case 1:
        copy_sized(*to, *from, count, 1);
        break;
    case 2:
        copy_sized(*to, *from, count, 2);
        break;
    case 4:
        copy_sized(*to, *from, count, 4);
        break;
    case 8:
        copy_sized(*to, *from, count, 8);
        break;
    default:
        copy_sized(*to, *from, count, 16);
    }
}

/* Copies one element, and reverses the bytes of each of its parts if the row is swapped. */
static void copy_in_order(char *to, const char *from, const uf_row *row)
{
    int flip = row->swapped ? uf_part_size(row->dtype) - 1 : 0;

    for (int byte = 0; byte < uf_dtypes[row->dtype].size; byte++)
        to[byte] = from[byte ^ flip];
}

void uf_convert(const uf_row *to, const uf_row *from, int64_t count)
{
    bool same = to->dtype == from->dtype;

    if (same && to->swapped == from->swapped) {
        copy(to, from, count);
    } else if (!to->swapped && !from->swapped) {
        cast(to, from, count);
    } else {
        char before[16] = {0}, after[16] = {0};
        for (int64_t i = 0; i < count; i++) {
            copy_in_order(before, from->data + i * from->step, from);
            if (!same)
                uf_write_number(after, to->dtype, uf_read_number(before, from->dtype));
            copy_in_order(to->data + i * to->step, same ? before : after, to);
        }
    }
}

/* Every element is copied, to a place of no consequence unless it is selected: there is no branch.
 */
UF_INLINE int64_t exchange_selected(char *dense, uf_row row, uf_row mask, int64_t count,
                                    bool gathers, int64_t size)
{
    int64_t used = 0;
    char spare[16];

    for (int64_t i = 0; i < count; i++) {
        bool is_selected = mask.data[i * mask.step];
        char *const places[] = {spare, row.data + i * row.step};
        if (gathers)
            memmove(dense + used * size, places[1], (size_t)size);
        else
            memmove(places[is_selected], dense + used * size, (size_t)size);
        used += is_selected;
    }
    return used;
}

#define EXCHANGE_SIZED(size)                                                      \
    case size:                                                                    \
        return gathers ? exchange_selected(dense, *row, *mask, count, true, size) \
                       : exchange_selected(dense, *row, *mask, count, false, size);

int64_t uf_exchange_selected(char *dense, const uf_row *row, const uf_row *mask, int64_t count,
                             bool gathers)
{
    switch (uf_dtypes[row->dtype].size) {
        EXCHANGE_SIZED(1)
        EXCHANGE_SIZED(2)
        EXCHANGE_SIZED(4)
        EXCHANGE_SIZED(8)
    default:
        EXCHANGE_SIZED(16)
    }
}

void uf_convert_through(const uf_row *to, const uf_row *from, uf_dtype through, int64_t count)
{
    enum { BATCH = 64 };
    char buffer[BATCH * 16];
    uf_row between = {buffer, uf_dtypes[through].size, through, false};

    if (through == to->dtype || through == from->dtype) {
        uf_convert(to, from, count);
        return;
    }
    for (int64_t done = 0; done < count; done += BATCH) {
        uf_row source = *from, target = *to;
        source.data += done * from->step;
        target.data += done * to->step;
        uf_convert(&between, &source, uf_min(count - done, BATCH));
        uf_convert(&target, &between, uf_min(count - done, BATCH));
    }
}
