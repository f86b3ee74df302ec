/* make install and make uninstall, and the tree that they handle. */
#include "install.h"

#define STAGED "DESTDIR=\"$PWD/st age\" PREFIX=/opt/uf"
#define LISTING "find . | sort"

TEST(uninstall_removes_exactly_what_was_installed)
{
    succeed("p='st age/opt/uf'; mkdir -p \"$p/bin\" \"$p/lib\" && touch \"$p/lib/libother.a\"");
    const char *before = succeed(LISTING);

    succeed("umask 077; " MAKE_UFUNCC "install " STAGED " && " MAKE_UFUNCC "install " STAGED);
    succeed("cd 'st age/opt/uf' && test -L lib/libufunc.so && ls -L bin/ufuncc include/ufunc.h "
            "lib/libufunc.a lib/libufunc.so lib/pkgconfig/ufunc.pc share/man/man1/ufuncc.1");
    ck_assert_str_eq(succeed("find st*/opt/uf/*/* ! -perm -o=r"), "");

    /* Even from a tree that would now install other files. */
    succeed(MAKE_UFUNCC "uninstall NVCC= " STAGED);
    ck_assert_str_eq(succeed(LISTING), before);
    assert_fails_with(MAKE_UFUNCC "uninstall " STAGED, "ufuncc is not installed in");
}

TEST(uninstall_keeps_a_file_that_came_later)
{
    install_in("p");
    succeed("touch p/include/ufunc/mine.h && " MAKE_UFUNCC "uninstall PREFIX=\"$PWD/p\"");
    ck_assert_str_eq(succeed("cd p; " LISTING),
                     ".\n./include\n./include/ufunc\n./include/ufunc/mine.h\n");
}

TEST(installing_again_leaves_nothing_of_the_last_version)
{
    install_in("p");
    succeed("touch p/lib/old.a && echo lib/old.a >>p/share/ufuncc/installed/native.files");
    install_in("p");
    succeed("test ! -e p/lib/old.a");
}

TEST(a_prefix_may_start_with_a_tilde_and_must_be_writable)
{
    succeed("HOME=$PWD " MAKE_UFUNCC "install 'PREFIX=~/p' && p/bin/ufuncc --cflags");
    assert_fails_with("touch file; " MAKE_UFUNCC "install PREFIX=\"$PWD/file/p\"",
                      "give another PREFIX");
}

TEST(the_tree_can_be_moved_and_reached_through_a_link)
{
    succeed(MAKE_UFUNCC "install PREFIX=\"$PWD/first\"");
    succeed("mv first \"Ann's tools, v1\" && mkdir links && ln -s \"$PWD\"/Ann*/bin/ufuncc links");
    put_on_path("links");
    copy_project();
    succeed("make -j2 UFUNC_TARGETS=cpu,cudasim main sample.so && make -q main sample.so");
    ck_assert_str_eq(succeed("./main cpu cudasim"), "cpu ok\ncudasim ok\n");
    assert_contains(succeed("ldd main"), "Ann's tools, v1/lib/libufunc.so.1");
    ck_assert_str_eq(succeed("\"$PYTHON\" -c 'import sample; print(sample.dot([1, 2], [3, 4]))'"),
                     "11.0\n");
}

TEST(a_moved_tree_builds_for_cuda)
{
    if (!has_nvcc()) {
        skip("a_moved_tree_builds_for_cuda", "there is no nvcc");
        return;
    }
    succeed(MAKE_UFUNCC "install PREFIX=\"$PWD/first\" && mv first 'a b'");
    put_on_path("a b/bin");
    copy_project();
    succeed("make UFUNC_TARGETS=cpu,cuda UFUNCFLAGS=--cuda-arch=sm_90");
    ck_assert_str_eq(succeed("./main cpu"), "cpu ok\n");

    succeed("export PKG_CONFIG_PATH=\"$PWD/a b/lib/pkgconfig\"; "
            "eval \"$CC main.o out/libsample.a $(pkg-config --libs ufunc-cuda) -o main\"");
    assert_fails_with("CUDA_VISIBLE_DEVICES= LD_LIBRARY_PATH='a b/lib' ./main cpu cuda",
                      "cpu ok\ndecay failed: decay: target cuda is not there");
}

TEST(pkg_config_follows_a_moved_tree)
{
    succeed(MAKE_UFUNCC "install PREFIX=\"$PWD/first\" && mv first 'a b'");
    copy_project();
    write_text("Makefile", "UFUNCC := $(shell pkg-config --variable=ufuncc ufunc)\n"
                           "CFLAGS := -O1 $(shell pkg-config --cflags ufunc)\n"
                           "include $(shell pkg-config --variable=makefile ufunc)\n"
                           "all: shared static\n"
                           "shared: main.c libsample.a\n"
                           "\t$(CC) $(CFLAGS) $^ $(shell pkg-config --libs ufunc) -o $@\n"
                           "static: main.c libsample.a\n"
                           "\t$(CC) $(CFLAGS) $^ -l:libufunc.a -Wl,--as-needed "
                           "$(shell pkg-config --static --libs ufunc) -o $@\n"
                           "$(call ufunc_library,libsample.a,sample.c)\n");
    succeed("export PKG_CONFIG_PATH=\"$PWD/a b/lib/pkgconfig\"; make && "
            "test \"ufuncc $(pkg-config --modversion ufunc)\" = \"$('a b/bin/ufuncc' --version)\"");
    ck_assert_str_eq(succeed("LD_LIBRARY_PATH='a b/lib' ./shared parallel; ./static parallel"),
                     "parallel ok\nparallel ok\n");
}
