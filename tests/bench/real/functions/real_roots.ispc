#include "../row.isph"

// ISPC has no goto under a condition that varies.
static inline int real_roots(double a, double b, double c, double &low, double &high)
{
    double first = 0.0d, second = 0.0d;
    int count = 0;

    if (abs(a) < 1.0d-2) {
        if (b != 0.0d) {
            first = second = -c / b;
            count = 1;
        }
    } else {
        double discriminant = b * b - 4.0d * a * c;
        if (discriminant >= 0.0d) {
            double root = sqrt(discriminant);
            double q = -0.5d * (b < 0.0d ? b - root : b + root);
            count = 2;
            if (q != 0.0d) {
                first = q / a;
                second = c / q;
            }
        }
    }
    low = first < second ? first : second;
    high = first < second ? second : first;
    return count;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double low, high;
        I32(3) = real_roots(F64(0), F64(1), F64(2), low, high);
        F64(4) = low;
        F64(5) = high;
    }
}
