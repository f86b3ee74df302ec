/* The lanes go along the rows, though only the outer loop is marked. */
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cpu))
void rise(int m, int n, const float u[m][n], float v[m - 1][n])
{
#pragma omp parallel for
    for (int i = 1; i < m; i++)
        for (int j = 0; j < n; j++)
            v[i - 1][j] = u[i][j] - u[i - 1][j];
}
