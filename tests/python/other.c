/* A second module, with a ufunc of the same name as one in the first. */
#include <ufunc.h>

UF_VECTORIZE()
double plus(double a, double b)
{
    return a + b + 100;
}
