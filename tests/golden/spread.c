/* Threads share one long loop, and each has its own copy of the array that it reduces. */
#include <stdint.h>
#include <ufunc.h>

UF_GUVECTORIZE(targets = (parallel), out = (counts))
void histogram(int n, const uint8_t x[n], int counts[256])
{
#pragma omp parallel for reduction(+ : counts[:256])
    for (int i = 0; i < n; i++)
        counts[x[i]]++;
}
