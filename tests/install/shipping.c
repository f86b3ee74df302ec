/* Libraries and programs that run where ufuncc is not installed. */
#include "install.h"

static const char *const recipes[] = {
    /* A library with the runtime inside, which is all that its user links. */
    "ufuncc -O1 --static-runtime sample.c -o ship/libsample.so && "
    "$CC main.c -Iship $(ufuncc --cflags) -Lship -lsample -lm -Wl,-rpath,'$ORIGIN' -o ship/main",

    /* A library with the runtime beside it. */
    "ufuncc -O1 --no-rpath -Wl,-rpath,'$ORIGIN' sample.c -o ship/libsample.so && "
    "cp p/lib/libufunc.so.1 ship && $CC main.c -Iship -Lship -lsample "
    "$(ufuncc --cflags --libs --no-rpath) -Wl,-rpath,'$ORIGIN' -o ship/main",

    /* A program with both inside. */
    "ufuncc -O1 sample.c -o libsample.a && "
    "$CC main.c libsample.a $(ufuncc --cflags --libs --static-runtime) -o ship/main",
};

static void leave_the_build_machine(void)
{
    ck_assert_str_eq(shell("readelf -d ship/main ship/*.so* 2>&1 | grep 'PATH.*/'").output, "");
    succeed("rm -r p && mv ship elsewhere");
}

TEST_TIMES(what_is_shipped_needs_no_installed_tree, LENGTH(recipes))
{
    install_in("p");
    copy_project();
    succeed("mkdir ship && %s", recipes[_i]);
    leave_the_build_machine();
    ck_assert_str_eq(succeed("elsewhere/main cpu parallel"), "cpu ok\nparallel ok\n");
}

TEST(a_cuda_library_needs_no_toolkit_and_no_driver)
{
    if (!has_nvcc()) {
        skip("a_cuda_library_needs_no_toolkit_and_no_driver", "there is no nvcc");
        return;
    }
    install_in("p");
    copy_project();
    succeed("ufuncc() { command ufuncc --targets=cpu,cuda --cuda-arch=sm_90 \"$@\"; }; "
            "mkdir ship && %s",
            recipes[0]);
    leave_the_build_machine();
    ck_assert_ptr_null(strstr(succeed("ldd elsewhere/main"), "cuda"));
    assert_fails_with("CUDA_VISIBLE_DEVICES= elsewhere/main cpu cuda",
                      "cpu ok\ndecay failed: decay: target cuda is not there");
}
