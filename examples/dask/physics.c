#include <tgmath.h>
#include <ufunc.h>

/** The dew point in degrees Celsius, by the Magnus formula. */
UF_VECTORIZE(types = (float32, float64))
uf_t dew_point(uf_t celsius, uf_t humidity)
{
    const uf_t b = (uf_t)17.625, c = (uf_t)243.04;
    uf_t gamma = log(humidity) + b * celsius / (c + celsius);

    return c * gamma / (b - gamma);
}

/** The difference between the highest and the lowest of a series. */
UF_GUVECTORIZE(types = (float32, float64))
uf_t spread(size_t n, const uf_t series[n])
{
    uf_t lowest = INFINITY, highest = -INFINITY;

#pragma omp simd reduction(min : lowest) reduction(max : highest)
    for (size_t i = 0; i < n; i++) {
        lowest = fmin(lowest, series[i]);
        highest = fmax(highest, series[i]);
    }
    return highest - lowest;
}
