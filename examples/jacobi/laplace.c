#include <math.h>
#include <ufunc.h>

/** One Jacobi step for Laplace's equation: a point becomes the mean of its neighbours. */
UF_VECTORIZE()
double relax(double north, double south, double west, double east)
{
    return (north + south + west + east) / 4;
}

UF_VECTORIZE()
double distance(double a, double b)
{
    return fabs(a - b);
}

/** A maximum has no identity, but may be taken in any order. */
UF_VECTORIZE(reorderable)
double larger(double a, double b)
{
    return fmax(a, b);
}
