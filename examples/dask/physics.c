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
