/* Vector math under a mask, in a helper. */
#include <math.h>
#include <ufunc.h>

static double softened(double x)
{
    return x < 1 ? x : 1 + log(x);
}

UF_VECTORIZE()
void piecewise(double x, double *y, double *z)
{
    if (x > 0)
        *y = softened(x);
    *z = -x;
}
