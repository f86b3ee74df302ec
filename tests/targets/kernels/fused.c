/* Functions that ask for a fused map_reduce. */
#include <tgmath.h>
#include <ufunc.h>

/* It comes before the ufuncs that it names, and its int16 loop fits only one of them. */
UF_VECTORIZE(types = (int16, float32, float64), reduce = (total, most))
uf_t gap(uf_t a, uf_t b)
{
    return (uf_t)((a - b) * (a - b) + 1);
}

UF_VECTORIZE(types = (int16, float32, float64), identity = 0)
uf_t total(uf_t a, uf_t b)
{
    return (uf_t)(a + b);
}

UF_VECTORIZE(types = (float64), reorderable)
uf_t most(uf_t a, uf_t b)
{
    return a > b ? a : b;
}

UF_VECTORIZE(reduce = total, status)
int checked_root(double x, double *r)
{
    *r = x < 0 ? 0 : sqrt(x);
    return x < 0;
}
