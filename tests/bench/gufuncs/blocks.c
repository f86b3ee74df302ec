/* The gufuncs and folds that the benchmarks time, as a user would write them. */
#include <stddef.h>
#include <stdint.h>
#include <tgmath.h>
#include <ufunc.h>

/* One step of Jacobi's method. The result has only the inner points. */
UF_GUVECTORIZE(types = (float32, float64))
void jacobi(size_t m, size_t n, const uf_t u[m][n], uf_t next[m - 2][n - 2])
{
#pragma omp parallel for collapse(2)
    for (size_t i = 1; i < m - 1; i++)
        for (size_t j = 1; j < n - 1; j++)
            next[i - 1][j - 1] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
}

UF_GUVECTORIZE(types = (float32, float64))
uf_t dot(size_t n, const uf_t a[n], const uf_t b[n])
{
    uf_t sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

UF_GUVECTORIZE(types = (float32, float64))
uf_t distance(size_t n, const uf_t a[n], const uf_t b[n])
{
    uf_t sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

/* An exponential moving average. */
UF_GUVECTORIZE(types = (float32, float64))
void smooth(size_t n, const uf_t x[n], uf_t weight, uf_t y[n])
{
    uf_t level = 0;

    for (size_t i = 0; i < n; i++) {
        level = weight * x[i] + (1 - weight) * level;
        y[i] = level;
    }
}

/* How many entries of a sorted table are less than x. */
UF_GUVECTORIZE()
int64_t search(size_t n, const double table[n], double x)
{
    size_t low = 0, high = n;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table[middle] < x)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low;
}

/* The highest power comes first. */
UF_GUVECTORIZE(types = (float32, float64))
uf_t polynomial(size_t n, const uf_t coefficients[n], uf_t x)
{
    uf_t sum = 0;

    for (size_t i = 0; i < n; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

/* Thomas's algorithm. */
UF_GUVECTORIZE()
void tridiagonal(size_t n, const double below[n], const double diagonal[n], const double above[n],
                 const double b[n], double x[n])
{
    if (n == 0)
        return;

    double ratio[n];

    ratio[0] = above[0] / diagonal[0];
    x[0] = b[0] / diagonal[0];
    for (size_t i = 1; i < n; i++) {
        double pivot = diagonal[i] - below[i] * ratio[i - 1];
        ratio[i] = above[i] / pivot;
        x[i] = (b[i] - below[i] * x[i - 1]) / pivot;
    }
    for (size_t i = n - 1; i > 0; i--)
        x[i - 1] -= ratio[i - 1] * x[i];
}

/* Gaussian elimination, for a matrix that needs no pivoting. */
UF_GUVECTORIZE()
void solve(int n, const double a[n][n], const double b[n], double x[n])
{
    double work[n][n];

    for (int i = 0; i < n; i++) {
        x[i] = b[i];
        for (int j = 0; j < n; j++)
            work[i][j] = a[i][j];
    }
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            double factor = work[i][k] / work[k][k];
            for (int j = k + 1; j < n; j++)
                work[i][j] -= factor * work[k][j];
            x[i] -= factor * x[k];
        }
    }
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++)
            x[i] -= work[i][j] * x[j];
        x[i] /= work[i][i];
    }
}

/* Turns a rotation vector into a unit quaternion. */
UF_GUVECTORIZE()
void quaternion(const float v[3], float q[4])
{
    float angle = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    float scale = angle > 0 ? sin(angle / 2) / angle : 0;

    for (int i = 0; i < 3; i++)
        q[i] = scale * v[i];
    q[3] = cos(angle / 2);
}

UF_GUVECTORIZE()
double change(size_t n, const double x[n])
{
    return n > 0 ? x[n - 1] - x[0] : 0;
}

UF_VECTORIZE(types = (float32, float64), identity = 0)
uf_t plus(uf_t a, uf_t b)
{
    return a + b;
}

UF_VECTORIZE(reduce = (plus))
double squared_error(double a, double b)
{
    return (a - b) * (a - b);
}

UF_VECTORIZE(reduce = (plus))
float logistic_loss(float score, float label)
{
    return log1p(exp(score)) - label * score;
}

UF_VECTORIZE()
float laplacian(float centre, float north, float south, float west, float east)
{
    return north + south + west + east - 4 * centre;
}

UF_GUVECTORIZE()
void rms_norm(size_t n, const float x[n], const float gain[n], float y[n])
{
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += x[i] * x[i];

    float scale = 1 / sqrt(sum / (float)n + 1e-6F);

#pragma omp simd
    for (size_t i = 0; i < n; i++)
        y[i] = x[i] * scale * gain[i];
}

/* The softened potential of a set of masses, at one point. */
UF_GUVECTORIZE()
float potential(size_t n, const float point[3], const float bodies[n][3], const float mass[n])
{
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++) {
        float x = bodies[i][0] - point[0], y = bodies[i][1] - point[1], z = bodies[i][2] - point[2];
        sum += mass[i] / sqrt(x * x + y * y + z * z + 0.01F);
    }
    return sum;
}

UF_GUVECTORIZE()
void histogram(size_t n, const uint8_t x[n], int64_t counts[256])
{
    for (int k = 0; k < 256; k++)
        counts[k] = 0;
#pragma omp parallel for reduction(+ : counts[:256])
    for (size_t i = 0; i < n; i++)
        counts[x[i]]++;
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

UF_GUVECTORIZE()
void convolve(size_t n, size_t m, const float x[n], const float taps[m], float y[n - m + 1])
{
#pragma omp parallel for
    for (size_t i = 0; i < n - m + 1; i++) {
        float sum = 0;
        for (size_t k = 0; k < m; k++)
            sum += x[i + k] * taps[m - 1 - k];
        y[i] = sum;
    }
}

/* One explicit step of the heat equation. The result has only the inner points. */
UF_GUVECTORIZE()
void heat(int l, int m, int n, const float u[l][m][n], float next[l - 2][m - 2][n - 2])
{
#pragma omp parallel for
    for (int i = 1; i < l - 1; i++) {
        for (int j = 1; j < m - 1; j++) {
            for (int k = 1; k < n - 1; k++) {
                float around = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] +
                               u[i][j][k - 1] + u[i][j][k + 1];
                next[i - 1][j - 1][k - 1] = 0.25F * u[i][j][k] + 0.125F * around;
            }
        }
    }
}

UF_GUVECTORIZE()
void matvec(int m, int n, const float a[m][n], const float x[n], float y[m])
{
#pragma omp parallel for
    for (int i = 0; i < m; i++) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < n; j++)
            sum += a[i][j] * x[j];
        y[i] = sum;
    }
}

UF_GUVECTORIZE()
void standardise(int n, const float x[n], float y[n])
{
    float mean = 0, spread = 0;

#pragma omp simd reduction(+ : mean)
    for (int i = 0; i < n; i++)
        mean += x[i];
    mean /= (float)n;
#pragma omp simd reduction(+ : spread)
    for (int i = 0; i < n; i++)
        spread += (x[i] - mean) * (x[i] - mean);

    float scale = 1 / sqrt(spread / (float)n);

#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] = (x[i] - mean) * scale;
}

UF_GUVECTORIZE()
int64_t nearest(int n, int k, const double point[n], const double centres[k][n])
{
    double least = INFINITY;
    int64_t which = 0;

    for (int c = 0; c < k; c++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += (point[i] - centres[c][i]) * (point[i] - centres[c][i]);
        if (sum < least) {
            least = sum;
            which = c;
        }
    }
    return which;
}

/* The greatest fall of a price from an earlier peak. */
UF_GUVECTORIZE()
double drawdown(int n, const double price[n])
{
    double peak = 0, worst = 0;

    for (int i = 0; i < n; i++) {
        peak = price[i] > peak ? price[i] : peak;
        worst = peak - price[i] > worst ? peak - price[i] : worst;
    }
    return worst;
}

/* In a table for x from 0 to 1, at even steps. */
UF_GUVECTORIZE()
float interpolate(int n, const float table[n], float x)
{
    float position = x * (float)(n - 1);
    int i = (int)position < n - 2 ? (int)position : n - 2;

    return table[i] + (position - (float)i) * (table[i + 1] - table[i]);
}

/* The unit normal of a triangle. */
UF_GUVECTORIZE()
void facing(const double corner[3][3], double normal[3])
{
    double a[3], b[3], length = 0;

    for (int i = 0; i < 3; i++) {
        a[i] = corner[1][i] - corner[0][i];
        b[i] = corner[2][i] - corner[0][i];
    }
    for (int i = 0; i < 3; i++) {
        normal[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
        length += normal[i] * normal[i];
    }
    for (int i = 0; i < 3; i++)
        normal[i] /= sqrt(length);
}

/* The weights of the x in each 64th of the range from 0 to 1. */
UF_GUVECTORIZE(out = (totals))
void weigh(size_t n, const double x[n], const double weight[n], double totals[64])
{
#pragma omp parallel for reduction(+ : totals[:64])
    for (size_t i = 0; i < n; i++)
        totals[(int)(x[i] * 64)] += weight[i];
}

/* Dynamic time warping: the cost of the best alignment of two series. */
UF_GUVECTORIZE()
float warping(int n, const float a[n], const float b[n])
{
    float cost[n + 1];

    for (int j = 0; j <= n; j++)
        cost[j] = j == 0 ? 0 : 1e30F;
    for (int i = 0; i < n; i++) {
        float diagonal = cost[0];
        cost[0] = 1e30F;
        for (int j = 1; j <= n; j++) {
            float least = cost[j] < cost[j - 1] ? cost[j] : cost[j - 1];
            least = diagonal < least ? diagonal : least;
            diagonal = cost[j];
            cost[j] = fabs(a[i] - b[j - 1]) + least;
        }
    }
    return cost[n];
}

UF_VECTORIZE(reduce = (plus))
float deviation(float x, float centre)
{
    return fabs(x - centre);
}
