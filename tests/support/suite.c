#include "support/suite.h"

#include <stdio.h>

TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);

    tcase_set_timeout(tests, 600);
    suite_add_tcase(suite, tests);
    return tests;
}

int run_suite(Suite *suite)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return run == 0 || failed > 0;
}

void skip(const char *test, const char *reason)
{
    printf("SKIPPED %s: %s\n", test, reason);
    fflush(stdout);
}

/* SplitMix64 */
uint64_t random_bits(Random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15;

    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

int random_below(Random *random, int limit)
{
    return (int)(random_bits(random) % (uint64_t)limit);
}

double random_between(Random *random, double low, double high)
{
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}
