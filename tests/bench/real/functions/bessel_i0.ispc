#include "../row.isph"

static inline double bessel_i0(double x)
{
    double term = 1.0d, sum = 1.0d;

    x = abs(x);
    if (x < 20.0d) {
        double quarter = 0.25d * x * x;
        for (uniform int k = 1; term > 1.0d-16 * sum; k++) {
            term *= quarter / (k * k);
            sum += term;
        }
        return sum;
    }
    for (uniform int k = 1; term > 1.0d-16 * sum; k++) {
        term *= (2 * k - 1) * (2 * k - 1) / (8.0d * k * x);
        sum += term;
    }
    return sum * exp(x) / sqrt(6.283185307179586d * x);
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(1) = bessel_i0(F64(0));
    }
}
