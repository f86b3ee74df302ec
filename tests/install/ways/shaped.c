/* Gufuncs whose library has direct and spread kernels. */
#include <stdint.h>
#include <ufunc.h>

UF_GUVECTORIZE()
int64_t total(int64_t n, const int64_t x[n])
{
    int64_t sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

UF_GUVECTORIZE(out = (counts, weights))
void tally(int64_t n, const int64_t x[n], int64_t counts[10], double weights[10])
{
#pragma omp parallel for reduction(+ : counts[:10], weights[:10])
    for (int64_t i = 0; i < n; i++) {
        counts[x[i]]++;
        weights[x[i]] += (double)x[i];
    }
}
