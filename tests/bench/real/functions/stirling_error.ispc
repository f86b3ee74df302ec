#include "../row.isph"

extern "C" uniform double tgamma(uniform double x);

static inline double each_tgamma(double x)
{
    double result;

    foreach_active (lane)
        result = insert(result, lane, tgamma(extract(x, lane)));
    return result;
}

static inline double stirling_error(double n)
{
    double r, r2;

    if (n < 15.0d)
        return log(each_tgamma(n + 1.0d)) - (n + 0.5d) * log(n) + n - 0.9189385332046727d;
    r = 1.0d / n;
    r2 = r * r;
    return r * (1.0d / 12.0d -
                r2 * (1.0d / 360.0d - r2 * (1.0d / 1260.0d - r2 * (1.0d / 1680.0d))));
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(1) = stirling_error(F64(0));
    }
}
