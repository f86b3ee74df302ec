/* With kernels.plus, the three kinds of fold: with an identity, reorderable, and neither. */
#include <ufunc.h>

UF_VECTORIZE(types = (int32, int64, float32, float64), reorderable)
uf_t larger(uf_t a, uf_t b)
{
    return a > b ? a : b;
}

UF_VECTORIZE(types = (int32, int64, float32, float64))
uf_t minus(uf_t a, uf_t b)
{
    return a - b;
}

UF_VECTORIZE(identity = 1)
float times(float a, float b)
{
    return a * b;
}

/* For map_reduce: it has one output, and also updates an input. */
UF_VECTORIZE(inout = (count))
int64_t counted(int64_t *count, int64_t step)
{
    return *count += step;
}

UF_VECTORIZE(reduce = (larger))
double excess(double a, double b)
{
    return a - 2 * b;
}
