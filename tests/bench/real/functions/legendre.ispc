#include "../row.isph"

static inline double legendre(int degree, double x)
{
    double before, current, next;
    uniform int n;

    if (degree == 0)
        return 1.0d;
    before = 1.0d;
    current = x;
    for (n = 2; n <= degree; n++) {
        next = ((2 * n - 1) * x * current - (n - 1) * before) / n;
        before = current;
        current = next;
    }
    return current;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(2) = legendre(I32(0), F64(1));
    }
}
