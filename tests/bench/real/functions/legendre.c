/* A recurrence whose order varies. */
#include "../row.h"

UF_VECTORIZE()
double legendre(int degree, double x)
{
    double before, current, next;
    int n;

    if (degree == 0)
        return 1.0;
    before = 1.0;
    current = x;
    for (n = 2; n <= degree; n++) {
        next = ((2 * n - 1) * x * current - (n - 1) * before) / n;
        before = current;
        current = next;
    }
    return current;
}

ROW(FIRST_GROUP, F64(2) = legendre(I32(0), F64(1)), {0, 30}, {-1, 1});
