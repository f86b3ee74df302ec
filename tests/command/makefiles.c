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

static const char *const odd_names[] = {"a%b.h", "a=b.h",   "a b#c$d.h", "a:b;c|d.h", "a[1].h",
                                        "a*.h",  "a\\ b.h", "a\\;b.h",   "a\tb.h",    "a&"};

TEST_TIMES(make_follows_a_header_with_an_odd_name, LENGTH(odd_names))
{
    write_source("UF_VECTORIZE()\nint f(int x) { return x; }");
    write_text("name", odd_names[_i]);
    write_text(odd_names[_i], "");
    write_text("Makefile", "k.uf.c:\n\t@echo again\ninclude k.d\n");
    succeed("printf '#include \"%%s\"\\n' \"$(cat name)\" >>k.c; ufuncc -MMD -MP k.c --emit -o k");
    succeed("touch -d tomorrow a1.h");
    ck_assert_str_eq(succeed("make -s"), "");
    assert_contains(succeed("touch -d tomorrow \"$(cat name)\"; make -s"), "again\n");
    ck_assert_str_eq(succeed("rm \"$(cat name)\" a1.h; make -s"), "again\n");
}
