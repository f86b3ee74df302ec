/* The man page, --help and the manual keep up with the options. */
#include "install.h"

/* Turns text into its sorted options, without their values. */
#define OPTIONS " | grep -oE '(^|[ `\"])--?[A-Za-z][A-Za-z-]*' | tr -d ' `\"' | LC_ALL=C sort -u"

#define HELP "\"$BUILD/bin/ufuncc\" --help"

static const char *const descriptions[] = {
    "sed -n '/^.SH OPTIONS/,/^.SH ENV/ { /^.TP/ { n; s/\\\\-/-/g; p } }' "
    "\"$BUILD/share/man/man1/ufuncc.1\"",
    "sed -n '/^## /q; /^| `/ s/ | .*//p' \"$SOURCE/docs/command.md\"",
};

TEST_TIMES(each_description_names_the_options_of_help, LENGTH(descriptions))
{
    assert_contains(succeed(HELP OPTIONS " | tee expected"), "\n--targets\n");
    succeed("%s" OPTIONS " | diff expected -", descriptions[_i]);
}

TEST(help_names_every_long_option_that_is_parsed)
{
    succeed(HELP OPTIONS " | grep -e ^-- >expected");
    succeed("sed -n '/^bool takes/,$ p' \"$SOURCE/compiler/driver/options.c\"" OPTIONS
            " | grep -e ^-- | diff expected -");
}

TEST(man_finds_the_page_and_formats_it_without_warnings)
{
    if (shell("man --version | grep '^man ' && command -v groff").status != 0) {
        skip("man_finds_the_page_and_formats_it_without_warnings", "it needs man and groff");
        return;
    }
    install_in("p");
    ck_assert_str_eq(succeed("unset MANPATH; LC_ALL=C man --warnings=w ufuncc >page"), "");
    succeed("grep -F \"$(ufuncc --version)\" page");
}
