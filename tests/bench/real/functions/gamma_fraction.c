/* A continued fraction by Lentz's method: that of the upper incomplete gamma function. */
#include "../row.h"

#include <math.h>

static double away_from_zero(double x)
{
    return fabs(x) < 1e-300 ? 1e-300 : x;
}

UF_VECTORIZE()
double gamma_fraction(double a, double x)
{
    double b, c, d, f, numerator, change;
    int k;

    b = x + 1.0 - a;
    f = c = away_from_zero(b);
    d = 0.0;
    for (k = 1; k <= 200; k++) {
        numerator = k * (a - k);
        b += 2.0;
        d = 1.0 / away_from_zero(b + numerator * d);
        c = away_from_zero(b + numerator / c);
        change = c * d;
        f *= change;
        if (fabs(change - 1.0) < 1e-15)
            break;
    }
    return 1.0 / f;
}

ROW(FIRST_GROUP, F64(2) = gamma_fraction(F64(0), F64(1)), {0.1, 3}, {4, 30});
