/* A loop over blocks, and the general and packed kernels. */
#include <ufunc.h>

UF_VECTORIZE()
float axpy(float a, float x, float y)
{
    return a * x + y;
}
