/* What every test program shares. */
#ifndef SUPPORT_SUITE_H
#define SUPPORT_SUITE_H

#include <check.h>
#include <stdint.h>
#include <string.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "expected \"%s\" in:\n%.3000s", part, text)

/* Adds a group of tests, with a time limit that only a hang reaches. */
TCase *add_case(Suite *suite, const char *name);

/* Runs a suite, and returns main's exit status. Running no test is a failure. */
int run_suite(Suite *suite);

/* Says that a test cannot run here, and why. */
void skip(const char *test, const char *reason);

/* A seeded generator: the same numbers on every machine. */
typedef struct Random {
    uint64_t state;
} Random;

uint64_t random_bits(Random *random);

/* From 0 to limit - 1. */
int random_below(Random *random, int limit);

double random_between(Random *random, double low, double high);

#endif
