/* What the benchmarks count on, seen in the compiled code and not by time. */
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each loop for AVX2 and AVX-512, and its instructions of floating-point arithmetic: on the widest
 * registers, and on single numbers; then its calls of the scalar math library. The vector form of
 * a function counts for each loop that calls it. */
static const char COUNT_INSTRUCTIONS[] =
    "objdump -d --no-show-raw-insn libw.so | awk '"
    "/^[0-9a-f]+ <.*>:$/ { name = substr($2, 2, length($2) - 3); sub(/[.](constprop|isra).*/, "
    "\"\", name); wide = name ~ /512/ ? \"zmm\" : "
    "\"ymm\" }"
    "name !~ /_avx(2|512)$/ { next } { vector[name] += 0 }"
    "$2 ~ /^v(add|sub|mul|div|sqrt|fn?m)[a-z0-9]*p[sd]$|^vpaddb$/ && index($0, wide) { "
    "vector[name]++ }"
    "$2 ~ /^v(add|sub|mul|div|sqrt|fn?m)[a-z0-9]*s[sd]$/ { scalar[name]++ }"
    "$2 == \"call\" && $NF ~ /^<(exp|log|erfc|sin|cos|asin)f?@/ { calls[name]++ }"
    "$2 == \"call\" && $NF ~ /^<user_.*_vectors/ { form[name] = substr($NF, 2, length($NF) - 2) }"
    "END { for (name in vector) { f = name in form ? form[name] : \"\"; "
    "print name, vector[name] + (f ? vector[f] : 0), scalar[name] + scalar[f] + calls[name] + "
    "calls[f] } }' >counts";

static const char *const wholly_vector[] = {
    "axpy_float32",      "plus_uint8",        "plus_float32",          "plus_float64",
    "gaussian_float32",  "gaussian_float64",  "black_scholes_float32", "black_scholes_float64",
    "haversine_float64", "piecewise_float64", "mandelbrot_float32",    "mandelbrot_float64",
    "legendre_int32"};

/* These finish in scalar code, or have some for short blocks. */
static const char *const partly_vector[] = {"plus_float32_of_rows", "plus_float32_of_columns",
                                            "softmax_float32_cores_apart",
                                            "student_float64_blocks"};

static void assert_vectorised(const char *loop, const char *suffix, bool wholly)
{
    for (int i = 0; i < 2; i++) {
        const char *isa = i ? "avx512" : "avx2";
        char *rest;
        long vector = strtol(
            succeed("grep '^%s%s_%s ' counts >line && cut -d' ' -f2- line", loop, suffix, isa),
            &rest, 10);
        long scalar = strtol(rest, NULL, 10);
        ck_assert_msg(vector > 0 && !(wholly && scalar > 0),
                      "%s%s_%s has %ld vector and %ld scalar operations", loop, suffix, isa, vector,
                      scalar);
    }
}

TEST(the_benchmarks_vectorise)
{
    if (shell("test $(uname -m) = x86_64 && command -v objdump && test -z \"$SANITIZE\"").status) {
        skip("the_benchmarks_vectorise", "it needs x86-64, objdump and no sanitizer");
        return;
    }
    succeed("ufuncc \"$SOURCE/tests/bench/workloads.c\" -o libw.so");
    succeed("%s", COUNT_INSTRUCTIONS);
    for (int i = 0; i < LENGTH(wholly_vector); i++)
        assert_vectorised(wholly_vector[i], "_blocks", true);
    for (int i = 0; i < LENGTH(partly_vector); i++)
        assert_vectorised(partly_vector[i], "", false);
}

/* Whether a ufunc in libk.so has an instruction that matches, for AVX2 and for AVX-512. */
static void assert_instructions(const char *loop, const char *pattern, bool is_wanted)
{
    for (int i = 0; i < 2; i++) {
        const char *isa = i ? "avx512" : "avx2";
        succeed("objdump -d --no-show-raw-insn libk.so | "
                "awk '/>:$/ { on = /<(user_)?%s_.*_%s>/ } on' >code && grep -q ret code",
                loop, isa);
        ck_assert_msg((shell("grep -Eq '%s' code", pattern).status == 0) == is_wanted,
                      "%s for %s %s %s", loop, isa, is_wanted ? "lacks" : "has", pattern);
    }
}

TEST(complex_products_and_division_by_a_scalar_vectorise)
{
    if (shell("test $(uname -m) = x86_64 && command -v objdump && test -z \"$SANITIZE\"").status) {
        skip("complex_products_and_division_by_a_scalar_vectorise",
             "it needs x86-64, objdump and no sanitizer");
        return;
    }
    write_source("#include <complex.h>\n"
                 "UF_VECTORIZE() double complex scale(double complex a, double complex b) { return "
                 "a * b; }\n"
                 "UF_VECTORIZE() int escape(double complex c) {\n"
                 "    int n = 0;\n"
                 "    for (double complex z = c; n < 99 && creal(z) < 2; z = z * z + c) n++;\n"
                 "    return n;\n"
                 "}\n"
                 "static long rest(long a, long b) { return a % b; }\n"
                 "UF_VECTORIZE() long wrap(long a, long b) { return rest(a + b, b); }\n");
    const char *report = succeed("ufuncc --targets=cpu --explain k.c -o libk.so");
    assert_contains(report, "a block that gives a NaN is done again");
    assert_contains(report, "division by a scalar operand is a multiplication");
    assert_instructions("scale", "vmulpd.*[yz]mm", true);
    assert_instructions("scale", "vfn?m", false);
    assert_instructions("escape", "vmulpd.*[yz]mm", true);
    assert_instructions("wrap", "vpmuludq.*[yz]mm", true);
    assert_contains(report, "the last few elements in a long loop are done again together");
}

/* The linker sends the calls of tgamma through a counter. The first blocks never reach it. */
TEST(work_on_a_scalar_is_done_once)
{
    write_source("UF_VECTORIZE()\n"
                 "double scaled(double x, double k) {\n"
                 "    double next = k + 1;\n"
                 "    if (x < 100) return -1;\n"
                 "    return x * tgamma(next);\n"
                 "}");
    write_text("main.c",
               "#include \"k.uf.h\"\n#include <stdio.h>\n"
               "static int calls;\n"
               "double __real_tgamma(double);\n"
               "double __wrap_tgamma(double x) { return calls++, __real_tgamma(x); }\n"
               "static double xs[4096], ks[4096], ys[4096];\n"
               "static void report(uf_array x, uf_array k) {\n"
               "    uf_array y = uf_view(ys, UF_FLOAT64, x.ndim, x.shape);\n"
               "    double sum = calls = 0;\n"
               "    scaled_ufunc(&x, &k, &y, &(uf_options){.target = UF_CPU}, NULL);\n"
               "    for (int i = 0; i < 4096; i++) sum += ys[i];\n"
               "    printf(\"%d %.0f\\n\", calls, sum);\n"
               "}\n"
               "int main(int argc, char **argv) {\n"
               "    if (argc > 1) return !printf(\"%s\", uf_cpu_isa());\n"
               "    for (int i = 0; i < 4096; i++) xs[i] = i, ks[i] = 3 + i % 2;\n"
               "    int64_t all[] = {4096}, rows[] = {2, 2048}, column[] = {2, 1};\n"
               "    report(uf_view(xs, UF_FLOAT64, 1, all), uf_float(3));\n"
               "    report(uf_view(xs, UF_FLOAT64, 2, rows), uf_view(ks, UF_FLOAT64, 2, column));\n"
               "    report(uf_view(xs, UF_FLOAT64, 1, all), uf_view(ks, UF_FLOAT64, 1, all));\n"
               "}\n");
    assert_contains(succeed("ufuncc $SANITIZE --explain k.c -o libk.a"),
                    "scalar operands is done once");
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -Wl,--wrap=tgamma -o main");
    /* One block makes the calls, from element 100 to its end. With a column, so does a block of the
     * next row. */
    const char *isa = succeed("./main isa");
    int lanes = strcmp(isa, "avx512") == 0 ? 32 : strcmp(isa, "avx2") == 0 ? 16 : 8;
    int first = lanes - 100 % lanes;
    char expected[64];
    snprintf(expected, sizeof expected, "%d 50289560\n%d 163517336\n3996 125742032\n", first,
             first + lanes);
    ck_assert_str_eq(succeed("./main"), expected);
}

/* Its vectors would take minutes to compile, and lose to the scalar code's table of jumps. */
TEST(a_helper_with_a_very_long_switch_runs_lane_by_lane)
{
    write_source("#include <math.h>\n"
                 "#define FOUR(f, k) f(k) f(k + 1) f(k + 2) f(k + 3)\n"
                 "#define SIXTEEN(f, k) FOUR(f, k) FOUR(f, k + 4) FOUR(f, k + 8) FOUR(f, k + 12)\n"
                 "#define MANY(f, k) SIXTEEN(f, k) SIXTEEN(f, k + 16) SIXTEEN(f, k + 32)\n"
                 "#define CASE(k) case k: return x * (k);\n"
                 "#define CASES MANY(CASE, 0) MANY(CASE, 48) MANY(CASE, 96) MANY(CASE, 144)\n"
                 "static double pick(double x, int n) { switch (n) { CASES } return 0; }\n"
                 "UF_VECTORIZE() double alone(double x, int n) { switch (n) { CASES } return 0; }\n"
                 "UF_VECTORIZE() double around(double x, int n) {\n"
                 "    for (int i = 0; i < 50; i++) x = sin(x) + exp(-x * x);\n"
                 "    return pick(x, n);\n"
                 "}");
    const char *report = succeed("ufuncc --targets=cpu --explain k.c");
    assert_contains(report, "not vectorised, because of hundreds of branches");
    assert_contains(report, "a call of pick runs lane by lane");
}
