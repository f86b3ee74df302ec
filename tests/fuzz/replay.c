/* Usage: replay INPUT...
 * Stands in for libFuzzer's main, so that any compiler can run a target on its stored inputs. */
#include "base/file.h"
#include "fuzz/fuzz.h"
#include "support/suite.h"

static char **paths;

START_TEST(survives)
{
    Text input;

    ck_assert_msg(read_file(paths[_i], &input), "cannot read %s", paths[_i]);
    ck_assert_int_eq(LLVMFuzzerTestOneInput((const uint8_t *)string_of(&input), input.length), 0);
}

int main(int argc, char *argv[])
{
    Suite *suite = suite_create(argv[0]);

    paths = argv;
    tcase_add_loop_test(add_case(suite, "inputs"), survives, 1, argc);
    return run_suite(suite);
}
