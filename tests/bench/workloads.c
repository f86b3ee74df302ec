/* The functions that the benchmarks time, as a user would write them. */
#include <tgmath.h>
#include <ufunc.h>

UF_VECTORIZE()
float twice_plus(float x, float y)
{
    return 2 * x + y;
}

UF_VECTORIZE()
float gaussian(float x, float mu, float sigma)
{
    float z = (x - mu) / sigma;
    return exp(z * z / -2) / (sigma * 2.50662827f);
}
