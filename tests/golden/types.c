/* A loop for each dtype, with a half type. */
#include <ufunc.h>

UF_VECTORIZE(types = (float16, float64))
uf_t mean(uf_t a, uf_t b, uf_t c)
{
    return (a + b + c) / 3;
}
