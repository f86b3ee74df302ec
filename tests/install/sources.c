/* ufuncc built from a tarball and from a clone, which are then deleted. */
#include "install.h"

/* As a user would, but sooner. The debugging information would show the folder of the sources. */
static void install_and_use(const char *sources)
{
    const char *log = succeed("cd %s && make -s -j$(nproc) install NVCC= CFLAGS='-O0 -g1' "
                              "BUILD=build PREFIX=\"$PWD/../p\"",
                              sources);

    ck_assert_msg(occurrences(log, "\n") == 1, "not just one line:\n%.3000s", log);
    assert_contains(log, "without the cuda target");
    succeed("cp -r %s/examples/black_scholes example && rm -rf %s", sources, sources);
    ck_assert_str_eq(shell("grep -rlF \"$PWD\" p").output, "");
    put_on_path("p/bin");
    const char *table = succeed("make -s -C example run BUILD=build NVCC= TARGETS=parallel");
    assert_contains(table, "\nparallel    ");
    ck_assert_ptr_null(strstr(table, "parallel   skipped"));
}

static bool is_checkout(const char *test)
{
    bool found = shell("test -e \"$SOURCE/.git\"").status == 0;

    if (!found)
        skip(test, "this is not a git checkout");
    return found;
}

TEST(a_tarball_installs_without_git)
{
    if (!is_checkout("a_tarball_installs_without_git"))
        return;
    succeed("for d in a b; do make -s -C \"$SOURCE\" dist BUILD=\"$PWD/$d\" || exit; done");
    succeed("cmp a/ufuncc-*.tar.gz b/ufuncc-*.tar.gz && tar -xf a/ufuncc-*.tar.gz");
    succeed("mkdir bin && printf '#!/bin/sh\\nexit 127\\n' >bin/git && chmod +x bin/git");
    put_on_path("bin");
    assert_fails_with("make -C ufuncc-* dist", "needs a git checkout");
    install_and_use("ufuncc-*");
    assert_fails_with("ufuncc --targets=cuda --libs", "ufuncc was built without nvcc");
}

TEST(a_clone_installs)
{
    if (!is_checkout("a_clone_installs"))
        return;
    succeed("git clone -q --depth 1 \"file://$SOURCE\" 'a clone'");
    install_and_use("'a clone'");
}
