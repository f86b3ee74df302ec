/* Vectors on aarch64, under an emulator: the random functions, and vector math. */
#include "install.h"

/* A command that builds a program of the tests, given its sources and name. */
#define BUILD_TEST                                                                         \
    "$CC -O1 -D_GNU_SOURCE -I\"$SOURCE/tests\" -I\"$SOURCE/tests/install/without_check\" " \
    "$(ufuncc --cflags) \"$SOURCE/tests/support/suite.c\" "

TEST(random_functions_match_in_neon)
{
    if (!install_for_aarch64("random_functions_match_in_neon"))
        return;
    succeed("\"$BUILD/tests/random/generate\" 5 24 >functions.c");
    succeed("export CC=" CROSS_CC "; "
            "$CC -w -Wno-psabi -ffp-contract=off -shared -fPIC -Wl,-Bsymbolic -Ip/include "
            "-I\"$SOURCE/tests\" functions.c -lm -o reference.so && " BUILD_TEST
            "\"$SOURCE\"/tests/random/run*.c -lm -o run");
    succeed("UFUNCC_FORCE_VECTORS=1 CC='" CROSS_CC " -DUF_PATIENCE=1' "
            "ufuncc -w --targets=cpu,parallel -I\"$SOURCE/tests\" functions.c -o libfunctions.so");
    assert_contains(succeed(EMULATE "-E LD_LIBRARY_PATH=p/lib/" AARCH64
                                    " ./run ./reference.so ./libfunctions.so sse2"),
                    "24 of 24 random functions passed");
}

TEST(vector_math_is_accurate_in_neon)
{
    if (!install_for_aarch64("vector_math_is_accurate_in_neon"))
        return;
    assert_contains(succeed("CC=" CROSS_CC " ufuncc -D_GNU_SOURCE --targets=cpu --explain "
                            "\"$SOURCE/tests/language/math/kernel.c\" -o libkernel.a"),
                    "with vector math");
    succeed("export CC=" CROSS_CC "; " BUILD_TEST "\"$SOURCE/tests/language/math/accuracy.c\" "
            "libkernel.a $(ufuncc --libs) -lm -o accuracy");
    assert_contains(succeed(EMULATE "./accuracy"), " passed");
}
