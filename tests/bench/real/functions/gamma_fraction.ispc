#include "../row.isph"

static inline double away_from_zero(double x)
{
    return abs(x) < 1.0d-300 ? 1.0d-300 : x;
}

static inline double gamma_fraction(double a, double x)
{
    double b, c, d, f, numerator, change;
    uniform int k;

    b = x + 1.0d - a;
    f = c = away_from_zero(b);
    d = 0.0d;
    for (k = 1; k <= 200; k++) {
        numerator = k * (a - k);
        b += 2.0d;
        d = 1.0d / away_from_zero(b + numerator * d);
        c = away_from_zero(b + numerator / c);
        change = c * d;
        f *= change;
        if (abs(change - 1.0d) < 1.0d-15)
            break;
    }
    return 1.0d / f;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(2) = gamma_fraction(F64(0), F64(1));
    }
}
