/* gcc takes these definitions in C23, beside its keywords. libclang does not. */
#include "../../language/programs/cases.h"

#include <stdbool.h>

#pragma GCC diagnostic ignored "-Wold-style-definition"
#pragma GCC diagnostic ignored "-Wdeprecated-non-prototype"

/* clang-format off */
static double scaled(value, doubles)
    double value;
    int doubles;
{
    bool twice = doubles ? true : false;
    return twice ? 2 * value : value;
}
/* clang-format on */

EXACT(old_style_among_new_keywords)
{
    return scaled(x, n & 1);
}
