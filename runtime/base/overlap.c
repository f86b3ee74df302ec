#include "base/overlap.h"

static int64_t gcd_with_strides(int64_t divisor, const uf_array *array)
{
    for (int axis = 0; axis < array->ndim; axis++) {
        int64_t other = array->shape[axis] > 1 ? uf_magnitude(array->strides[axis]) : 0;
        while (other != 0) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor;
}

bool uf_may_share(const uf_array *a, const uf_array *b)
{
    int64_t a_low, a_high, b_low, b_high;
    int64_t distance = (int64_t)((uintptr_t)uf_data(b) - (uintptr_t)uf_data(a));

    if (a->memory != b->memory || uf_is_empty(a) || uf_is_empty(b))
        return false;
    uf_byte_range(a, &a_low, &a_high);
    uf_byte_range(b, &b_low, &b_high);
    if (distance >= a_high - b_low || distance <= a_low - b_high)
        return false;

    /* Interleaved arrays, like two fields of a record, keep to their own bytes of each period. */
    int64_t period = gcd_with_strides(gcd_with_strides(0, a), b);
    if (period == 0)
        return true;
    int64_t phase = (distance % period + period) % period;
    return phase < uf_element_size(a) || phase + uf_element_size(b) > period;
}

bool uf_may_overlap_itself(const uf_array *array)
{
    /* Each stride must clear all that the smaller strides reach. */
    for (int axis = 0; axis < array->ndim; axis++) {
        if (array->shape[axis] <= 1)
            continue;
        int64_t stride = uf_magnitude(array->strides[axis]), reach = uf_element_size(array);
        for (int other = 0; other < array->ndim; other++)
            if (other != axis && array->shape[other] > 1 &&
                uf_magnitude(array->strides[other]) <= stride)
                reach += uf_magnitude(array->strides[other]) * (array->shape[other] - 1);
        if (stride < reach)
            return true;
    }
    return false;
}

static bool same_elements(const uf_array *output, const uf_array *input)
{
    if (uf_data(output) != uf_data(input) || uf_element_size(output) != uf_element_size(input))
        return false;
    for (int axis = 0; axis < output->ndim; axis++)
        if (uf_broadcast_stride(output, output->ndim, axis) !=
            uf_broadcast_stride(input, output->ndim, axis))
            return false;
    return true;
}

bool uf_may_clobber(const uf_array *output, const uf_array *input)
{
    return uf_may_share(output, input) &&
           (!same_elements(output, input) || uf_may_overlap_itself(output));
}
