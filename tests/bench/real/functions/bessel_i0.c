/* Two series, chosen by the argument, each run to convergence. */
#include "../row.h"

#include <math.h>

UF_VECTORIZE()
double bessel_i0(double x)
{
    double term = 1.0, sum = 1.0;
    int k;

    x = fabs(x);
    if (x < 20.0) {
        double quarter = 0.25 * x * x;
        for (k = 1; term > 1e-16 * sum; k++) {
            term *= quarter / (k * k);
            sum += term;
        }
        return sum;
    }
    for (k = 1; term > 1e-16 * sum; k++) {
        term *= (2 * k - 1) * (2 * k - 1) / (8.0 * k * x);
        sum += term;
    }
    return sum * exp(x) / sqrt(6.283185307179586 * x);
}

ROW(FIRST_GROUP, F64(1) = bessel_i0(F64(0)), {0, 40});
