/* Vector math has C's results for special values, and is within 4 ULP over the whole range.
 * MATH_ROUNDS=N takes N times the samples, and prints the worst errors. */
#include "functions.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ufunc/runtime.h>

extern const uf_ufunc evaluate_ufunc_info;

#define AS_NAME(name, ...) #name,
#define AS_CASE(name, function, ...) \
    case FUNCTION_##name:            \
        return function##l(__VA_ARGS__);

static const char *const NAMES[] = {EACH_OF_ALL(AS_NAME)};
static const int BUILT[] = {EACH_FUNCTION(AS_NUMBER)};

static const double SPECIAL[] = {0,
                                 1,
                                 0.5,
                                 2,
                                 3,
                                 INFINITY,
                                 NAN,
                                 DBL_MIN,
                                 DBL_MAX,
                                 DBL_TRUE_MIN,
                                 DBL_MIN / 3,
                                 709,
                                 745,
                                 1074,
                                 FLT_MIN,
                                 FLT_MAX,
                                 FLT_TRUE_MIN,
                                 FLT_MIN / 3,
                                 88.7,
                                 103.5,
                                 149,
                                 86,
                                 707,
                                 709.9,
                                 0x1p15,
                                 0x1p44,
                                 10.05,
                                 27.2,
                                 0x1.fffffep-1,
                                 0x1.fffffffffffffp-1};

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

/* From the whole range, from where most arguments are, or beside a point at which a reduction
 * cancels or changes its way. */
static double ordinary(Random *random, bool single)
{
    static const double STEPS[] = {M_PI_2, M_LN2 / 2, M_SQRT1_2, 0.5};
    int kind = random_below(random, 4), span = kind ? 11 : single ? 150 : 1075;
    double fraction = random_between(random, -1, 1);

    if (kind == 2)
        return fraction * (1 << random_below(random, 6));
    if (kind < 2)
        return ldexp(fraction, random_below(random, 2 * span) - span);
    double whole = round(ldexp(random_between(random, -2, 2),
                               random_below(random, 2) * random_below(random, single ? 20 : 48)));
    return whole * STEPS[random_below(random, LENGTH(STEPS))] +
           ldexp(fraction, -random_below(random, single ? 30 : 60));
}

static bool is_exact(int which)
{
    return which == FUNCTION_fmod || which == FUNCTION_remainder || which == FUNCTION_round ||
           which == FUNCTION_ldexp;
}

/* Infinite for a wrong NaN, infinity, zero or sign. */
static double ulps(double found, long double truth, bool single)
{
    double rounded = single ? (float)truth : (double)truth;
    int last_bit = ilogb(fmax(fabs(rounded), single ? FLT_MIN : DBL_MIN)) - (single ? 23 : 52);

    if (isnan(rounded) || isnan(found))
        return isnan(rounded) && isnan(found) ? 0 : INFINITY;
    if (!signbit(found) != !signbit(rounded))
        return INFINITY;
    if (isinf(rounded) || truth == 0)
        return found == rounded ? 0 : INFINITY;
    return (double)ldexpl(fabsl(found - truth), -last_bit);
}

static void evaluate(int which, bool single, double xs[], double ys[], double results[],
                     int64_t count)
{
    uf_array x = uf_view(xs, UF_FLOAT64, 1, &count), y = uf_view(ys, UF_FLOAT64, 1, &count);
    uf_array chosen = uf_int(which), out = uf_view(results, UF_FLOAT64, 1, &count);
    uf_options options = {.target = UF_CPU, .dtype = single ? UF_FLOAT32 : UF_FLOAT64};
    uf_error err;

    ck_assert_msg(uf_call(&evaluate_ufunc_info, (uf_array *[]){&x, &y, &chosen, &out}, 4, &options,
                          &err) == UF_OK,
                  "%s", err.message);
}

static double xs[COUNT], ys[COUNT], results[COUNT];

static void choose_arguments(Random *random, bool single)
{
    for (int i = 0; i < COUNT; i++) {
        xs[i] = i < PAIRS ? special(i % SIGNED) : ordinary(random, single);
        ys[i] = i < PAIRS ? special(i / SIGNED) : ordinary(random, single);
        xs[i] = single ? (float)xs[i] : xs[i];
        ys[i] = single ? (float)ys[i] : ys[i];
    }
}

/* Returns the error of results[i]. */
static double checked_ulps(int which, bool single, int i, long double truth)
{
    double error = ulps(results[i], truth, single);

    if (error > (is_exact(which) ? 0.5 : 4))
        ck_abort_msg("%s%s(%a, %a) is %a on %s, not %a", NAMES[which], single ? "f" : "", xs[i],
                     ys[i], results[i], uf_cpu_isa(), (double)truth);
    return error;
}

START_TEST(is_accurate)
{
    const char *asked = getenv("MATH_ROUNDS");
    int which = BUILT[_i / 2];
    bool single = _i % 2;
    Random random = {(uint64_t)_i};
    double worst = 0;

    for (long rounds = asked ? strtol(asked, NULL, 10) : 1; rounds > 0; rounds--) {
        choose_arguments(&random, single);
        evaluate(which, single, xs, ys, results, COUNT);
        for (int i = 0; i < COUNT; i++)
            worst = fmax(worst, checked_ulps(which, single, i, exact(which, xs[i], ys[i])));
    }
    if (asked)
        printf("%s%s on %s: %.2f ULP\n", NAMES[which], single ? "f" : "", uf_cpu_isa(), worst);
}

/* Among the others, an argument nearly always has a rare one in its block. Alone, it has none. */
START_TEST(ignores_its_neighbours)
{
    int which = BUILT[_i / 2];
    bool single = _i % 2;

    choose_arguments(&(Random){(uint64_t)_i}, single);
    evaluate(which, single, xs, ys, results, COUNT);
    for (int i = 0; i < COUNT; i += 17) {
        double alone;
        evaluate(which, single, &xs[i], &ys[i], &alone, 1);
        if (alone != results[i] && !(isnan(alone) && isnan(results[i])))
            ck_abort_msg("%s%s(%a, %a) is %a alone on %s, and %a among others", NAMES[which],
                         single ? "f" : "", xs[i], ys[i], alone, uf_cpu_isa(), results[i]);
    }
}

/* One test looks for rare arguments in a whole block, so each lane has its turn as the only one. */
START_TEST(finds_a_lone_special_value)
{
    enum { LANES = 64, GAP = LANES + 1, ALL = LANES * GAP };
    int which = BUILT[_i / 2];
    bool single = _i % 2;

    for (int i = 0; i < ALL; i++)
        xs[i] = ys[i] = which == FUNCTION_acosh ? 1.75 : 0.75;
    for (int k = 0; k < SIGNED; k++) {
        for (int i = 0; i < ALL; i += GAP)
            xs[i] = single ? (float)special(k) : special(k);
        evaluate(which, single, xs, ys, results, ALL);
        long double truth = exact(which, xs[0], ys[0]);
        for (int i = 0; i < ALL; i += GAP)
            checked_ulps(which, single, i, truth);
    }
}

#ifdef HAS_ALL
/* Results that programs count on, though 4 ULP would not promise them. */
START_TEST(hits_whole_results)
{
    static const struct {
        int which;
        double x, result;
    } CASES[] = {
        {FUNCTION_exp, 0, 1},    {FUNCTION_cos, 0, 1},      {FUNCTION_cosh, 0, 1},
        {FUNCTION_erfc, 0, 1},   {FUNCTION_erfc, -30, 2},   {FUNCTION_erf, 7, 1},
        {FUNCTION_tanh, 25, 1},  {FUNCTION_exp2, 10, 1024}, {FUNCTION_log2, 8, 3},
        {FUNCTION_log10, 10, 1}, {FUNCTION_log10, 100, 2},  {FUNCTION_log10, 1000, 3},
    };

    for (int i = 0; i < LENGTH(CASES); i++) {
        double x = CASES[i].x, result;
        evaluate(CASES[i].which, _i, &x, &x, &result, 1);
        ck_assert_msg(result == CASES[i].result, "%s(%g) is %a on %s", NAMES[CASES[i].which], x,
                      result, uf_cpu_isa());
    }
}

START_TEST(keeps_peaks_within_one)
{
    int which = _i / 2 ? FUNCTION_sin : FUNCTION_cos;
    bool single = _i % 2;
    Random random = {(uint64_t)_i};

    for (int i = 0; i < COUNT; i++)
        xs[i] =
            (_i / 2 ? M_PI_2 : 0) + random_between(&random, -1, 1) * (single ? 0x1p-11 : 0x1p-26);
    evaluate(which, single, xs, xs, results, COUNT);
    for (int i = 0; i < COUNT; i++)
        if (results[i] > 1)
            ck_abort_msg("%s(%a) is %a on %s", NAMES[which], xs[i], results[i], uf_cpu_isa());
}
#endif

int main(void)
{
    Suite *suite = suite_create("vector math");
    TCase *functions = add_case(suite, "functions");

    tcase_add_loop_test(functions, is_accurate, 0, 2 * LENGTH(BUILT));
    tcase_add_loop_test(functions, ignores_its_neighbours, 0, 2 * LENGTH(BUILT));
    tcase_add_loop_test(functions, finds_a_lone_special_value, 0, 2 * LENGTH(BUILT));
#ifdef HAS_ALL
    tcase_add_loop_test(functions, hits_whole_results, 0, 2);
    if (strcmp(uf_cpu_isa(), "sse2") != 0) /* where they are libmvec's */
        tcase_add_loop_test(functions, keeps_peaks_within_one, 0, 4);
#endif
    return run_suite(suite);
}
