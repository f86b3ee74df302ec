#include "../row.isph"

static const uniform double ZETA_2 = 1.6449340668482264d;

static inline double series(double x)
{
    double power = x, sum = x;

    for (uniform int k = 2; k < 100; k++) {
        power *= x;
        double term = power / (k * k);
        sum += term;
        if (abs(term) <= 1.0d-16 * abs(sum))
            break;
    }
    return sum;
}

static inline double within_one(double x)
{
    if (x < -0.5d) {
        double l = log(1.0d - x);
        return -series(x / (x - 1.0d)) - 0.5d * l * l;
    }
    if (x <= 0.5d)
        return series(x);
    return ZETA_2 - log(x) * log(1.0d - x) - series(1.0d - x);
}

static inline double dilogarithm(double x)
{
    if (x == 1.0d)
        return ZETA_2;
    if (abs(x) <= 1.0d)
        return within_one(x);
    double l = log(abs(x));
    return (x > 0.0d ? 2.0d * ZETA_2 : -ZETA_2) - 0.5d * l * l - within_one(1.0d / x);
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(1) = dilogarithm(F64(0));
    }
}
