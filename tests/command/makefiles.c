/* The example's Makefile, and the code in the README and the docs. */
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

/* Each C block goes in the file that its first line names. The shell block's comment is its output.
 */
TEST(the_readme_works_as_written)
{
    succeed("awk '/^```c$/ { getline; file = $2; next } /^```sh$/ { file = \"steps\"; next } "
            "/^```/ { if (file == \"steps\") exit; file = \"\" } file { print >file }' "
            "\"$SOURCE/README.md\"");
    const char *expected = succeed("sed -n 's/.*# //p' steps | tr '\\n' ' '");
    ck_assert_str_ne(expected, "");
    ck_assert_str_eq(succeed("cc() { command $CC $SANITIZE \"$@\"; }; set -e; . ./steps"),
                     expected);
}

static const char *const pages[] = {"annotations", "gufuncs", "reductions"};

TEST_TIMES(the_first_example_of_a_page_builds, LENGTH(pages))
{
    succeed("awk '/^```c$/ { inside = 1; next } /^```/ && inside { exit } inside' "
            "\"$SOURCE/docs/%s.md\" >k.c",
            pages[_i]);
    ck_assert_str_eq(succeed("ufuncc --targets=cpu,cudasim k.c --emit -o k"), "");
    succeed("$CC $(ufuncc --cflags) -Wall -Werror -fsyntax-only k.c k.uf.c");
}
