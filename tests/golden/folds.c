/* The loops and kernels of a reduction. */
#include <ufunc.h>

UF_VECTORIZE(identity = 0)
float plus(float a, float b)
{
    return a + b;
}
