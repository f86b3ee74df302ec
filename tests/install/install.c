#include "install.h"

#include <stdlib.h>

void put_on_path(const char *folder)
{
    ck_assert_int_eq(setenv("PATH", succeed("printf %%s \"$PWD/%s:$PATH\"", folder), 1), 0);
}

void install_in(const char *prefix)
{
    succeed(MAKE_UFUNCC "install PREFIX=\"$PWD/%s\"", prefix);
    put_on_path(succeed("printf %%s \"%s/bin\"", prefix));
}

void copy_project(void)
{
    succeed("cp \"$SOURCE\"/tests/install/project/* .");
}

void assert_fails_with(const char *command, const char *words)
{
    Outcome outcome = shell("%s", command);

    assert_contains(outcome.output, words);
    ck_assert_int_ne(outcome.status, 0);
}

int main(void)
{
    return run_listed("install", add_scratch_case);
}

bool install_for_aarch64(const char *test)
{
    if (shell("command -v " CROSS_CC " && command -v qemu-aarch64").status != 0) {
        skip(test, "it needs " CROSS_CC " and qemu-aarch64");
        return false;
    }
    install_in("p");
    succeed(MAKE_UFUNCC "install CROSS=" AARCH64 " PREFIX=\"$PWD/p\"");
    return true;
}
