/* at, on the host and on a device. */
#ifndef UF_EXEC_UPDATE_H
#define UF_EXEC_UPDATE_H

#include "plan/fold.h"

typedef struct uf_updating {
    const uf_array *array, *values; /* the second may be NULL */
    const uf_array *const *indices; /* for the first `count` axes of the array */
    int count;
    int ndim, index_ndim; /* of array[indices], and of the indices, which come first */
    const int64_t *shape;

    /* Planned, unless the array is empty. Its output starts at the array's lowest byte. */
    uf_folding *folding;
} uf_updating;

typedef struct uf_bad_index {
    int axis; /* -1 if there is none */
    int64_t index;
} uf_bad_index;

/* There is at least one index. If any is out of bounds, the array is left as it was, and *bad is
 * the first of the first axis that has one. */
uf_status uf_update_on_host(const uf_updating *updating, uf_bad_index *bad, uf_error *err);

/* The same in the place of `folding`, which is a device that has all the arrays. */
uf_status uf_update_on_device(const uf_updating *updating, uf_bad_index *bad, uf_error *err);

#endif
