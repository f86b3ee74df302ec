/* The functions that the benchmarks time, as a user would write them. */
#include <stdint.h>
#include <tgmath.h>
#include <ufunc.h>

UF_VECTORIZE()
float axpy(float a, float x, float y)
{
    return a * x + y;
}

UF_VECTORIZE(types = (uint8, float16, float32, float64), identity = 0)
uf_t plus(uf_t a, uf_t b)
{
    return a + b;
}

UF_VECTORIZE(types = (float32, float64), reduce = (plus))
uf_t squared_gap(uf_t a, uf_t b)
{
    return (a - b) * (a - b);
}

UF_VECTORIZE()
float laplacian(float centre, float north, float south, float west, float east)
{
    return north + south + west + east - 4 * centre;
}

UF_VECTORIZE(types = (float16, bfloat16, float32))
uf_t silu(uf_t x)
{
    return x / (1 + exp(-x));
}

UF_VECTORIZE(types = (float32, float64))
uf_t gaussian(uf_t x, uf_t mu, uf_t sigma)
{
    uf_t z = (x - mu) / sigma;
    return exp(z * z / -2) / (sigma * (uf_t)2.5066282746310002);
}

static uf_t normal_cdf(uf_t x)
{
    return erfc(x * (uf_t)-0.7071067811865476) / 2;
}

UF_VECTORIZE(types = (float32, float64))
uf_t black_scholes(uf_t spot, uf_t strike, uf_t years, uf_t rate, uf_t volatility)
{
    uf_t spread = volatility * sqrt(years);
    uf_t d = (log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
    return spot * normal_cdf(d) - strike * exp(-rate * years) * normal_cdf(d - spread);
}

UF_VECTORIZE()
double haversine(double lat1, double lon1, double lat2, double lon2)
{
    double north = sin((lat2 - lat1) / 2), east = sin((lon2 - lon1) / 2);
    return 12742 * asin(sqrt(north * north + cos(lat1) * cos(lat2) * east * east));
}

UF_VECTORIZE()
double piecewise(double x)
{
    if (x < 0)
        return 0;
    if (x < 1)
        return x * x * (3 - 2 * x);
    return 1 + log(x);
}

UF_VECTORIZE(types = (float32, float64))
int32_t mandelbrot(uf_t re, uf_t im)
{
    uf_t x = 0, y = 0;
    int32_t steps = 0;

    for (; steps < 256 && x * x + y * y <= 4; steps++) {
        uf_t next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    return steps;
}

UF_VECTORIZE()
double legendre(int n, double x)
{
    double before = 0, p = 1;

    for (int k = 0; k < n; k++) {
        double next = ((2 * k + 1) * x * p - k * before) / (k + 1);
        before = p;
        p = next;
    }
    return p;
}

UF_VECTORIZE()
double student(double t, double freedom)
{
    double scale = lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - log(freedom * M_PI) / 2;
    return exp(scale - (freedom + 1) / 2 * log1p(t * t / freedom));
}

UF_GUVECTORIZE(types = (float32, float64))
void product(size_t m, size_t n, size_t p, const uf_t a[m][n], const uf_t b[n][p], uf_t c[m][p])
{
#pragma omp parallel for collapse(2)
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < p; j++) {
            uf_t sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
}

UF_GUVECTORIZE(types = (float16, float32))
void softmax(size_t n, const uf_t x[n], uf_t y[n])
{
    uf_t top = -INFINITY, sum = 0;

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
float dot(size_t n, const float a[n], const float b[n])
{
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}
