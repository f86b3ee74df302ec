/* Ufuncs whose library has stripes, sorted updates, a sweep and a fusion. */
#include <stdint.h>
#include <ufunc.h>

UF_VECTORIZE(identity = 0)
int64_t plus(int64_t a, int64_t b)
{
    return a + b;
}

UF_VECTORIZE(reduce = (plus))
int64_t square(int64_t x)
{
    return x * x;
}
