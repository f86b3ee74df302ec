#include <ufunc.h>

/** (n),(n)->(): a dot product. Over sliding windows, it is a filter. */
UF_GUVECTORIZE()
float weighted_sum(size_t n, const float values[n], const float weights[n])
{
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += values[i] * weights[i];
    return sum;
}
