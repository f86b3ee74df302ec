/* A rare path through a function of the C library that has no vector form. */
#include "../row.h"

#include <math.h>

UF_VECTORIZE()
double stirling_error(double n)
{
    double r, r2;

    if (n < 15.0)
        return log(tgamma(n + 1.0)) - (n + 0.5) * log(n) + n - 0.9189385332046727;
    r = 1.0 / n;
    r2 = r * r;
    return r * (1.0 / 12.0 - r2 * (1.0 / 360.0 - r2 * (1.0 / 1260.0 - r2 * (1.0 / 1680.0))));
}

ROW(FIRST_GROUP, F64(1) = stirling_error(F64(0)), {1, 1000});
