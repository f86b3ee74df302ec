/* The loops of a large program, which these are told to be: vector math that is
 * called, a scalar loop for SSE2, and one form of a helper for two ways of calling it. */
#include <math.h>
#include <ufunc.h>

static double bend(double x, double y)
{
    return x > 0 ? x * y : y;
}

UF_VECTORIZE()
double wave(double x, double y, double z)
{
    return sin(bend(x, y)) + cos(bend(y, z));
}
