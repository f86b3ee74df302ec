/* On a GPU the inner loop is shared too, and the threads never wait for each other. */
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cuda))
void outer(int m, int n, const float a[m], const float b[n], float c[m][n])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = a[i] * b[j];
}
