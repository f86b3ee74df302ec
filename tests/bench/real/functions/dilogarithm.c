/* One series run to convergence, reached by several identities: the real part of Li2. */
#include "../row.h"

#include <math.h>

static const double ZETA_2 = 1.6449340668482264;

static double series(double x)
{
    double power = x, sum = x;

    for (int k = 2; k < 100; k++) {
        power *= x;
        double term = power / (k * k);
        sum += term;
        if (fabs(term) <= 1.0e-16 * fabs(sum))
            break;
    }
    return sum;
}

static double within_one(double x)
{
    if (x < -0.5) {
        double l = log(1.0 - x);
        return -series(x / (x - 1.0)) - 0.5 * l * l;
    }
    if (x <= 0.5)
        return series(x);
    return ZETA_2 - log(x) * log(1.0 - x) - series(1.0 - x);
}

UF_VECTORIZE()
double dilogarithm(double x)
{
    if (x == 1.0)
        return ZETA_2;
    if (fabs(x) <= 1.0)
        return within_one(x);
    double l = log(fabs(x));
    return (x > 0.0 ? 2.0 * ZETA_2 : -ZETA_2) - 0.5 * l * l - within_one(1.0 / x);
}

ROW(SECOND_GROUP, F64(1) = dilogarithm(F64(0)), {-3, 3});
