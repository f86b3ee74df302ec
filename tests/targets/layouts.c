#include "layouts.h"

#include <stdlib.h>

enum { SPREAD = 4, SLACK = 24 }; /* a view spans at most SPREAD times its elements */

static bool one_in(Random *random, int chances)
{
    return random_below(random, chances) == 0;
}

Pool random_pool(Random *random, uf_dtype dtype, int64_t elements, int limit)
{
    int64_t count = SPREAD * elements + SLACK;
    int64_t step = (int64_t)uf_dtype_size(dtype) + (one_in(random, 12) ? 1 : 0);
    int64_t offset = one_in(random, 12) ? 1 + random_below(random, 7) : 0;
    Pool pool = {.bytes = (size_t)(offset + count * step)};

    require(posix_memalign((void **)&pool.memory, 64, pool.bytes) == 0, "out of memory");
    memset(pool.memory, 0x5A, pool.bytes);
    pool.items = uf_strided_view(pool.memory + offset, dtype, 1, &count, &step);
    if (one_in(random, 16))
        pool.items.flags = UF_BYTESWAPPED;
    for (int64_t i = 0; i < count; i++)
        put(&pool.items, i, random_below(random, limit));
    return pool;
}

uf_array random_view(Random *random, const Pool *pool, int ndim, const int64_t shape[])
{
    bool plain = one_in(random, 2);
    int64_t stride = pool->items.strides[0];
    int order[UF_MAX_DIMS] = {0}, spread = 1;
    uf_array view = pool->items;

    view.ndim = ndim;
    view.data = (char *)view.data + (one_in(random, 2) ? random_below(random, SLACK) * stride : 0);
    for (int i = 0; i < ndim; i++) {
        int other = plain ? i : random_below(random, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = ndim - 1; i >= 0; i--) {
        int axis = order[i];
        if (!plain && spread < SPREAD && one_in(random, 4)) {
            spread *= 2;
            stride *= 2;
        }
        view.shape[axis] = shape[axis];
        view.strides[axis] = stride;
        stride *= shape[axis] > 0 ? shape[axis] : 1;
        if (!plain && one_in(random, 4))
            view = stepped(view, axis, -1);
    }
    return view;
}

uf_array random_broadcast(Random *random, uf_array view, int loop_axes)
{
    if (one_in(random, 2))
        return view;
    for (int axis = 0; axis < loop_axes; axis++) {
        if (one_in(random, 4))
            view.shape[axis] = 1;
        else if (one_in(random, 8))
            view.strides[axis] = 0;
    }
    int dropped = one_in(random, 2) ? random_below(random, loop_axes + 1) : 0;
    view.ndim -= dropped;
    memmove(view.shape, view.shape + dropped, (size_t)view.ndim * sizeof view.shape[0]);
    memmove(view.strides, view.strides + dropped, (size_t)view.ndim * sizeof view.strides[0]);
    return view;
}

int random_shape(Random *random, int64_t shape[], int64_t most)
{
    static const int lengths[] = {1, 1, 2, 3, 4, 5, 8, 13, 16, 31, 32, 33, 64, 70, 128, 257, 1100};
    bool deep = one_in(random, 10);
    int ndim = deep ? 9 + random_below(random, 3) : random_below(random, 5);

    for (int axis = ndim - 1; axis >= 0; axis--) {
        shape[axis] = deep ? 2 : lengths[random_below(random, LENGTH(lengths))];
        if (shape[axis] > most)
            shape[axis] = most;
        most /= shape[axis];
    }
    if (ndim > 0 && one_in(random, 25))
        shape[random_below(random, ndim)] = 0;
    return ndim;
}

uf_dtype random_dtype(Random *random)
{
    return (uf_dtype)(UF_BOOL + random_below(random, UF_COMPLEX128));
}
