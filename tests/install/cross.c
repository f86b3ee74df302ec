/* Building for aarch64, and running under an emulator. */
#include "install.h"

TEST(the_host_targets_run_on_aarch64)
{
    if (!install_for_aarch64("the_host_targets_run_on_aarch64"))
        return;
    copy_project();
    succeed("make CC=" CROSS_CC " CFLAGS=-O2 UFUNC_TARGETS=cpu,parallel,cudasim");
    ck_assert_str_eq(succeed(EMULATE "./main cpu parallel cudasim"),
                     "cpu ok\nparallel ok\ncudasim ok\n");

    succeed("export CC=" CROSS_CC " PKG_CONFIG_PATH=p/lib/" AARCH64 "/pkgconfig; "
            "ufuncc -O1 sample.c -o libsample.so && "
            "$CC main.c ./libsample.so $(pkg-config --cflags --libs ufunc) -o shared && "
            "$CC main.o out/libsample.a $(ufuncc --libs --static-runtime) -o static");
    ck_assert_str_eq(succeed(EMULATE "-E LD_LIBRARY_PATH=p/lib/" AARCH64
                                     " ./shared parallel; " EMULATE "./static parallel"),
                     "parallel ok\nparallel ok\n");
}

/* ufuncc works out each of the first six by itself, and each differs on x86-64. */
static const char TYPES[] =
    "#include <math.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <ufunc.h>\n"
    "struct gap { char c; int : 0; char d; };\n"
    "static int second(int n, ...) { va_list a; va_start(a, n); va_arg(a, int);\n"
    "    n = va_arg(a, int); va_end(a); return n; }\n"
    "UF_VECTORIZE(targets = (cpu))\n"
    "double fact(char which)\n{\n    switch (which) {\n"
    "    case 0: return (char)200;\n"
    "    case 1: return '\\xff';\n"
    "    case 2: return (wchar_t)-1 > 0;\n"
    "    case 3: return (double)((1 + 0x1p-100L) - 1);\n"
    "    case 4: return sizeof(struct gap);\n"
    "    case 5: return sizeof(va_list);\n"
    "    case 6: return second(0, 1, which);\n"
    "    case 7: return sqrtl(1 + which * 0x1p-90L) - 1;\n"
    "    default: return which;\n    }\n}\n";

TEST(the_types_are_those_of_the_other_machine)
{
    if (!install_for_aarch64("the_types_are_those_of_the_other_machine"))
        return;
    write_text("k.c", TYPES);
    write_text("main.c",
               "#include \"k.uf.h\"\n#include <stdio.h>\ndouble fact(char);\nint main(void)\n{\n"
               "    char which[] = {0, 1, 2, 3, 4, 5, 6, 7, 250};\n"
               "    uf_array x = uf_view(which, UF_UINT8, 1, (int64_t[]){9}), y = {0};\n"
               "    if (fact_ufunc(&x, &y, NULL, NULL))\n        return 1;\n"
               "    for (int i = 0; i < 9; i++)\n"
               "        printf(((double *)y.data)[i] == fact(which[i]) ? \"%g \" : \"not %g \",\n"
               "               ((double *)y.data)[i]);\n}\n");
    succeed("export CC=" CROSS_CC "; ufuncc -D_GNU_SOURCE k.c -o libk.a && "
            "$CC main.c k.c libk.a $(ufuncc --cflags --libs) -o main");
    assert_contains(read_text("k.uf.h"), "(uint8)->(float64)");
    ck_assert_str_eq(succeed(EMULATE "./main"), "200 255 1 7.88861e-31 8 32 6 2.82728e-27 250 ");
}

/* Off x86-64, the simulator's fibers each have a floating-point mode of their own. */
TEST(simulated_threads_round_as_their_caller_does)
{
    if (!install_for_aarch64("simulated_threads_round_as_their_caller_does"))
        return;
    write_text("main.c", "#include <fenv.h>\n#include <stdio.h>\n#include <ufunc/abi.h>\n"
                         "static void thread(void *unused, uint32_t rank)\n{\n"
                         "    uf_simulate_barrier(2);\n"
                         "    putchar(fegetround() == FE_UPWARD ? 'u' : 'n');\n}\n"
                         "int main(void)\n{\n    for (int i = 0; i < 3; i++) {\n"
                         "        fesetround(i == 1 ? FE_UPWARD : FE_TONEAREST);\n"
                         "        uf_simulate_crew(2, thread, NULL);\n    }\n}\n");
    succeed("export CC=" CROSS_CC "; $CC main.c $(ufuncc --cflags --libs) -lm -o main");
    ck_assert_str_eq(succeed(EMULATE "./main"), "nnuunn");
}

TEST(what_cannot_be_cross_compiled_is_refused)
{
    if (!install_for_aarch64("what_cannot_be_cross_compiled_is_refused"))
        return;
    copy_project();
    assert_fails_with("CC=" CROSS_CC " ufuncc sample.c --python -o sample.so",
                      "a Python module cannot be cross-compiled");
    assert_fails_with("CC=" CROSS_CC " ufuncc --targets=cuda sample.c -o libsample.a",
                      "target cuda cannot be cross-compiled");
    assert_fails_with("CC=" CROSS_CC " ufuncc -mbig-endian sample.c --emit -o k", "big-endian");
    assert_fails_with("CC=" CROSS_CC " ufuncc -mabi=ilp32 sample.c --emit -o k", "not 64 bits");
    assert_fails_with(MAKE_UFUNCC "CROSS=z80-linux-gnu", "'z80-linux-gnu-gcc' is missing");

    succeed(MAKE_UFUNCC "uninstall CROSS=" AARCH64
                        " PREFIX=\"$PWD/p\" && test ! -e p/lib/" AARCH64);
    assert_fails_with("CC=" CROSS_CC " ufuncc sample.c -o libsample.a",
                      "'make install CROSS=" AARCH64 "'");
    succeed("ufuncc --libs && " MAKE_UFUNCC "uninstall PREFIX=\"$PWD/p\" && rmdir p");
}
