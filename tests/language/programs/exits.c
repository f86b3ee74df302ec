/* A helper that is too long to inline on a GPU, whose branches all load from a table and then
 * return.
 */
#include "cases.h"

#include <math.h>

typedef struct estimate {
    double value, error;
} estimate;

static const double TABLE[] = {0.3, -0.21, 0.113, -0.047, 0.0191, -0.0073, 0.0029, -0.0011};

#define TERM(k) (sum = sum * x * 0.1234567 + TABLE[(n + (k)) & 7])
#define FOUR(k) TERM(k), TERM(k + 1), TERM(k + 2), TERM(k + 3)
#define SERIES FOUR(0), FOUR(1), FOUR(2), FOUR(3), FOUR(4), FOUR(5), FOUR(6)

static int by_ranges(double x, int n, estimate *result)
{
    double sum = 0;

    if (x < -1) {
        x = 1 / x;
        SERIES;
        result->value = sum;
        result->error = fabs(sum) * 1e-16;
        return sum > 5;
    }
    if (x <= 1) {
        SERIES;
        result->value = 0.375 + sum;
        result->error = fabs(x * sum);
        if (x > 0) {
            result->value *= exp(2.0 / 3 * sqrt(x));
            result->error *= exp(2.0 / 3 * sqrt(x));
        }
        return 0;
    }
    x = 2 / x;
    SERIES;
    result->value = sum / sqrt(x);
    result->error = 0;
    return 0;
}

NEAR(threads_leave_a_long_helper_by_different_branches)
{
    estimate first, second;

    by_ranges(x, n & 7, &first);
    by_ranges(x / 3, 1, &second);
    return first.value + first.error + second.value;
}
