/* One of each kind: a math function, a loop, a reduction and a gufunc. */
#include "sample.h"

#include <math.h>
#include <ufunc.h>

UF_VECTORIZE()
double decay(double x, double rate)
{
    return exp(-rate * x);
}

/* The steps of Collatz's rule from n to 1. */
UF_VECTORIZE(status)
int collatz(int64_t n, int *steps)
{
    int count = 0;

    for (; n > 1 && count < MOST_STEPS; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    *steps = count;
    return n < 1 ? 7 : 0;
}

UF_VECTORIZE(identity = 0)
int64_t plus(int64_t a, int64_t b)
{
    return a + b;
}

UF_GUVECTORIZE()
double dot(size_t n, const double a[n], const double b[n])
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
