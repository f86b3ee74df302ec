/* A forward goto to a common end. */
#include "../row.h"

#include <math.h>

UF_VECTORIZE()
int real_roots(double a, double b, double c, double *low, double *high)
{
    double discriminant, q, first = 0.0, second = 0.0;
    int count = 0;

    if (fabs(a) < 1e-2) {
        if (b == 0.0)
            goto done;
        first = second = -c / b;
        count = 1;
        goto done;
    }
    discriminant = b * b - 4.0 * a * c;
    if (discriminant < 0.0)
        goto done;
    count = 2;
    q = -0.5 * (b < 0.0 ? b - sqrt(discriminant) : b + sqrt(discriminant));
    if (q == 0.0)
        goto done;
    first = q / a;
    second = c / q;
done:
    *low = first < second ? first : second;
    *high = first < second ? second : first;
    return count;
}

ROW(FIRST_GROUP, I32(3) = real_roots(F64(0), F64(1), F64(2), &F64(4), &F64(5)), {-2, 2}, {-5, 5},
    {-5, 5});
