/* Vector math has C's results for special values, and is within 4 ULP over the whole range. */
#include "functions.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <ufunc/runtime.h>

extern const uf_ufunc evaluate_ufunc_info;

#define AS_NAME(name, ...) #name,
#define AS_CASE(name, ...) \
    case FUNCTION_##name:  \
        return name##l(__VA_ARGS__);

static const char *const NAMES[] = {EACH_FUNCTION(AS_NAME)};

static const double SPECIAL[] = {0,       1,       0.5,          2,           3,    INFINITY, NAN,
                                 DBL_MIN, DBL_MAX, DBL_TRUE_MIN, DBL_MIN / 3, 709,  745,      1074,
                                 FLT_MIN, FLT_MAX, FLT_TRUE_MIN, FLT_MIN / 3, 88.7, 103.5,    149};

enum { SIGNED = 2 * LENGTH(SPECIAL), PAIRS = SIGNED * SIGNED, COUNT = PAIRS + 20000 };

static long double exact(int which, long double x, long double y)
{
    switch (which) {
        EACH_FUNCTION(AS_CASE)
    default:
        return 0;
    }
}

static double special(int k)
{
    return k % 2 ? -SPECIAL[k / 2] : SPECIAL[k / 2];
}

static double ordinary(Random *random, bool single)
{
    int span = random_below(random, 2) ? 11 : single ? 150 : 1075;
    double fraction = random_between(random, -1, 1);
    return ldexp(fraction, random_below(random, 2 * span) - span);
}

static bool is_right(double found, long double truth, bool single)
{
    double rounded = single ? (float)truth : (double)truth;
    int last_bit = ilogb(fmax(fabs(rounded), single ? FLT_MIN : DBL_MIN)) - (single ? 23 : 52);

    if (isnan(rounded) || isnan(found))
        return isnan(rounded) && isnan(found);
    if (!signbit(found) != !signbit(rounded))
        return false;
    if (isinf(rounded) || truth == 0)
        return found == rounded;
    return fabsl(found - truth) <= ldexpl(4, last_bit);
}

START_TEST(is_accurate)
{
    static double xs[COUNT], ys[COUNT], results[COUNT];
    int which = _i / 2;
    bool single = _i % 2;
    Random random = {(uint64_t)_i};

    for (int i = 0; i < COUNT; i++) {
        xs[i] = i < PAIRS ? special(i % SIGNED) : ordinary(&random, single);
        ys[i] = i < PAIRS ? special(i / SIGNED) : ordinary(&random, single);
        xs[i] = single ? (float)xs[i] : xs[i];
        ys[i] = single ? (float)ys[i] : ys[i];
    }
    const int64_t shape[] = {COUNT};
    uf_array x = uf_view(xs, UF_FLOAT64, 1, shape), y = uf_view(ys, UF_FLOAT64, 1, shape);
    uf_array chosen = uf_int(which), out = uf_view(results, UF_FLOAT64, 1, shape);
    uf_options options = {.target = UF_CPU, .dtype = single ? UF_FLOAT32 : UF_FLOAT64};
    uf_error err;
    ck_assert_msg(uf_call(&evaluate_ufunc_info, (uf_array *[]){&x, &y, &chosen, &out}, 4, &options,
                          &err) == UF_OK,
                  "%s", err.message);
    for (int i = 0; i < COUNT; i++) {
        long double truth = exact(which, xs[i], ys[i]);
        if (!is_right(results[i], truth, single))
            ck_abort_msg("%s%s(%a, %a) is %a on %s, not %a", NAMES[which], single ? "f" : "", xs[i],
                         ys[i], results[i], uf_cpu_isa(), (double)truth);
    }
}

int main(void)
{
    Suite *suite = suite_create("vector math");

    tcase_add_loop_test(add_case(suite, "functions"), is_accurate, 0, 2 * FUNCTIONS);
    return run_suite(suite);
}
