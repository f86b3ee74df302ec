/* Four rows share the marked loop that sums along them. */
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cpu))
void row_sums(int m, int n, const float a[m][n], float y[m])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < n; j++)
            sum += a[i][j];
        y[i] = sum;
    }
}
