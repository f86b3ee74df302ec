/* A marked loop with a reduction, in lanes and in a team. */
#include <ufunc.h>

UF_GUVECTORIZE()
double dot(int n, const double a[n], const double b[n])
{
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
