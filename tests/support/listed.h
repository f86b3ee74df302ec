/* Tests that list themselves, so that none can be written and never run. Those of a source file
 * form a test case with its name: CK_RUN_CASE=layout.c runs just those. */
#ifndef SUPPORT_LISTED_H
#define SUPPORT_LISTED_H

#include "support/suite.h"

/* Starts a test that runs so many times, with _i counting from 0. */
#define TEST_TIMES(name, times)                                \
    static const TTest *name;                                  \
    __attribute__((constructor)) static void list_##name(void) \
    {                                                          \
        list_test(name, times);                                \
    }                                                          \
    START_TEST(name)

#define TEST(name) TEST_TIMES(name, 1)

void list_test(const TTest *test, int times);

/* Runs them all, in cases made by `add`, and returns main's exit status. */
int run_listed(const char *name, TCase *add(Suite *suite, const char *name));

#endif
