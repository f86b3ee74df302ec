/* Mutable state, its constructor, and errno. */
#include <errno.h>
#include <math.h>
#include <ufunc.h>

double scale;

__attribute__((constructor)) static void start(void)
{
    scale = 2;
}

UF_VECTORIZE(targets = (cpu))
double checked(double x, double a, double b)
{
    errno = 0;
    double y = scale * exp(a * x + b);
    return errno ? -1 : y;
}
