/* An input defines a function with a name from the C library. */
#include "command.h"

static void write_own_erf(void)
{
    write_program();
    write_source("UF_VECTORIZE(targets = (cpu))\n"
                 "double quarter(double x) { return erf(x) * erf(1.0) * exp(0 * x); }");
    write_text("own.c", "double erf(double x) { return x / 2; }\n");
    succeed("$CC -fPIC -c own.c && ar rc libown.a own.o && $CC -shared own.o -o libshared.so");
}

static const char *const builds[] = {"own.o -o libk.so", "libown.a -o libk.so",
                                     "-L. -lown -lm -o libk.so", "own.o -o libk.a"};

/* The program has loaded the C library first, as Python has. */
TEST_TIMES(the_function_of_an_object_or_archive_is_called, LENGTH(builds))
{
    write_own_erf();
    succeed("ufuncc $SANITIZE k.c %s", builds[_i]);
    succeed("$CC $SANITIZE $(ufuncc --cflags) main.c ./libk.* $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 ./main"),
                     QUARTERS);
}

TEST(the_function_of_a_shared_library_is_refused)
{
    write_own_erf();
    assert_refused("ufuncc k.c -L. -lshared -o libk.so", 1,
                   "libshared.so' and the C library define 'erf'");
}

TEST(a_name_that_no_ufunc_calls_does_not_matter)
{
    write_own_erf();
    write_program();
    succeed("ufuncc k.c -L. -lshared libown.a -lm --targets=cpu,cudasim --emit -o k");
}
