/* Each function handles one element. ufuncc writes the loops and the kernels. */
#include <ufunc.h>

/** a + b. The identity lets a sum be shared among lanes and threads. */
UF_VECTORIZE(identity = 0)
float add(float a, float b)
{
    return a + b;
}

UF_VECTORIZE()
float multiply(float a, float b)
{
    return a * b;
}

UF_VECTORIZE()
float divide(float a, float b)
{
    return a / b;
}
