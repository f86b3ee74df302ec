#include <tgmath.h>
#include <ufunc.h>

/** A Gaussian line of height 1. */
UF_VECTORIZE(types = (float32, float64))
uf_t gaussian(uf_t x, uf_t centre, uf_t width)
{
    uf_t z = (x - centre) / width;
    return exp(z * z / -2);
}

/** The mean of x, weighted by flux. */
UF_GUVECTORIZE()
double centroid(size_t n, const double x[n], const double flux[n])
{
    double moment = 0, total = 0;
#pragma omp simd reduction(+ : moment, total)
    for (size_t i = 0; i < n; i++) {
        moment += x[i] * flux[i];
        total += flux[i];
    }
    return moment / total;
}
