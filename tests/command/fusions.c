/* The option `reduce`. */
#include "command.h"

#include <stdio.h>

static void write_with_folds(const char *function)
{
    char source[600];

    snprintf(source, sizeof source,
             "%s\n"
             "UF_VECTORIZE(identity = 0) double plus(double a, double b) { return a + b; }\n"
             "UF_VECTORIZE() double minus(double a, double b) { return a - b; }",
             function);
    write_source(source);
}

static const char *const refusals[][2] = {
    {"UF_VECTORIZE(reduce = (sum)) double f(double x) { return x; }",
     "'sum', which is not a ufunc"},
    {"UF_VECTORIZE(reduce = (minus)) double f(double x) { return x; }",
     "'identity' or 'reorderable'"},
    {"UF_VECTORIZE(reduce = (plus)) float f(float x) { return x; }", "the result, float32"},
    {"UF_VECTORIZE(reduce = (plus, plus)) double f(double x) { return x; }", "listed twice"},
    {"UF_VECTORIZE(reduce = (plus)) double f(double x, double *y) { return *y = x; }",
     "one output"},
    {"UF_GUVECTORIZE(reduce = (plus)) double f(const double x[2]) { return x[1]; }", "elementwise"},
};

TEST_TIMES(a_pair_that_can_never_be_fused_is_refused, LENGTH(refusals))
{
    write_with_folds(refusals[_i][0]);
    assert_refused("ufuncc k.c --emit -o k", 1, refusals[_i][1]);
}

static const char *const explanations[][2] = {
    {"UF_VECTORIZE(reduce = plus) double f(double x) { return x * x; }",
     "plus.map_reduce: fused on cpu, cudasim"},
    {"UF_VECTORIZE(reduce = plus) double f(double x) { return __builtin_exp(x); }",
     "plus.map_reduce: fused on cudasim"},
    {"UF_VECTORIZE(reduce = plus, status) int f(double x, double *y) { *y = x; return x < 0; }",
     "not fused, because this function can fail"},
    {"UF_VECTORIZE(reduce = plus, types = (float32, float64)) uf_t f(uf_t x) { return x; }",
     "not fused, because it has no loop for this result"},
};

TEST_TIMES(explain_says_where_a_pair_is_fused, LENGTH(explanations))
{
    write_with_folds(explanations[_i][0]);
    assert_contains(succeed("ufuncc --explain --targets=cpu,cudasim k.c"), explanations[_i][1]);
}

TEST(a_pair_may_be_in_two_units)
{
    write_with_folds(explanations[0][0]);
    succeed("UFUNCC_UNIT_NODES=1 ufuncc --targets=cpu k.c -o libk.so");
    ck_assert_str_eq(succeed("nm -u libk.so | grep -c 'plus\\|user_' || true"), "0\n");
}
