#include "support/listed.h"

#include <stdlib.h>

static struct {
    const TTest *test;
    int times;
} listed[1000];
static int count;

void list_test(const TTest *test, int times)
{
    if (count == LENGTH(listed))
        abort();
    listed[count].test = test;
    listed[count++].times = times;
}

int run_listed(const char *name, TCase *add(Suite *suite, const char *name))
{
    Suite *suite = suite_create(name);
    TCase *tests = NULL;

    for (int i = 0; i < count; i++) {
        const char *file = listed[i].test->file;
        if (i == 0 || strcmp(file, listed[i - 1].test->file) != 0)
            tests = add(suite, strrchr(file, '/') + 1);
        tcase_add_loop_test(tests, listed[i].test, 0, listed[i].times);
    }
    return run_suite(suite);
}
