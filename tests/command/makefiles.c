/* The example's Makefile. */
#include "command.h"

#define MAKE "make BUILD=build NVCC= TARGETS=cpu CFLAGS=\"-O2 $SANITIZE\" "

TEST(editing_a_header_rebuilds_the_example)
{
    succeed("for f in Makefile main.c options.c options.h; do "
            "cp \"$SOURCE/examples/black_scholes/$f\" .; done");
    succeed(MAKE "build/liboptions.a && touch -d '1 minute ago' *.[ch]");
    succeed(MAKE "-q build/liboptions.a");
    succeed("echo '#define erfc(x) edited_erfc(x)' >>options.h");
    assert_contains(shell(MAKE "build/liboptions.a").output, "edited_erfc");

    /* A header that is gone, and no longer included, does not stop the build. */
    succeed("rm options.h; sed -i '/options.h/d' options.c; " MAKE "build/liboptions.a");
}
