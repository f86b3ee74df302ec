/* Usage: differential REFERENCE.so UFUNCS.so TARGET,... SOURCE.c...
 *
 * Holds the ufunc of each case in the sources to the plain C function of the same name.
 * programs/cases.h says what a case is. */
#include "support/suite.h"

#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ufunc/runtime.h>

enum { COUNT = 1003, MAX_CASES = 4096 }; /* whole blocks of lanes, and a part of one */

typedef struct Case {
    char kind[8], name[64];
} Case;

static Case cases[MAX_CASES];
static int ncases;
static void *reference, *library;
static const char *targets;
static double xs[COUNT];
static int ns[COUNT];

static void make_inputs(void)
{
    static const double plain[] = {0.0, -0.0, 1, -1, 0.5, -2.5, 100, -100};
    Random random = {5};

    for (int i = 0; i < COUNT; i++) {
        xs[i] = i % 9 ? random_between(&random, -100, 100) : plain[i / 9 % LENGTH(plain)];
        /* The last blocks have lanes that all take the same path. */
        ns[i] = i < COUNT - 128 ? random_below(&random, 101) - 50 : i < COUNT - 64 ? -3 : 7;
    }
}

static bool agree(const Case *test, double found, double expected)
{
    double tolerance = !strcmp(test->kind, "NEAR")    ? 1e-14
                       : !strcmp(test->kind, "ROUGH") ? 5e-6
                                                      : 0;

    if (found == expected)
        return !signbit(found) == !signbit(expected);
    return (isnan(found) && isnan(expected)) ||
           (isfinite(expected) && fabs(found - expected) <= tolerance * fabs(expected));
}

/* A step of -1 takes the general loops and kernels in place of the contiguous ones. With one of 0,
 * what depends on that operand alone is computed once. */
static const struct Layout {
    int first, x_step, n_step;
} layouts[] = {{0, 1, 1}, {COUNT - 1, -1, -1}, {0, 1, 0}, {0, 0, 1}};

static void compare(const Case *test, uf_target target, struct Layout layout, int scalar)
{
    char name[80];
    double results[COUNT] = {0};
    const double *at_x = xs + (layout.x_step ? layout.first : scalar);
    const int *at_n = ns + (layout.n_step ? layout.first : scalar);
    const int64_t shape[] = {COUNT}, wide[] = {8L * layout.x_step}, narrow[] = {4L * layout.n_step};
    uf_array x = uf_strided_view(at_x, UF_FLOAT64, 1, shape, wide);
    uf_array n = uf_strided_view(at_n, UF_INT32, 1, shape, narrow);
    uf_array out = uf_view(results, UF_FLOAT64, 1, shape);
    uf_error err;

    snprintf(name, sizeof name, "%s_ufunc_info", test->name);
    const uf_ufunc *ufunc = dlsym(library, name);
    double (*function)(double, int) = (double (*)(double, int))dlsym(reference, test->name);
    ck_assert_msg(ufunc && function, "%s is missing", test->name);
    ck_assert_msg(uf_call(ufunc, (uf_array *[]){&x, &n, &out}, 3, &(uf_options){.target = target},
                          &err) == UF_OK,
                  "%s", err.message);
    for (int64_t i = 0; i < COUNT; i++) {
        double real = at_x[i * layout.x_step];
        int whole = at_n[i * layout.n_step];
        double expected = function(real, whole);
        if (!agree(test, results[i], expected))
            ck_abort_msg("%s(%.17g, %d) is %.17g on %s, but %.17g in C", test->name, real, whole,
                         results[i], uf_target_name(target), expected);
    }
}

static bool is_wanted(uf_target target)
{
    const char *name = uf_target_name(target), *at = strstr(targets, name);
    return at && (at[strlen(name)] == ',' || at[strlen(name)] == '\0');
}

static bool is_for_host(const Case *test)
{
    return !strcmp(test->kind, "HOST");
}

START_TEST(gives_the_values_of_c)
{
    const Case *test = &cases[_i];
    int compared = 0;

    for (uf_target target = UF_CPU; target <= (is_for_host(test) ? UF_CPU : UF_CUDASIM); target++)
        for (int i = 0; i < LENGTH(layouts) && is_wanted(target); i++, compared++)
            compare(test, target, layouts[i], (_i * 4 + (int)target) % COUNT);
    ck_assert_int_gt(compared, 0);
}

static bool find_cases(const char *path)
{
    FILE *file = fopen(path, "r");
    char line[256];

    if (!file)
        return false;
    while (ncases < MAX_CASES && fgets(line, sizeof line, file)) {
        char close = 0;
        sscanf(line, "%7[A-Z](%63[a-z0-9_]%c", cases[ncases].kind, cases[ncases].name, &close);
        ncases += close == ')' && (is_wanted(UF_CPU) || !is_for_host(&cases[ncases]));
    }
    fclose(file);
    return ncases < MAX_CASES;
}

int main(int argc, char *argv[])
{
    if (argc < 5 || !(reference = dlopen(argv[1], RTLD_NOW)) ||
        !(library = dlopen(argv[2], RTLD_NOW))) {
        fprintf(stderr, "%s\n", argc < 5 ? "too few arguments" : dlerror());
        return 2;
    }
    targets = argv[3];
    for (int i = 4; i < argc; i++) {
        if (!find_cases(argv[i])) {
            fprintf(stderr, "cannot read all the cases of %s\n", argv[i]);
            return 2;
        }
    }
    make_inputs();

    Suite *suite = suite_create(argv[2]);
    tcase_add_loop_test(add_case(suite, "cases"), gives_the_values_of_c, 0, ncases);
    return run_suite(suite);
}
