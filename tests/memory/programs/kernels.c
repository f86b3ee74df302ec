/* One function of each kind that travels differently. */
#include <ufunc.h>

/* It is neither associative nor commutative, so it shows any change of order. */
UF_VECTORIZE()
int64_t mix(int64_t a, int64_t b)
{
    return (int64_t)(3 * (uint64_t)a + (uint64_t)b);
}

UF_VECTORIZE(types = (int64, float32), identity = 0)
uf_t plus(uf_t a, uf_t b)
{
    return a + b;
}

UF_VECTORIZE(status)
int checked_half(int64_t x, int64_t *half)
{
    *half = x / 2;
    return x < 0 ? (int)-x : 0;
}

UF_VECTORIZE(inout = (total))
void deposit(int64_t *total, int64_t amount)
{
    *total += amount;
}

UF_VECTORIZE()
uint32_t churn(uint32_t x, int rounds)
{
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 15) * 2654435761u + 1;
    return x;
}

UF_GUVECTORIZE()
void reverse(size_t n, const int64_t x[n], int64_t y[n])
{
    int64_t kept[n];

    for (size_t i = 0; i < n; i++)
        kept[i] = x[i];
    for (size_t i = 0; i < n; i++)
        y[i] = kept[n - 1 - i];
}

UF_GUVECTORIZE()
int64_t dot(size_t n, const int64_t a[n], const int64_t b[n])
{
    int64_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
