/* Outputs through pointers, and an error code. */
#include <math.h>
#include <ufunc.h>

UF_VECTORIZE(status)
int roots(double x, double *low, double *high)
{
    *high = sqrt(x);
    *low = -*high;
    return x < 0;
}
