/* The libraries and sources that the command makes, in the programs that use them. */
#include "command.h"

#include <stdlib.h>

#define LINK "$CC $SANITIZE -Wall -Wextra -Werror $(ufuncc --cflags) "

TEST(a_shared_library_runs_on_every_host_target)
{
    write_program();
    succeed("ufuncc $SANITIZE --targets=cpu,parallel,cudasim k.c -o libk.so");
    succeed(LINK "main.c -L. -lk -Wl,-rpath,'$ORIGIN' $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("./main; ./main 1; ./main 2; ./main 4; UF_CUDASIM=1 ./main 3"),
                     QUARTERS QUARTERS QUARTERS QUARTERS QUARTERS);
    assert_contains(succeed("./main 3"), "quarter: target cuda was not built");
}

TEST(the_runtime_can_be_linked_statically)
{
    write_program();
    succeed("ufuncc $SANITIZE k.c -o libk.a");
    succeed(LINK "main.c libk.a \"$(dirname \"$(command -v ufuncc)\")/../lib/libufunc.a\" "
                 "-fopenmp -lm -o main");
    ck_assert_str_eq(succeed("./main 2"), QUARTERS);
    ck_assert_ptr_null(strstr(succeed("ldd main"), "libufunc"));
}

/* Nothing here refers to the back end, and no constructor of the runtime has run yet. */
TEST(a_static_runtime_has_cudasim_from_the_start)
{
    write_text("main.c", "#include <ufunc/runtime.h>\n"
                         "static uf_array array;\n"
                         "static uf_status status;\n"
                         "__attribute__((constructor(101))) static void allocate(void) {\n"
                         "    uf_options options = {.target = UF_CUDASIM};\n"
                         "    status = uf_empty(&array, UF_INT32, 0, 0, &options, 0);\n"
                         "}\n"
                         "int main(void) { uf_free(&array); return status != UF_OK; }\n");
    succeed(LINK "main.c $(ufuncc --libs --static-runtime) -o main && ./main");
}

TEST(a_program_uses_two_libraries_whose_helpers_clash)
{
    write_text("a.c", "#include <ufunc.h>\nstatic int step(void) { return 1; }\n"
                      "UF_VECTORIZE()\nint first(int x) { return x + step(); }\n");
    write_text("b.c", "#include <ufunc.h>\nstatic int step(void) { return 20; }\n"
                      "UF_VECTORIZE()\nint second(int x) { return x + step(); }\n");
    write_text("main.c", "#include \"a.uf.h\"\n#include \"b.uf.h\"\nint main(void)\n{\n"
                         "    int v = 0;\n    uf_array x = uf_view(&v, UF_INT32, 0, NULL);\n"
                         "    uf_options on = {.target = UF_CUDASIM};\n"
                         "    first_ufunc(&x, &x, &on, NULL);\n"
                         "    second_ufunc(&x, &x, &on, NULL);\n    return v;\n}\n");
    succeed("for n in a b; do ufuncc $SANITIZE --targets=cudasim $n.c -o lib$n.a || exit; done");
    succeed(LINK "main.c liba.a libb.a $(ufuncc --libs) -o main");
    ck_assert_int_eq(shell("./main").status, 21);
}

TEST(the_headers_work_from_cxx)
{
    if (shell("echo | $CC -xc++ -E -").status != 0) {
        skip("the_headers_work_from_cxx", "there is no C++ compiler");
        return;
    }
    write_program();
    succeed("ufuncc $SANITIZE k.c -o libk.a");
    succeed(LINK "-xc++ main.c -xnone libk.a $(ufuncc --libs) -lstdc++ -o main");
    ck_assert_str_eq(succeed("./main"), QUARTERS);
}

TEST(an_annotated_file_is_plain_c)
{
    write_program();
    ck_assert_str_eq(succeed(LINK "-std=c11 -pedantic -c k.c"), "");
}

TEST(emitted_sources_are_reproducible_and_build_by_hand)
{
    write_program();
    succeed("mkdir a b; for d in a b; do ufuncc --targets=cpu,cudasim k.c --emit -o $d/k; done");
    succeed("diff -r a b");
    succeed(LINK "-O2 -Ia main.c a/k.uf.c -xc a/k.uf.cu -xnone $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("./main 1; ./main 4"), QUARTERS QUARTERS);
    assert_contains(shell(LINK "-ffast-math -c a/k.uf.c").output, "fast-math would change");
}

TEST(a_projects_cflags_are_accepted_and_cannot_change_results)
{
    write_program();
    succeed("ufuncc $SANITIZE -Ofast -ffast-math -g -Wall -Wextra -std=c99 -pthread -fPIC "
            "-fvisibility=hidden -isystem . -I. -DA=1 -UB k.c -o libk.so");
    succeed(LINK "main.c ./libk.so $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("./main"), QUARTERS);
}

TEST(a_looser_mode_lets_products_fuse)
{
    if (shell("grep -qw fma /proc/cpuinfo").status != 0) {
        skip("a_looser_mode_lets_products_fuse", "this processor has no FMA");
        return;
    }
    write_source("UF_VECTORIZE()\ndouble f(double x) { return x * (2 - x) - 1; }");
    write_text("main.c", "#include \"k.uf.h\"\nint main(void)\n{\n    double v[64];\n"
                         "    for (int i = 0; i < 64; i++)\n        v[i] = 1 + 0x1p-30;\n"
                         "    uf_array x = uf_view(v, UF_FLOAT64, 1, (int64_t[]){64});\n"
                         "    return f_ufunc(&x, &x, NULL, NULL) ? 2 : v[0] == -0x1p-60;\n}\n");
    for (int fused = 0; fused < 2; fused++) {
        succeed("ufuncc $SANITIZE -mfma --fp=%s k.c -o libk.a", fused ? "fma" : "precise");
        succeed(LINK "main.c libk.a $(ufuncc --libs) -o main");
        ck_assert_int_eq(shell("./main").status, fused);
    }
}

TEST(explain_says_how_each_loop_runs)
{
    write_source("int rand(void);\n"
                 "UF_VECTORIZE(types = (float32, float64))\nuf_t e(uf_t x) { return exp(x); }\n"
                 "UF_VECTORIZE(targets = (cpu))\nint noisy(int x) { return x ^ rand(); }");
    const char *output = succeed("ufuncc --explain --targets=cpu,cudasim k.c");
    assert_contains(output, "e(x) -> (out)\n  (float32)->(float32)\n    cpu: vectorised");
    assert_contains(output, "cudasim: a thread for each 4 elements");
    assert_contains(output, "(int32)->(int32)\n    cpu: not vectorised, because of");
}

TEST(a_cuda_library_runs_on_the_cpu_where_there_is_no_gpu)
{
    if (!has_nvcc()) {
        skip("a_cuda_library_runs_on_the_cpu_where_there_is_no_gpu", "there is no nvcc");
        return;
    }
    write_program();
    succeed("ufuncc $SANITIZE --targets=cpu,parallel,cuda k.c -o libk.so");
    succeed(LINK "main.c ./libk.so $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("export CUDA_VISIBLE_DEVICES=; ./main; ./main 2"), QUARTERS QUARTERS);
    assert_contains(succeed("CUDA_VISIBLE_DEVICES= ./main 3"), "target cuda is not there: ");
}

TEST(one_binary_runs_on_processors_without_avx)
{
    const char *sanitizers = getenv("SANITIZE");

    if (shell("test $(uname -m) = x86_64 && command -v qemu-x86_64").status != 0 ||
        (sanitizers && *sanitizers)) {
        skip("one_binary_runs_on_processors_without_avx", "it needs qemu-user and no sanitizer");
        return;
    }
    write_program();
    succeed("ufuncc k.c -o libk.so");
    succeed(LINK "main.c ./libk.so $(ufuncc --libs) -o main");
    ck_assert_str_eq(succeed("for cpu in Nehalem SandyBridge; do "
                             "qemu-x86_64 -cpu $cpu ./main 1 2>/dev/null; done"),
                     QUARTERS QUARTERS);
}
