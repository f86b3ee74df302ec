/* On a GPU each thread block counts in a copy of its own. */
#include <stdint.h>
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cuda), inout = (counts))
void tally(int n, const uint8_t x[n], int32_t counts[256])
{
#pragma omp parallel for reduction(+ : counts[:256])
    for (int i = 0; i < n; i++)
        counts[x[i]]++;
}
