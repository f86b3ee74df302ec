/* The functions that the benchmarks time, as a user would write them. */
#include <tgmath.h>
#include <ufunc.h>

UF_VECTORIZE()
float twice_plus(float x, float y)
{
    return 2 * x + y;
}

UF_VECTORIZE()
float gaussian(float x, float mu, float sigma)
{
    float z = (x - mu) / sigma;
    return exp(z * z / -2) / (sigma * 2.50662827f);
}

UF_VECTORIZE(identity = 0)
float plus(float a, float b)
{
    return a + b;
}

UF_GUVECTORIZE()
void matmul(size_t m, size_t n, size_t p, const float a[m][n], const float b[n][p], float c[m][p])
{
#pragma omp parallel for collapse(2)
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < p; j++) {
            float sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
}

UF_GUVECTORIZE()
void softmax(size_t n, const float x[n], float y[n])
{
    float top = -INFINITY, sum = 0;

#pragma omp simd reduction(max : top)
    for (size_t i = 0; i < n; i++)
        top = fmax(top, x[i]);
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++) {
        y[i] = exp(x[i] - top);
        sum += y[i];
    }
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        y[i] /= sum;
}
