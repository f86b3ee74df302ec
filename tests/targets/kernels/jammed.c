#include "jammed.h"

#include <ufunc.h>

/* The nest leaves some elements out, has a reduction, and its counter is read afterwards. */
UF_GUVECTORIZE()
void backwards(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
    int i, positive = 0;

#pragma omp parallel for collapse(2) reduction(+ : positive)
    for (i = m - 1; i >= 0; i -= 2) {
        for (int j = 1; j < p; j++) {
            float sum = (float)i;
            for (int k = n - 1; k >= 0; k--)
                sum += a[i][k] * b[k][j];
            positive += sum > 0;
            c[i][j] = sum;
        }
    }
    if (m > 0 && p > 0)
        c[0][0] = (float)(100 * positive + i);
}

/* The second inner loop differs from row to row. */
UF_GUVECTORIZE()
void twice_marked(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
#pragma omp simd
        for (int j = 0; j < p; j++) {
            double sum = 0;
            int last = i % 3;
            for (int k = 0; k < n; k++)
                if (a[i][k] < b[k][j])
                    sum = sum / 3 + b[k][j];
            for (int k = 0; k < last; k++)
                sum = -sum + k;
            c[i][j] = (float)sum;
        }
    }
}

/* Lanes would be a row apart. Two variables have one name, and one loop can end early. */
UF_GUVECTORIZE()
void along_rows(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
#pragma omp simd
    for (int i = 0; i < m; i++) {
        float total = 0;
        for (int k = 0; k < n; k++) {
            {
                float term = a[i][n - 1 - k];
                total -= term / 7;
            }
            float term = a[i][k];
            total += term * term;
        }
        for (int j = 0; j < p; j++) {
            if (n > 0 && a[i][0] < b[0][j] - 1)
                break;
            c[i][j] = total + (float)j;
        }
    }
}

/* Only the outer loop is marked, and the lanes go to the one inside it. */
UF_GUVECTORIZE()
void outer_marked(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++)
        for (int j = 0; j < p; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

/* Several rows share a marked loop. Its totals are exact in any order. */
UF_GUVECTORIZE()
void marked_sums(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        int count = i;
        float top = -9;
#pragma omp simd reduction(+ : count) reduction(max : top)
        for (int j = 0; j < p; j++) {
            float term = b[0][j] * a[i][0] + c[i][j];
            count += term > 0;
            top = term > top ? term : top;
        }
        c[i][0] = (float)count + top;
    }
}

/* The inner sum only has the name of a reduction, so it keeps its order. */
UF_GUVECTORIZE()
void namesake(int m, int n, int p, const float a[m][n], const float b[n][p], float c[m][p])
{
    int sum = 0;

#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < m; i++) {
        sum += a[i][0] > 0;
        {
            float sum = 0;
            for (int j = 0; j < p; j++) {
                c[i][j] = b[0][j] * a[i][0];
                sum += c[i][j];
            }
            c[i][0] = sum;
        }
    }
    c[0][0] += (float)sum;
}
