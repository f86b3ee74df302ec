/* The toolkit's radix sort, for the back end's `sort`. */
#include "memory/sorting.h"

#include <cub/device/device_radix_sort.cuh>

template <typename word> static cudaError_t sort_words(uf_sorting *s, cudaStream_t stream)
{
    cub::DoubleBuffer<word> keys((word *)s->keys[0], (word *)s->keys[1]);
    cub::DoubleBuffer<word> order((word *)s->order[0], (word *)s->order[1]);
    cudaError_t result = cub::DeviceRadixSort::SortPairs(s->scratch, s->scratch_bytes, keys, order,
                                                         (int)s->count, 0, s->bits, stream);

    s->keys[0] = keys.Current();
    s->keys[1] = keys.Alternate();
    s->order[0] = order.Current();
    s->order[1] = order.Alternate();
    return result;
}

extern "C" cudaError_t uf_radix_sort(uf_sorting *sorting, cudaStream_t stream)
{
    return sorting->is_wide ? sort_words<uint64_t>(sorting, stream)
                            : sort_words<uint32_t>(sorting, stream);
}
