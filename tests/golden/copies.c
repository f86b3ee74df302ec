/* Neighbouring iterations of a histogram count in different copies of its bins. */
#include <stdint.h>
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cpu), inout = (counts))
void histogram(int n, const uint8_t x[n], int32_t counts[256])
{
#pragma omp simd reduction(+ : counts[:256])
    for (int i = 0; i < n; i++)
        counts[x[i]]++;
}
