/* Gufuncs, in a module of their own so that it builds beside the first. */
#include <tgmath.h>
#include <ufunc.h>

/** The sum of each row. */
UF_GUVECTORIZE(types = (int64, float32, float64))
uf_t rowsum(size_t n, const uf_t x[n])
{
    uf_t total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < n; i++)
        total += x[i];
    return total;
}

UF_GUVECTORIZE()
double dot(size_t n, const double a[n], const double b[n])
{
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < n; i++)
        total += a[i] * b[i];
    return total;
}

UF_GUVECTORIZE(name = product, types = (float32, float64), signature = "(m?,n),(n,p?)->(m?,p?)")
void matrix_product(size_t m, size_t n, size_t p, const uf_t a[m][n], const uf_t b[n][p],
                    uf_t c[m][p])
{
#pragma omp parallel for
    for (size_t row = 0; row < m; row++)
        for (size_t column = 0; column < p; column++) {
            c[row][column] = 0;
            for (size_t i = 0; i < n; i++)
                c[row][column] += a[row][i] * b[i][column];
        }
}

UF_GUVECTORIZE()
void convolve(long m, long n, const double a[m], const double v[n], double y[m + n - 1])
{
#pragma omp simd
    for (long i = 0; i < m + n - 1; i++) {
        double total = 0;
        for (long tap = 0; tap < n; tap++)
            if (i >= tap && i - tap < m)
                total += a[i - tap] * v[tap];
        y[i] = total;
    }
}

UF_GUVECTORIZE()
double norm(const double v[3])
{
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

UF_GUVECTORIZE()
void reverse(size_t n, const double x[n], double y[n])
{
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        y[n - 1 - i] = x[i];
}

/** The first n Legendre polynomials at x. */
UF_GUVECTORIZE()
void legvander(double x, int n, double p[n])
{
    for (int i = 0; i < n; i++)
        p[i] = i == 0 ? 1 : i == 1 ? x : ((2 * i - 1) * x * p[i - 1] - (i - 1) * p[i - 2]) / i;
}

/* Its size is named like a keyword, and it writes only the first element. */
UF_GUVECTORIZE()
void lead(double initial, size_t order, double y[order])
{
    if (order > 0)
        y[0] = initial;
}

UF_GUVECTORIZE()
void peak(size_t n, const float x[n], float *height, int32_t *position)
{
    size_t best = 0;

    for (size_t i = 1; i < n; i++)
        if (x[i] > x[best])
            best = i;
    *height = n > 0 ? x[best] : NAN;
    *position = (int32_t)best;
}

UF_GUVECTORIZE(inout = (row))
void shift(size_t n, double row[n], double by)
{
    for (size_t i = 0; i < n; i++)
        row[i] += by;
}

/* Solves a x = b for a lower triangular a. The status counts from 1 to the zero on the diagonal. */
UF_GUVECTORIZE(status)
int substitute(int n, const double a[n][n], const double b[n], double x[n])
{
    for (int i = 0; i < n; i++) {
        double rest = b[i];
        if (a[i][i] == 0)
            return i + 1;
        for (int j = 0; j < i; j++)
            rest -= a[i][j] * x[j];
        x[i] = rest / a[i][i];
    }
    return 0;
}

UF_GUVECTORIZE(targets = (cpu))
void running(size_t n, const double x[n], double y[n])
{
    double sum = 0;

    for (size_t i = 0; i < n; i++)
        y[i] = sum += x[i];
}
