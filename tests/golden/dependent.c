/* A marked loop that must run in order, on a block of bools. */
#include <stdbool.h>
#include <ufunc.h>

UF_GUVECTORIZE(out = (y))
void running_count(int n, const bool x[n], int y[n])
{
#pragma omp simd
    for (int i = 1; i < n; i++)
        y[i] = y[i - 1] + x[i];
}
