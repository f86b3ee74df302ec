/* What make bench-math times: each function with a little arithmetic, then whole formulas. */
#include "math_rows.h"

#include <tgmath.h>
#include <ufunc.h>

#define AS_UFUNC(name, low, high, ...)       \
    UF_VECTORIZE(types = (float32, float64)) \
    uf_t with_##name(uf_t x, uf_t y, uf_t z) \
    {                                        \
        return z * name(__VA_ARGS__) + y;    \
    }
EACH_FUNCTION(AS_UFUNC)

UF_VECTORIZE(types = (float32, float64))
uf_t gaussian(uf_t x, uf_t mean, uf_t deviation)
{
    uf_t z = (x - mean) / deviation;
    return exp(z * z / -2) / (deviation * (uf_t)2.5066282746310002);
}

UF_VECTORIZE(types = (float32, float64))
uf_t black_scholes(uf_t price, uf_t strike, uf_t years)
{
    const uf_t rate = (uf_t)0.02, volatility = (uf_t)0.3, scale = (uf_t)-0.70710678118654752;
    uf_t spread = volatility * sqrt(years);
    uf_t d = (log(price / strike) + rate * years) / spread + spread / 2;
    return (price * erfc(d * scale) - strike * exp(-rate * years) * erfc((d - spread) * scale)) / 2;
}

UF_VECTORIZE(types = (float32, float64))
uf_t haversine(uf_t from, uf_t to, uf_t across)
{
    uf_t north = sin((to - from) / 2), east = sin(across / 2);
    return 2 * asin(sqrt(north * north + cos(from) * cos(to) * east * east));
}

UF_VECTORIZE(types = (float32, float64))
uf_t piecewise(uf_t x, uf_t y, uf_t z)
{
    return x > 0 ? y * log(x) : x * z;
}
