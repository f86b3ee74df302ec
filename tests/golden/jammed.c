/* Unroll-and-jam. */
#include <ufunc.h>

UF_GUVECTORIZE()
void matvec(int m, int n, const float a[m][n], const float x[n], float y[m])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        float sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i][j] * x[j];
        y[i] = sum;
    }
}
