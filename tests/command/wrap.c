/* ufuncc --wrap. */
#include "command.h"

#include <stdio.h>
#include <string.h>

/* Gives the file that --wrap writes for one function, which is declared by what comes before its
 * body. That file must build. */
static const char *wrapped(const char *before, const char *function)
{
    char text[2048];

    snprintf(text, sizeof text, "%s\n%.*s;\n", before, (int)strcspn(function, "{"), function);
    write_text("lib.h", text);
    snprintf(text, sizeof text, "#include <stdio.h>\n#include <string.h>\n#include \"lib.h\"\n%s\n",
             function);
    write_text("lib.c", text);
    write_text("more.c", "#include <ufunc.h>\nUF_VECTORIZE() int more(int x) { return x; }\n");
    succeed("ufuncc --wrap lib.h lib.c -o wrap.c");
    succeed("ufuncc --targets=cpu,parallel,cudasim -w wrap.c lib.c more.c --emit -o k");
    return read_text("wrap.c");
}

static const char HELPERS[] =
    "typedef struct { double val, err; } pair; struct box { int at[2]; };\n"
    "struct tree { struct box boxes[2]; };\n"
    "static inline __attribute__((unused)) void uf_clear(double p[3]) { p[0] = p[1] = p[2] = 0; "
    "}\n";

static const struct {
    const char *function, *annotation;
} guesses[] = {
    {"double f(double x, int n) { return x * n; }", "UF_VECTORIZE()\ndouble f(double x, int n);"},
    {"void f(double x, double *y) { *y = x; }", "UF_VECTORIZE()"},
    {"double f(double *x) { return *x; }", "UF_VECTORIZE(in = (x))"},
    {"void f(double *x) { *x += 1; }", "UF_VECTORIZE(inout = (x))"},
    {"void f(int n, double *y) { *y = n; *y *= *y; }", "UF_VECTORIZE(out = (y))"},
    {"void f(int n, double *y) { if (n) *y = 1; *y *= 2; }", "(inout = (y))"},
    {"void f(int n, double *y) { if (n) *y = 1; else return; *y *= 2; }", "(out = (y))"},
    {"void f(int n, int *y) { if (n) goto end; *y = 1; end: ++*y; }", "(inout = (y))"},
    {"void f(int n, int *y) { switch (n) { case 0: *y = 1; break; default: ++*y; } }",
     "(inout = (y))"},
    {"void f(int n, int *y) { switch (n) { case 0: *y = 1; } ++*y; }", "(inout = (y))"},
    {"void f(int n, int *y) { switch (n) { case 0: *y = 1; break; default: *y = 2; } ++*y; }",
     "(out = (y))"},
    {"void f(double p[3]) { p[0] = 1; p[1] = p[0] + p[2]; }", "UF_GUVECTORIZE(inout = (p))"},
    {"void f(int n, double r[2][3]) { uf_clear(r[0]); uf_clear(r[1]); r[n][1]++; }", "(out = (r))"},
    {"void f(int n, double r[2][3]) { uf_clear(r[1]); r[0][n]++; }", "(inout = (r))"},
    {"void f(int n, double p[3]) { memset(p, 0, 24); double *q = p + n; ++*q; }", "(out = (p))"},
    {"void f(int n, double y[n]) { y[0] = 0; for (int i = 1; i < n; i++) y[i] += y[i - 1]; }",
     "(inout = (y))"},
    {"void f(int n, double y[n]) { for (int i = 0; i < n; i++) y[i] = i; y[0] += y[n - 1]; }",
     "(out = (y))"},
    {"void f(int n, double y[4]) { y[n] = 1; y[0] += y[1]; }", "(inout = (y))"},
    {"double f(int n, double x[n]) { return x[n - 1]; }",
     "UF_GUVECTORIZE(in = (x))\ndouble f(int n, double x[n]);"},
    {"pair f(pair a, pair *b) { b->val = b->err = a.val; return a; }",
     "VECTORIZE(fields = (out, a, b))"},
    {"void f(pair *a) { a->err = a->val; }", "(fields = (a), inout = (a))"},
    {"int f(const struct box *b, int i) { return b->at[i]; }", "UF_GUVECTORIZE(fields = (b))"},
    {"double f(int n, pair a[n]) { return a[n - 1].val; }", "UF_GUVECTORIZE(in = (a))"},
    {"int f(const struct tree *t, int i) { return t->boxes[i].at[0]; }", "UF_VECTORIZE()"},
    {"int f(char *name, const char *unit) { return name[1] + *unit; }", "(string = (name, unit))"},
    {"double *f(double x, double *y) { *y = x; return y; }", ")\ndouble *f(double x, double *y);"},
    {"double f(int n) { return n / 3.0L * n; }", "(targets = (cpu, parallel))"},
    {"int f(int n) { static int sum; return sum += n; }", "(targets = (cpu))"},
    {"int f(int n) { static int sum; long double x = n; return sum += (int)x; }",
     "(targets = (cpu))"},
};

TEST_TIMES(each_annotation_is_guessed, LENGTH(guesses))
{
    const char *text = wrapped(HELPERS, guesses[_i].function);

    assert_contains(text, guesses[_i].annotation);
    assert_contains(text, "Left out: 0.");
}

static const struct {
    const char *function, *reason;
} setbacks[] = {
    {"double f(const double *x, int n) { return x[n]; }", "give it a bound, as in x[n]"},
    {"double f(const double x[]) { return *x; }", "'x' seems to be an array"},
    {"long f(const struct timespec b[], int n) { return b[n].tv_sec; }", "as in b[n]"},
    {"void f(char *text) { strcpy(text, \"*/\"); }", "'text' points to one element"},
    {"int f(int (*g)(int)) { return g(1); }", "points to a function"},
    {"int f(int n, ...) { return n; }", "a fixed number of parameters"},
    {"void f(int n) { puts(\"\"); }", "has no output"},
    {"int f(void) { return 1; }", "it has no parameters"},
    {"int (*f(int n))(int) { return 0; }", "returns a pointer"},
    {"int f(int n) { _Atomic int a = n; return a; }", "give its object file"},
    {"int f(int n) { int absent(int); return absent(n); }", "the source of 'absent' is not given"},
};

TEST_TIMES(what_cannot_be_wrapped_is_a_comment_with_the_reason, LENGTH(setbacks))
{
    wrapped("#include <time.h>", setbacks[_i].function);
    const char *text = succeed("tr -d '\\n' <wrap.c | sed 's/ \\* / /g'");

    assert_contains(text, setbacks[_i].reason);
    assert_contains(text, "Left out: 1.");
}

static void write_library(void)
{
    succeed("mkdir -p lib out");
    write_text("lib/other.h", "double elsewhere(double x);\n");
    write_text("lib/lib.h",
               "\xef\xbb\xbf#include \"other.h\"\r\n#include <math.h>\r\n"
               "void fail(const char *why);\r\n"
               "double root(double), cube(double x), own(double x), absent(double x);");
    write_text("lib/lib.c",
               "#include \"lib.h\"\n#include <stdio.h>\n"
               "void fail(const char *why) { fputs(why, stdout); }\n"
               "double root(double x) { if (x < 0) fail(\"root\"); return sqrt(x); }\n"
               "double cube(double x) { if (x > 9) fail(\"cube\"); return x * x * x; }\n"
               "double own(double x) { return x; }\n");
}

TEST(the_summary_counts_by_cause_and_its_cure_works)
{
    write_library();
    const char *summary = succeed("ufuncc --wrap lib/lib.h lib/lib.c -o out/wrap.c");
    assert_contains(summary, "Functions: 5. On every target: 1. On the host only: 2. Left out: 2.");
    assert_contains(summary, "2  the source of 'fputs' is not given");
    assert_contains(summary, "UF_REPLACE(fail)");
    assert_contains(read_text("out/wrap.c"), summary);
    assert_contains(read_text("out/wrap.c"), "#include \"../lib/lib.h\"");
    succeed("ufuncc out/wrap.c lib/lib.c -o libk.a");

    write_text("out/rules.c", "#include <ufunc.h>\n"
                              "UF_REPLACE(fail) static void quiet(const char *why) {}\n"
                              "UF_VECTORIZE(name = mine) double own(double x);\n");
    assert_contains(succeed("ufuncc --wrap lib/lib.h out/*.c lib/lib.c -o out/wrap.c"),
                    "Functions: 3. On every target: 2. On the host only: 0. Left out: 1.");
    succeed("ufuncc --targets=cudasim out/*.c lib/lib.c --emit -o k");
}

TEST(a_function_may_be_a_macro_too_or_be_declared_by_a_typedef)
{
    write_text("lib.h", "double twice(double x);\n#define twice(x) (2 * (x))\n"
                        "typedef double curve(double);\ncurve half;\n");
    write_text(
        "lib.c",
        "double twice(double x) { return 2 * x; }\ndouble half(double x) { return x / 2; }\n");
    assert_contains(succeed("ufuncc --wrap lib.h lib.c -o wrap.c"), "On every target: 2.");
    assert_contains(read_text("wrap.c"), "double (twice)(double x);");
    assert_contains(read_text("wrap.c"), "double half(double);");
}

TEST(an_edited_file_is_never_overwritten)
{
    write_library();
    succeed("ufuncc --wrap lib/lib.h lib/lib.c -o wrap.c && sed -i 's/$/\\r/' wrap.c");
    succeed("ufuncc --wrap lib/lib.h lib/lib.c -o wrap.c && cp wrap.c longer.c");
    succeed(
        "sed -i 's/UF_VECTORIZE()/UF_VECTORIZE(name = mine)/' wrap.c; echo '// mine' >>longer.c");
    assert_refused("ufuncc --wrap lib/lib.h lib/lib.c -o wrap.c", 1, "did not write");
    assert_refused("ufuncc --wrap lib/lib.h lib/lib.c -o longer.c", 1, "did not write");
    assert_refused("ufuncc --wrap lib/lib.h lib/lib.c -o lib/lib.c", 1, "did not write");
}

TEST(bad_input_to_wrap_is_an_error)
{
    write_library();
    write_text("empty.h", "extern int x;\n");
    write_text("broken.h", "int f(int x) int y;\n");
    write_text("rules.c", "#include <ufunc.h>\nUF_CONST(nothing)\n");
    assert_refused("ufuncc --wrap absent.h lib/lib.c -o wrap.c", 1, "cannot read 'absent.h'");
    assert_refused("ufuncc --wrap empty.h lib/lib.c -o wrap.c", 1, "declares no function");
    assert_refused("ufuncc --wrap broken.h -o wrap.c", 1, "broken.h:1:");
    assert_refused("ufuncc --wrap lib/lib.h rules.c lib/lib.c -o wrap.c", 1, "named 'nothing'");
    assert_refused("ufuncc --wrap lib/lib.h lib/lib.c -o libk.a", 2, "add -o wrap.c");
    assert_refused("ufuncc --wrap lib/lib.h --emit -o wrap.c", 2, "builds nothing");
}
