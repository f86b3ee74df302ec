/* As much of Check as the tests of vectors use, for a machine that has only a cross-compiler.
 * A test runs as it is added, and the first failure ends the program. */
#ifndef WITHOUT_CHECK_CHECK_H
#define WITHOUT_CHECK_CHECK_H

#include <stdio.h>
#include <stdlib.h>

typedef struct Tally {
    int run;
} Suite, TCase, SRunner;

static inline Suite *suite_create(const char *name)
{
    static Suite only;

    (void)name;
    return &only;
}

#define START_TEST(name) static void name(int _i)
#define ck_abort_msg(...) (fprintf(stderr, __VA_ARGS__), exit(1))
#define ck_assert_msg(holds, ...) ((holds) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define tcase_add_loop_test(tests, test, first, end)             \
    for (int each = first; each < (end); each++, (tests)->run++) \
    test(each)

#define tcase_create(name) suite_create(name)
#define tcase_set_timeout(tests, seconds) (void)0
#define suite_add_tcase(suite, added) (void)((added) = (suite))
#define srunner_create(suite) (suite)
#define srunner_run_all(runner, mode) printf("%d passed\n", (runner)->run)
#define srunner_ntests_run(runner) (runner)->run
#define srunner_ntests_failed(runner) 0
#define srunner_free(runner) (void)0

#endif
