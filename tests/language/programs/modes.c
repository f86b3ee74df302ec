/* Helpers that are called with constants, and so get copies without some of their branches. */
#include "cases.h"

#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"

#define LONG(x) ((((x)*1.5 + 2) * (x)-3) / ((x) * (x) + 7) + ((x)-4) * ((x) + 5) * ((x)-6) / 64)

static double by_case(short mode, double x)
{
    for (int turn = 0; turn < 2; turn++) {
        switch (mode) {
        case -1:
        case 1:
            x += LONG(x);
        default:
            x /= 8;
            if (x > 1)
                break;
            x -= 1;
            continue;
        case 2:
            x = LONG(x + 1) - LONG(x + 2) + LONG(x + 3);
        }
        x += 0.5;
    }
    return x;
}

EXACT(constant_cases_fall_through_and_break)
{
    return by_case(-1, x) + 2 * by_case(7, x) + 3 * by_case((short)(n % 3), x);
}

static double by_test(unsigned limit, int flags, double x)
{
    if (limit > 5 && !(flags & 2))
        return x + 1;
    if (flags == 4)
        goto inside;
    if (limit < 3) {
        x = LONG(x);
    inside:
        return flags & 1 ? LONG(x + 1) - LONG(x + 2) : x;
    }
    return LONG(x + 3) + LONG(x + 4) + LONG(x + 5) + LONG(x + 6) + LONG(x + 7);
}

static double passed_on(int flags, double x)
{
    return flags != 9 ? by_test(-1U, flags, x) : LONG(x) + LONG(x + 1);
}

static double changed(int mode, double x)
{
    mode -= x > 0;
    return mode == 1 ? x : LONG(x) + LONG(x + 1);
}

EXACT(constant_tests_keep_their_labels_and_signs)
{
    return passed_on(1, x) + 2 * by_test(4, 4, x) + 3 * by_test(2, n & 3, x) + changed(1, x);
}
