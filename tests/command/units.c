/* Large programs: their units, the helpers that are not inlined, and how many compilers run. */
#include "command.h"

#define IN_UNITS "UFUNCC_UNIT_NODES=1 ufuncc $SANITIZE -O1 "

/* All three ufuncs need the one table, counter and long helper. */
static void write_sharing_ufuncs(void)
{
    write_source(
        "#define TWICE(s) s s\n"
        "#define STEPS TWICE(TWICE(TWICE(TWICE(TWICE(x = x < 0 ? -x : x + table[n & 1];)))))\n"
        "static double table[2];\n"
        "static int calls;\n"
        "__attribute__((constructor)) static void fill(void) { table[1] = 1; }\n"
        "static const double marks[] = {1, 2};\n"
        "static const double *mark(void) { return marks; }\n"
        "static double climb(double x, int n) { STEPS return x; }\n"
        "UF_VECTORIZE(targets = (cpu)) double a(double x) { return climb(x, ++calls); }\n"
        "UF_VECTORIZE(targets = (cpu)) double b(double x) { return climb(x, 1) + calls; }\n"
        "UF_VECTORIZE() double c(double x) { return x * (mark() == marks) * marks[1]; }");
    write_text("main.c",
               "#include \"k.uf.h\"\n#include <stdio.h>\n"
               "int main(void)\n{\n"
               "    double v = 1;\n"
               "    uf_array x = uf_view(&v, UF_FLOAT64, 0, NULL);\n"
               "    if (a_ufunc(&x, &x, NULL, NULL) || b_ufunc(&x, &x, NULL, NULL)) return 1;\n"
               "    c_ufunc(&x, &x, NULL, NULL);\n"
               "    printf(\"%g\", v);\n}\n");
}

TEST(units_share_state_and_constructors)
{
    write_sharing_ufuncs();
    ck_assert_int_eq(occurrences(succeed(IN_UNITS "-v k.c -o libk.a"), " -c "), 3);
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -o main");
    ck_assert_str_eq(succeed("./main"), "132");
    succeed(IN_UNITS
            "k.c -o libk.so && $CC $SANITIZE main.c ./libk.so $(ufuncc --cflags --libs) -o main");
    ck_assert_str_eq(succeed("./main"), "132");
}

TEST(the_units_of_two_libraries_do_not_meet)
{
    write_source("static const int table[] = {N, N + 1};\n"
                 "UF_VECTORIZE(name = F) static int f(int i) { return table[i]; }\n"
                 "UF_VECTORIZE(name = G) static int g(int i) { return -table[i]; }");
    write_text(
        "main.c",
        "#include \"one.uf.h\"\n#include \"two.uf.h\"\n#include <stdio.h>\n"
        "int main(void)\n{\n"
        "    int v = 0, w;\n"
        "    uf_array x = uf_view(&v, UF_INT32, 0, NULL), y = uf_view(&w, UF_INT32, 0, NULL);\n"
        "    g1_ufunc(&x, &y, NULL, NULL), printf(\"%d \", w);\n"
        "    g2_ufunc(&x, &y, NULL, NULL), printf(\"%d\", w);\n}\n");
    succeed(IN_UNITS "-DN=10 -DF=f1 -DG=g1 k.c -o libone.a");
    succeed(IN_UNITS "-DN=20 -DF=f2 -DG=g2 k.c -o libtwo.a");
    succeed("$CC $SANITIZE main.c libone.a libtwo.a $(ufuncc --cflags --libs) -o main");
    ck_assert_str_eq(succeed("./main"), "-10 -20");
}

TEST(a_string_has_one_address_in_all_units)
{
    write_source("static const char *const NAME = \"name\", *saved;\n"
                 "UF_VECTORIZE(targets = (cpu)) static int a(int x) { saved = NAME; return x; }\n"
                 "UF_VECTORIZE(targets = (cpu)) static int b(int x) { return saved == NAME; }");
    write_text("main.c",
               "#include \"k.uf.h\"\nint main(void)\n{\n    int v = 0;\n"
               "    uf_array x = uf_view(&v, UF_INT32, 0, NULL);\n"
               "    return a_ufunc(&x, &x, NULL, NULL) || b_ufunc(&x, &x, NULL, NULL) || !v;\n}\n");
    succeed(IN_UNITS "-O0 k.c -o libk.a && $CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) "
                     "-o main && ./main");
}

/* Neither function is light. `turn` leaves one number of its output unwritten. */
static void write_long_ufuncs(void)
{
    write_source(
        "#define TWICE(s) s s\n"
        "static void mix(double v[2], double by)\n"
        "{ TWICE(TWICE(TWICE(TWICE(v[0] = v[0] > by ? v[1] - v[0] : v[0] + by; v[1] += 1;)))) }\n"
        "UF_GUVECTORIZE(inout = (v))\n"
        "void turn(const double m[2][2], double v[2], double w[3])\n"
        "{ mix(v, m[0][1]); w[0] = v[1]; w[1] = m[1][0]; mix(w, m[1][1]); }\n"
        "UF_VECTORIZE() double last(double x) { double v[] = {x, 1}; mix(v, 3); return *v; }");
    write_text(
        "main.c",
        "#include \"k.c\"\n#include \"k.uf.h\"\n"
        "#define VIEW(a, n, ...) &(uf_array[]){uf_view(a, UF_FLOAT64, n, "
        "(int64_t[]){__VA_ARGS__})}[0]\n"
        "int main(int argc, char **argv)\n{\n"
        "    uf_options on = {.target = argc > 1 ? UF_CUDASIM : UF_CPU};\n"
        "    double m[2][2] = {{1, 2}, {3, 4}}, v[99][2], w[99][3], x[99];\n"
        "    for (int i = 0; i < 99; i++) v[i][0] = x[i] = i, v[i][1] = -i, w[i][2] = 5;\n"
        "    if (turn_ufunc(VIEW(m, 2, 2, 2), VIEW(v, 2, 99, 2), VIEW(w, 2, 99, 3), &on, NULL) ||\n"
        "        last_ufunc(VIEW(x, 1, 99), VIEW(x, 1, 99), &on, NULL)) return 2;\n"
        "    for (int i = 0; i < 99; i++) {\n"
        "        double a[2] = {i, -i}, b[3] = {0};\n"
        "        turn(m, a, b);\n"
        "        if (memcmp(a, v[i], 16) || memcmp(b, w[i], 24) || x[i] != last(i)) return 1;\n"
        "    }\n}\n");
}

TEST(a_large_programs_loops_give_the_same_values)
{
    write_long_ufuncs();
    succeed(IN_UNITS "--targets=cpu,cudasim k.c -o libk.a");
    succeed("$CC $SANITIZE -w -include string.h main.c libk.a $(ufuncc --cflags --libs) -o main");
    succeed("UF_ISA=sse2 ./main && UF_ISA=avx2 ./main && ./main && ./main cudasim");
}

TEST(a_large_programs_long_functions_get_one_kernel)
{
    write_long_ufuncs();
    succeed("ufuncc --targets=cudasim k.c --emit -o few");
    succeed(IN_UNITS "--targets=cudasim k.c --emit -o many");
    ck_assert_int_ge(occurrences(read_text("few.uf.cu"), "\nUF_LAUNCHER(turn_"), 2);
    ck_assert_int_eq(occurrences(read_text("many.uf.cu"), "\nUF_LAUNCHER(turn_"), 1);
    assert_contains(read_text("few.uf.cu"), "last_float64_packed");
    ck_assert_int_eq(occurrences(read_text("many.uf.cu"), "last_float64_packed"), 0);
}

TEST(a_tree_of_calls_is_not_inlined_all_the_way)
{
    write_source(
        "static double f0(double x) { return x > 1 ? pow(x, 0.3) * log(x) : sin(x); }\n"
        "#define LEVEL(f, g) static double f(double x) { return g(x + 1) * g(x / 2) - g(-x); }\n"
        "LEVEL(f1, f0) LEVEL(f2, f1) LEVEL(f3, f2) LEVEL(f4, f3)\n"
        "UF_VECTORIZE() double f(double x) { return f4(x); }");
    succeed("ufuncc --targets=cpu,cudasim k.c --emit -o k");
    assert_contains(read_text("k.uf.cu"), "UF_FUNCTION double user_f0(");
    assert_contains(read_text("k.uf.cu"), "UF_OUTLINE double user_f1(");
    assert_contains(read_text("k.uf.c"), "UF_VECTOR_OUTLINE void UF_COPY(user_f");
}

/* A compiler that notes how many of its kind are at work on a unit. Each waits up to a second for
 * as many as $WANTED. */
static void write_counting_compiler(void)
{
    write_source(
        "#define F(name) UF_VECTORIZE() int name(int x) { return x; }\nF(a) F(b) F(c) F(d)");
    write_text("counting",
               "case \"$*\" in '-c '*)\n"
               "    touch busy/$$\n"
               "    for i in $(seq 20); do [ $(ls busy | wc -l) -ge $WANTED ] || sleep 0.05; done\n"
               "    sleep 0.2; ls busy | wc -l >>counts; rm busy/$$\n"
               "esac\n"
               "exec $REAL_CC \"$@\"\n");
    succeed("mkdir busy");
}

#define COUNTED "export REAL_CC=\"$CC\" CC='sh counting' UFUNCC_UNIT_NODES=1; rm -f counts; "
#define MOST " && sort -n counts | tail -1"

TEST(j_says_how_many_compilers_run)
{
    write_counting_compiler();
    ck_assert_str_eq(succeed(COUNTED "WANTED=1 ufuncc -j1 k.c -o libk.a" MOST), "1\n");
    ck_assert_str_eq(succeed(COUNTED "WANTED=3 ufuncc -j 3 k.c -o libk.a" MOST), "3\n");
    assert_refused("ufuncc -j many k.c -o libl.a", 2, "'-j' needs a number");
    assert_refused("ufuncc -j0 k.c -o libl.a", 2, "'-j' needs a number");
}

/* Make complains if a token does not come back. */
TEST(makes_jobserver_bounds_two_runs_together)
{
    write_counting_compiler();
    write_text("Makefile", "all: libk.a libl.a\ninclude $(shell ufuncc --makefile)\n"
                           "$(call ufunc_library,libk.a,k.c)\n$(call ufunc_library,libl.a,k.c)\n");
    succeed("make -n && test ! -e libk.a");
    ck_assert_str_eq(succeed(COUNTED "WANTED=5 make -s -j5" MOST), "5\n");
    ck_assert_str_eq(succeed(COUNTED "WANTED=2 make -s -B -j2" MOST), "2\n");
}

TEST(a_long_build_shows_its_progress_only_on_a_terminal)
{
    if (shell("command -v script").status) {
        skip("a_long_build_shows_its_progress_only_on_a_terminal", "it needs script");
        return;
    }
    write_counting_compiler();
    assert_contains(
        succeed(COUNTED "WANTED=9 script -qec 'ufuncc -j1 k.c -o libk.a' log </dev/null"),
        "ufuncc: 3 of 4 files done");
    ck_assert_str_eq(succeed(COUNTED "WANTED=9 ufuncc -j2 k.c -o libk.a"), "");
}

TEST(a_very_long_gufunc_keeps_the_lengths_of_its_local_arrays)
{
    write_source("UF_GUVECTORIZE() double f(int n, const double x[n])\n{\n"
                 "int length = 2 * n + 1;\ndouble s = x[0];");
    succeed("seq -f 's = s * x[0] + %%g;' 3000 >>k.c; "
            "echo 'double work[length]; work[n] = s; return work[n]; }' >>k.c");
    succeed("ufuncc --targets=cudasim --dump=pieces k.c >tree");
    succeed("test $(grep -c '^function f' tree) -gt 2");
}
