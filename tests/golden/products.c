/* The fast path of a complex product. */
#include <complex.h>
#include <ufunc.h>

UF_VECTORIZE()
double complex horner(double complex z, double complex a, double complex b)
{
    return a * z + b;
}
