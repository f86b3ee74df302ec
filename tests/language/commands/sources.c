/* Sources as people save them, libraries as people link them, and tables of megabytes. */
#include "command/command.h"

#include <stdio.h>

#define LINK "$CC $SANITIZE main.c $(ufuncc --cflags)"
#define LIBS "$(ufuncc --libs) -Wl,-rpath,$PWD -o main"

/* main.c runs `before`, then prints the ufunc `f` of 1, 2 and 3, its doc comment, and `after`. */
static void write_main(const char *before, const char *after)
{
    FILE *file = fopen("main.c", "w");

    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "#include \"k.uf.h\"\n#include <stdio.h>\n#include <ufunc/abi.h>\n"
            "int main(int argc, char **argv)\n{\n"
            "    int v[] = {1, 2, 3};\n"
            "    uf_array x = uf_view(v, UF_INT32, 1, (int64_t[]){3});\n"
            "    uf_options options = {.target = argc > 1 ? UF_CUDASIM : UF_CPU};\n"
            "    %s;\n"
            "    if (f_ufunc(&x, &x, &options, NULL))\n        return 1;\n"
            "    printf(\"%%d %%d %%d|%%s|%%d\", v[0], v[1], v[2], f_ufunc_info.doc, %s);\n}\n",
            before, after);
    ck_assert_int_eq(fclose(file), 0);
}

TEST(line_endings_marks_and_encodings_change_nothing)
{
    write_text("k.c", "\xEF\xBB\xBF#include <ufunc.h>\r\n#include \"h.h\"\r\n"
                      "/* Latin-1: caf\xE9 */\r\n"
                      "/** Größe\r\n * twice. */\r\n"
                      "UF_VECTORIZE(name = f, \\\r\n in = (größe))\r\n"
                      "int doppelt(int *größe) { return TWICE(*größe); } // no newline");
    succeed("sed -i 's/Latin-1/NUL \\x00/' k.c");
    write_text("h.h", "\xEF\xBB\xBF// old Mac\r#define TWICE(x) \\\r(2 * (x))\r");
    write_main("", "0");
    ck_assert_str_eq(succeed("ufuncc k.c -o libk.a && " LINK " libk.a " LIBS " && ./main"),
                     "2 4 6|Größe\ntwice.|0");
}

TEST(an_error_points_at_its_column_in_any_encoding)
{
    write_text("k.c", "\xEF\xBB\xBF#include <ufunc.h>\r\n/* \xE9 */\r\nstatic int ü;\r\n"
                      "UF_VECTORIZE() int f(int é) { return é + ü++; }");
    const char *output = shell("ufuncc k.c -o libk.a").output;
    assert_contains(output, "k.c:4:44: error: 'ü' is mutable state");
    assert_contains(output, "ü++; }\n                                         ^\n");
}

TEST(a_no_break_space_is_refused_in_code_alone)
{
    write_source("UF_VECTORIZE() int f(int x) { return x\xC2\xA0+ 1; }");
    assert_contains(shell("ufuncc -w k.c --emit -o k").output, "has a Unicode space");
    succeed("test ! -e k.uf.c");

    write_source("/* \xC2\xA0 */ UF_VECTORIZE() int f(int x) { return \"\xC2\xA0\"[x]; }");
    ck_assert_str_eq(succeed("ufuncc k.c --emit -o k"), "");
}

TEST(a_doc_comment_stays_text)
{
    write_source("/// \"a\" */ #error %s @{x} ?\?/ \\n /* caf\xE9\nUF_VECTORIZE() int f(int x) { "
                 "return x; }");
    write_main("", "0");
    ck_assert_str_eq(
        succeed("ufuncc k.c -o libk.a && " LINK " -Wall -Werror libk.a " LIBS " && ./main"),
        "1 2 3|\"a\" */ #error %s @{x} ?\?/ \\n /* café|0");
}

TEST(a_file_name_stays_text)
{
    const char *folder = "d=\"a b'\\\"\\$(touch ran);é#*=|\"";

    write_source("#include <assert.h>\n#include \"h.h\"\n"
                 "UF_VECTORIZE() int f(int x) { assert(x); return x * N; }");
    write_main("", "0");
    succeed("%s; mkdir \"$d\"; mv k.c \"$d\"; echo '#define N 3' >\"$d/h.h\"", folder);
    ck_assert_str_eq(
        succeed("%s; ufuncc -g -MMD --targets=cpu,cudasim \"$d/k.c\" -o libk.a && " LINK
                " libk.a " LIBS " && ./main cudasim",
                folder),
        "3 6 9||0");
    write_text("Makefile", "libk.a:\n\ttouch $@\ninclude libk.d\n");
    succeed("make -q");
    ck_assert_int_eq(shell("%s; touch -d tomorrow \"$d/h.h\"; make -q", folder).status, 1);
    succeed("test ! -e ran");
}

TEST(a_binary_only_function_works_on_the_cpu)
{
    write_text("closed.c", "static int sum; int accumulate(int x) { return sum += x; }");
    write_source("UF_VECTORIZE(name = f, targets = (cpu)) int accumulate(int x);");
    write_main("int accumulate(int); accumulate(10)", "accumulate(0)");
    succeed("$CC -shared -fPIC closed.c -o libclosed.so; ufuncc k.c -L. -lclosed -o libk.so");
    ck_assert_str_eq(succeed(LINK " -L. -lk -lclosed " LIBS " && ./main"), "11 13 16||16");
}

/* Whether or not the program also links the library's own object. */
TEST_TIMES(state_is_the_programs_own, 2)
{
    write_text("counter.c", "static int sum;\nint step = 1;\n"
                            "static void store(int value) { sum = value; }\n"
                            "void reset(int value) { store(value); }\n"
                            "int total(void) { return sum; }\n"
                            "int add(int x) { return sum += x * step; }\n");
    write_source("int add(int);\nUF_VECTORIZE(targets = (cpu)) int f(int x) { return add(x); }");
    write_main("extern int step, total(void); void reset(int); reset(100); step = 2", "total()");
    succeed("ufuncc k.c counter.c -o libk.a");
    ck_assert_str_eq(succeed(LINK " %s libk.a " LIBS " && ./main", _i ? "counter.c" : ""),
                     "102 106 112||112");
}

TEST(printf_runs_once_for_each_element_and_assert_stops)
{
    write_source("#include <assert.h>\n#include <stdio.h>\n"
                 "UF_VECTORIZE() int f(int x) { assert(x < 9); return printf(\"<%d>\", x), x; }");
    write_main("v[2] = argc > 2 ? 9 : 3", "0");
    succeed("ufuncc --targets=cpu,cudasim k.c -o libk.a && " LINK " libk.a " LIBS);
    ck_assert_str_eq(succeed("./main"), "<1><2><3>1 2 3||0");
    ck_assert_int_eq(occurrences(succeed("./main cudasim"), "<"), 3);
    assert_contains(shell("./main cudasim 9").output, "k.c:5: f: Assertion `x < 9' failed");
}

TEST(an_assert_in_a_marked_loop_comes_before_the_load_that_it_guards)
{
    write_source("#include <assert.h>\n"
                 "static void check(long k, int n) { assert(k < n); }\n"
                 "UF_GUVECTORIZE() void f(int n, const int x[n], int y[n]) {\n"
                 "    long k = (long)x[0] << 40;\n"
                 "#pragma omp simd\n"
                 "    for (int i = 0; i < n; i++) { check(k, n); y[i] = x[i] - x[k]; }\n"
                 "}");
    write_text("main.c", "#include \"k.uf.h\"\n"
                         "int main(void) {\n"
                         "    static int v[1000] = {1};\n"
                         "    uf_array x = uf_view(v, UF_INT32, 1, &(int64_t){1000}), y = {0};\n"
                         "    return f_ufunc(&x, &y, &(uf_options){.target = UF_CUDASIM}, NULL);\n"
                         "}\n");
    succeed("ufuncc -O0 --targets=cudasim k.c -o libk.a && " LINK " libk.a " LIBS);
    assert_contains(shell("./main").output, "Assertion `k < n' failed");
}

/* Every instruction set is compiled, whichever this processor has. */
TEST(a_choice_of_a_narrow_number_compiles_beside_doubles)
{
    write_source(
        "UF_GUVECTORIZE(types = (int8, uint8, int16))\n"
        "void f(int n, const uf_t x[n], const double w[n], int y[n]) {\n"
        "#pragma omp simd\n"
        "    for (int i = 0; i < n; i++) { int a = x[i], b = y[i]; y[i] = w[i] > 0 ? a : b; }\n"
        "}");
    succeed("UFUNCC_FORCE_VECTORS=1 ufuncc --targets=cpu k.c -o libk.a");
    assert_contains(succeed("nm libk.a"), "f_ufunc");
}

TEST(a_table_of_a_megabyte_needs_no_const)
{
    write_source("static long table[] = {\n#include \"numbers\"\n};\n"
                 "UF_VECTORIZE() int f(int x) { return table[x * 43690]; }");
    write_main("", "0");
    succeed("seq -s, 0 7 917504 >numbers; ufuncc --targets=cudasim k.c -o libk.a");
    ck_assert_str_eq(succeed(LINK " libk.a " LIBS " && ./main cudasim"), "305830 611660 917490||0");
}

/* The aligned local keeps it out of vectors, and so leaves the copy to the C compiler. */
TEST(a_call_that_only_copies_within_one_object_is_kept)
{
    write_source("typedef struct { int a, b; } Pair;\n"
                 "typedef struct { Pair pairs[4]; } Table;\n"
                 "static void promote(Table *t, int k) { t->pairs[0] = t->pairs[k]; }\n"
                 "UF_VECTORIZE() int f(int k) {\n"
                 "    _Alignas(64) Table t = {{{7, 0}, {10, 0}, {20, 0}, {30, 0}}};\n"
                 "    promote(&t, k);\n"
                 "    return t.pairs[0].a;\n"
                 "}");
    write_main("", "0");
    succeed("ufuncc --targets=cpu,cudasim -fno-inline k.c -o libk.a && " LINK " libk.a " LIBS);
    ck_assert_str_eq(succeed("./main"), "10 20 30||0");
    ck_assert_str_eq(succeed("./main cudasim"), "10 20 30||0");
}

TEST(locals_start_as_zero_where_a_flag_says_so)
{
    if (shell("$CC -ftrivial-auto-var-init=zero -fsyntax-only -xc /dev/null").status != 0) {
        skip("locals_start_as_zero_where_a_flag_says_so", "the C compiler lacks the flag");
        return;
    }
    write_source("UF_VECTORIZE() int f(int x) {\n"
                 "    int k, a[2];\n"
                 "    struct { int *p; } s;\n"
                 "    if (x > 1) k = 5, a[x & 1] = 20, s.p = &k;\n"
                 "    return k + a[1] + (s.p ? 100 : 0);\n"
                 "}");
    write_main("", "0");
    succeed("ufuncc -w --targets=cpu,cudasim -ftrivial-auto-var-init=zero k.c -o libk.a && " LINK
            " libk.a " LIBS);
    ck_assert_str_eq(succeed("./main"), "0 105 125||0");
    ck_assert_str_eq(succeed("./main cudasim"), "0 105 125||0");
}

TEST(a_ufunc_cannot_have_the_name_of_the_runtime)
{
    write_source("UF_VECTORIZE() int uf(int x) { return x; }");
    assert_refused("ufuncc k.c -o libk.a", 1, "cannot be named 'uf'");
}

TEST(nvcc_is_left_nothing_to_fuse)
{
    if (!has_nvcc()) {
        skip("nvcc_is_left_nothing_to_fuse", "there is no nvcc");
        return;
    }
    write_source(
        "UF_VECTORIZE(types = (float32, float64, complex128))\n"
        "uf_t f(uf_t x, uf_t y)\n{\n    uf_t two = 2, a = x, b = y;\n    a /= 2;\n    b *= x;\n"
        "    return (a + y) + (b - x) + (x / 4 + y) + (y / two + x) + x * y;\n}");
    succeed("ufuncc --targets=cuda k.c --emit -o k && $NVCC -ptx -I\"$SOURCE/runtime/include\" "
            "k.uf.cu");
    assert_contains(read_text("k.uf.ptx"), "mul.rn.f64");
    ck_assert_int_eq(occurrences(read_text("k.uf.ptx"), "fma."), 0);
}

TEST(nvcc_takes_an_allocation_of_rows)
{
    if (!has_nvcc()) {
        skip("nvcc_takes_an_allocation_of_rows", "there is no nvcc");
        return;
    }
    write_source("#include <stdlib.h>\n"
                 "UF_VECTORIZE() float f(int k) {\n"
                 "    float (*rows)[3] = calloc(2, sizeof *rows);\n"
                 "    rows[k & 1][2] = 1;\n"
                 "    float corner = rows[1][2];\n"
                 "    free(rows);\n"
                 "    return corner;\n"
                 "}");
    succeed("ufuncc --targets=cuda k.c --emit -o k && $NVCC -ptx -I\"$SOURCE/runtime/include\" "
            "k.uf.cu");
    assert_contains(read_text("k.uf.ptx"), "f_int32_general");
}

TEST(the_tree_can_be_dumped_after_any_pass)
{
    write_source("UF_VECTORIZE() int f(int a, int b) { return a / b; }");
    assert_contains(succeed("ufuncc --dump=read k.c"), "binary / : int");
    assert_contains(succeed("ufuncc --dump=arithmetic k.c"), "builtin uf_div_int32 : int");
    assert_refused("ufuncc --dump=none k.c", 2, "'none' is not a pass; they are read, merge,");
}
