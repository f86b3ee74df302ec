/* What the command says of gufuncs: their signatures, their faults, and their marked loops. */
#include "command.h"

#include <stdio.h>

#define GU "UF_GUVECTORIZE()\n"
#define SIGNED(text) "UF_GUVECTORIZE(signature = \"" text "\")\n"
#define FIRST "double f(const double *x, int n) { return x[0]; }"

static const char *const signatures[][2] = {
    {GU "void f(int m, int n, const double a[m][n], double y[m]) { y[0] = a[0][0]; }",
     "(m,n)->(m)"},
    {GU "void f(int n, const int x[static n], int y[n * (n + 1) / 2][2]) { y[0][0] = *x; }",
     "(n)->(n*(n+1)/2,2)"},
    {GU "void f(int m, int n, const int a[m], const int b[n], int y[m > n ? m : n]) { *y = 1; }",
     "(m),(n)->(m>n?m:n)"},
    {"enum { SIDE = 3 };\ntypedef float Point[SIDE];\n" GU
     "float f(const Point p, float k) { return p[2]; }",
     "(3),()->()"},
    {GU "void f(double x, int degree, double y[degree + 1]) { y[0] = x; }", "()->(degree+1)"},
    {SIGNED(" ( n , 3 ) -> ( ) ") "double f(const double x[][3], int n) { return x[0][0]; }",
     "(n,3)->()"},
    {SIGNED("(m,n)->()") "int f(int m, int n, const int x[m * n]) { return x[1]; }", "(m,n)->()"},
};

TEST_TIMES(a_signature_is_read, LENGTH(signatures))
{
    char expected[100];

    write_source(signatures[_i][0]);
    snprintf(expected, sizeof expected, "  signature %s\n", signatures[_i][1]);
    assert_contains(succeed("ufuncc --explain k.c --emit -o k"), expected);
    succeed("$CC $(ufuncc --cflags) -Wall -Werror -fsyntax-only k.uf.c");
}

static const char *const faults[][2] = {
    {SIGNED("(n)") FIRST,
     "k.c:3:28: error: the signature is malformed: expected ',' or '->' at its end"},
    {SIGNED("(n,)->()") FIRST, "expected a dimension at \")->()\""},
    {SIGNED("(n|1)->()") FIRST, "expected ',' or ')' at \"|1)->()\""},
    {SIGNED("(n)->()x") FIRST, "expected ',' or the end"},
    {SIGNED("(99999999999999999999)->()") FIRST, "a number is too large"},
    {SIGNED("(n),(n)->()") FIRST,
     "has 2 inputs and 1 outputs, but 'f' has the inputs (x) and the outputs (out)"},
    {SIGNED("(n,0)->()") FIRST, "dimension 2 of 'x' is 0, but a fixed length must be positive"},
    {SIGNED("(n+1)->()") FIRST,
     "dimension 1 of 'x' is n+1, but only an output's can be an expression"},
    {SIGNED("(n,n?)->()") FIRST, "both with and without '?'"},
    {SIGNED("(n,3?)->()") FIRST, "only a name can be optional"},
    {SIGNED("(n)->(n)") FIRST,
     "'out' is the return value, so its shape in the signature must be ()"},
    {SIGNED("(n,n,n,n,n,n,n)->()") FIRST, "'x' has 7 core dimensions; the limit is 6"},
    {SIGNED("(n),()->()") "double f(const double *x, double n) { return n; }",
     "'n' is a size, so it must be an integer"},
    {SIGNED("(n,2)->()") "double f(int n, const double x[n][3]) { return 0; }",
     "does not agree with the array bounds of 'x'"},
    {"UF_VECTORIZE(signature = \"(n)->()\")\n" FIRST, "a signature is for UF_GUVECTORIZE"},
    {"UF_VECTORIZE()\ndouble f(int n, const double x[n]) { return 0; }",
     "'x' is an array, so it needs UF_GUVECTORIZE"},
    {GU "double f(const double x[], int n) { return x[n]; }",
     "give it array bounds or a signature"},
    {GU "double f(const double x[][3]) { return 0; }", "dimension 1 of 'x' has no length"},
    {"int g(int);\n" GU "void f(int n, const int x[n], int y[g(n)]) { *y = 1; }",
     "is not arithmetic on integer parameters"},
    {GU "double f(int n, double x[n]) { return x[1]; }", "add 'in = (x)'"},
    {GU "void f(int n, const int x[n], int c[n][n]) { for (int i = 0; i < n; i++) c[i][x[i]]++; }",
     "'out = (c)' to start from zero"},
    {"UF_GUVECTORIZE(identity = 0)\nint f(const int a[2], const int b[2]) { return 0; }",
     "a gufunc has no reductions"},
    {"UF_GUVECTORIZE(name = g)\nint a(const int x[2]) { return 0; }\n"
     "UF_GUVECTORIZE(name = g)\nint b(const long x[3]) { return 0; }",
     "must have the same signature"},
    {GU "int f(int n, const int x[n]) { int t[x[0]]; t[0] = 1; return t[0]; }",
     "the length of a local array must follow from the sizes"},
    {GU "int f(const int x[2]) {\n#pragma omp critical\nreturn x[0]; }", "no OpenMP directive but"},
    {GU "int f(const int x[2]) {\n#pragma omp simd\nwhile (x[0]) {} return 0; }",
     "right before a 'for'"},
    {GU "int f(const int x[2]) {\n#pragma omp simd colapse(2)\nfor (;;) {} }",
     "the clause 'colapse'"},
};

TEST_TIMES(a_faulty_gufunc_is_refused, LENGTH(faults))
{
    write_source(faults[_i][0]);
    assert_refused("ufuncc -w --targets=cpu,cudasim k.c -o libk.so", 1, faults[_i][1]);
}

static void write_loop(const char *loop)
{
    char source[600];

    snprintf(source, sizeof source,
             "static void set(double *at, int i) { at[i] = 1; }\n"
             "UF_GUVECTORIZE(out = (y))\ndouble f(int n, const double x[n], double y[n])\n"
             "{\n    double s = 0;\n%s\n    y[0] += 1;\n    return s;\n}",
             loop);
    write_source(source);
}

#define FOR "for (int i = 0; i < n; i++) "
#define SIMD "#pragma omp simd\n"

static const char *const marked[][2] = {
    {SIMD FOR "y[i] = x[i];", NULL},
    {SIMD FOR "{ double *at = y + i; set(at, 0); }", NULL},
    {SIMD "for (int i = 0; i < n / 2; i++) { y[2 * i] = 1; y[2 * i + 1] = y[2 * i]; }", NULL},
    {"#pragma omp simd reduction(max : s)\n" FOR "if (s < x[i]) s = x[i];", NULL},
    {SIMD FOR "s += x[i];", "'s' is carried from one iteration to the next"},
    {SIMD FOR "s = x[i];", "the last value of 's' may be used"},
    {"#pragma omp simd reduction(+ : s)\n" FOR "y[i] = s += x[i];", "running value of 's'"},
    {SIMD "for (int i = 1; i < n; i++) y[i] = y[i - 1];",
     "one iteration may use an element of 'y'"},
    {SIMD FOR "y[i] = y[n - 1 - i];", "one iteration may use an element of 'y'"},
    {SIMD FOR "*y += x[i];", "several iterations may write the same element of 'y'"},
    {SIMD FOR "set(y, i);", "several iterations may write the same element of 'y'"},
    {SIMD FOR "y[i / 2] += x[i];", "where it writes in 'y' does not follow"},
    {SIMD FOR "if (x[i] < 0) break;", "it can be left early"},
    {SIMD "for (int i = 1; i < n; i *= 2) y[i] = 1;", "it does not count"},
    {"#pragma omp parallel for if (n > 100) schedule(static, 8)\n" FOR "y[i] = x[i];", NULL},
    {SIMD "for (unsigned i = n - 1; i != -1U; i--) y[i] = x[i];", NULL},
    {"#pragma omp simd if (n++)\n" FOR "y[i] = 1;", "its 'if' clause has a call, an effect"},
    {"#pragma omp simd if (undeclared(n))\n" FOR "y[i] = 1;", "its 'if' clause has a call"},
    {"#pragma omp simd reduction(+ : s)\n" FOR "s *= x[i];", "does not update 's' by '+'"},
    {"#pragma omp simd safelen(4)\n" FOR "y[i] = 1;", "it has a 'safelen' clause"},
    {"#pragma omp simd reduction(+ : y[1:1])\n" FOR "y[1] += 1;", "or sections like 'a[:n]'"},
};

TEST_TIMES(explain_says_why_a_marked_loop_runs_in_order, LENGTH(marked))
{
    write_loop(marked[_i][0]);
    const char *output = succeed("ufuncc --explain --targets=cpu,cudasim k.c");
    if (marked[_i][1]) {
        ck_assert_msg(occurrences(output, "k.c:9 runs in order, because ") == 2 &&
                          occurrences(output, marked[_i][1]) == 2,
                      "%s", output);
    } else {
        assert_contains(output, "k.c:9 runs several iterations at once");
        assert_contains(output, "k.c:9 is shared by the team");
    }
}

#define ON_Y(op) "#pragma omp parallel for reduction(" op " : y[:n])\n" FOR

static const char *const arrays[][2] = {
    {ON_Y("+") "y[i % 7] += x[i];", NULL},
    {ON_Y("+") "{ y[0]++; y[i / 2] = y[i / 2] - x[i]; }", NULL},
    {"int h[2][3] = {0};\n#pragma omp simd reduction(| : h)\n" FOR
     "h[i & 1][2] |= i;\ns = h[0][2];",
     NULL},
    {ON_Y("+") "y[i % 7] *= x[i];", "it does not update 'y' by '+' alone"},
    {ON_Y("+") "y[0] = y[1] + x[i];", "it does more with 'y' than update one element"},
    {ON_Y("+") "set(y, i);", "it does more with 'y' than update one element"},
    {ON_Y("+") "{ double t = y[i % 7]; y[0] += t; }", "it uses the running value of 'y'"},
    {ON_Y("max") "if (x[i] > y[0]) y[0] = x[i];", "'max' is for arrays of integers only"},
    {"double *z = y + 1;\n" ON_Y("+") "y[1] += z[0];", "it may reach 'y' through another pointer"},
    {"#pragma omp simd reduction(+ : y[:n])\nfor (int i = 0; i < (int)y[0]; i++) y[0] -= 1;",
     "its bound or its step may depend on what it writes in 'y'"},
    {"#pragma omp simd reduction(+ : y[:n++])\n" FOR "y[0] += 1;", "or sections like 'a[:n]'"},
    {"#pragma omp simd reduction(+ : y[:)\n" FOR "y[0] += 1;", "or sections like 'a[:n]'"},
};

TEST_TIMES(threads_share_a_loop_that_only_reduces_an_array, LENGTH(arrays))
{
    write_loop(arrays[_i][0]);
    const char *output = succeed("ufuncc --explain --targets=cpu,parallel,cudasim k.c");
    assert_contains(output, arrays[_i][1] ? arrays[_i][1] : "it reduces the array");
    ck_assert_int_eq(occurrences(output, "is shared by the team"), arrays[_i][1] == NULL);
    ck_assert_int_eq(occurrences(output, "threads share it"), arrays[_i][1] == NULL);
}

/* Without optimisation, nothing moves the division to where the loop is known to be long. */
TEST(the_length_of_a_section_may_divide_by_zero)
{
    write_loop("#pragma omp simd reduction(+ : y[:n / (n - 1)])\n"
               "for (int i = 1; i < n; i++) y[0] += x[i];");
    write_text("main.c", "#include \"k.uf.h\"\n"
                         "int main(void)\n{\n"
                         "    double v[3] = {0};\n"
                         "    int64_t one[] = {1};\n"
                         "    uf_array x = uf_view(v, UF_FLOAT64, 1, one);\n"
                         "    uf_array s = uf_view(v + 1, UF_FLOAT64, 0, NULL);\n"
                         "    uf_array y = uf_view(v + 2, UF_FLOAT64, 1, one);\n"
                         "    return f_ufunc(&x, &s, &y, NULL, NULL) != UF_OK || v[2] != 1;\n}\n");
    succeed("ufuncc -O0 k.c -o libk.a");
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -o main && ./main");
}

static const struct {
    const char *body;
    int is_even;
} estimates[] = {
    {FOR "s += x[i];", 1},
    {"__builtin_memcpy(&s, x, sizeof s);", 1},
    {"__builtin_memcpy(y, x, n * sizeof *y);", 0},
    {"int k;\nfor (k = 0; k < n; k++) s += x[k];\nk = s;\nfor (int j = 0; j < k; j++) s /= 2;", 0},
};

/* The runtime chooses threads, and how long Ctrl-C waits, by an estimate that it can trust. */
TEST_TIMES(an_estimate_is_trusted_only_if_it_has_every_loop, LENGTH(estimates))
{
    write_loop(estimates[_i].body);
    const char *code = succeed("ufuncc k.c --emit -o k && grep -F .flags k.uf.c");
    ck_assert_int_eq(occurrences(code, "UF_FORMS_EVEN"), estimates[_i].is_even);
}

TEST(the_distance_between_two_pointers_is_not_taken_for_zero)
{
    write_source("static double sum(const double *p, const double *end)\n"
                 "{ double s = 0; for (long i = 0; i < end - p; i++) s += p[i]; return s; }\n" GU
                 "double f(int n, const double x[n]) { return sum(x, x + n); }");
    const char *code = succeed("ufuncc k.c --emit -o k && grep -F .flags k.uf.c");
    ck_assert_int_eq(occurrences(code, "UF_FORMS_EVEN"), 0);
}

/* The last of the 33 rows does not fill a vector. */
TEST_TIMES(equal_rows_get_equal_bits_in_a_looser_mode, 2)
{
    write_source(GU "void f(int n, const double x[n], double y[n])\n"
                    "{ double s = 1; " FOR "y[i] = s = s * x[i] * 0.1 + x[i] * 0.3; }");
    write_text("main.c", "#include \"k.uf.h\"\n"
                         "int main(void)\n{\n"
                         "    static double a[40][33], b[40][33];\n"
                         "    int64_t shape[] = {33, 40}, strides[] = {8, sizeof *a};\n"
                         "    uf_array x = uf_strided_view(a, UF_FLOAT64, 2, shape, strides);\n"
                         "    uf_array y = uf_strided_view(b, UF_FLOAT64, 2, shape, strides);\n"
                         "    for (int i = 0; i < 40 * 33; i++) a[i / 33][i % 33] = i / 33 / 7.0;\n"
                         "    int fails = f_ufunc(&x, &y, NULL, NULL) != UF_OK;\n"
                         "    for (int i = 0; i < 40; i++) fails |= b[i][0] != b[i][32];\n"
                         "    return fails;\n}\n");
    succeed("ufuncc --fp=%s k.c -o libk.a", _i ? "fast" : "fma");
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -o main && ./main");
}

static const char *const layouts[][2] = {
    {FOR "y[i] = s += x[i];", "across: an element of the loop shape in each lane of 64 bits\n"},
    {FOR "y[i] = s = x[i] > 0 ? s : x[i];\nconst double *p = s > 0 ? x : y;\ns = *p;",
     "not spaced or across, because of a pointer into a block that we cannot follow"},
    {"double own[n], *p = n > 4 ? own : &s;\n*p = x[0];\ns = *p;",
     "not across, because of a pointer to a local array that we cannot follow"},
};

TEST_TIMES(explain_lists_the_ways_that_a_call_can_get, LENGTH(layouts))
{
    write_loop(layouts[_i][0]);
    assert_contains(succeed("ufuncc --explain --targets=cpu k.c"), layouts[_i][1]);
}

/* There a member could reach into the bytes of the next thread. */
TEST(a_local_array_of_packed_structs_does_not_go_the_direct_way)
{
    write_loop("struct __attribute__((packed)) { char c; double d; } own[n];\n" FOR
               "own[i].d = x[i];\n" FOR "y[i] = own[n - 1 - i].d;");
    assert_contains(succeed("ufuncc -w --explain --targets=cudasim k.c"), "not direct");
}

static const char *const aligned[] = {
    SIMD "for (_Alignas(16) int i = 0; i < n; i++) y[i] = x[i];",
    "_Alignas(16) double t;\n#pragma omp simd private(t)\n" FOR "t = x[i], y[i] = t;",
    "_Alignas(16) double t = 0;\n#pragma omp simd reduction(+ : t)\n" FOR "t += x[i];\ns = t;"};

TEST_TIMES(a_marked_loop_with_an_aligned_variable_runs_in_order, LENGTH(aligned))
{
    write_loop(aligned[_i]);
    assert_contains(succeed("ufuncc --explain --targets=cpu k.c"),
                    "runs in order, because it has an aligned local");
}

static const char *const unmarked[][2] = {
    {FOR "s += x[i];", "put '#pragma omp simd reduction(+ : s)' before it"},
    {FOR "if (x[i] < s) s = x[i];", "reduction(min : s)'"},
    {FOR "y[i] = x[i];", "put '#pragma omp simd' before it"},
    {FOR "s = s / 2 + x[i];", NULL},
    {"for (int i = 1; i < n; i++) y[i] = y[i - 1] + x[i];", NULL},
    {"for (int i = 0; i < 3; i++) s += x[i];", NULL},
};

TEST_TIMES(a_loop_that_a_gpu_could_share_is_pointed_out, LENGTH(unmarked))
{
    write_loop(unmarked[_i][0]);
    ck_assert_str_eq(succeed("ufuncc k.c --emit -o k"), "");
    const char *output = succeed("ufuncc --targets=cuda k.c --emit -o k");
    if (unmarked[_i][1]) {
        assert_contains(output, "k.c:8:1: warning: this loop may be long");
        assert_contains(output, unmarked[_i][1]);
    } else {
        ck_assert_str_eq(output, "");
    }
}

static const struct {
    const char *body;
    int is_zeroed;
} fillings[] = {
    {FOR "for (int j = 0; j < n; j++) y[j][i] = x[i];", 0},
    {FOR "for (int j = 0; j < n; j++) { y[i][j] = 1; y[i][j] += x[j]; }", 0},
    {"for (int k = 0; k < n * n; k++) (*y)[k] = 1;", 0},
    {FOR "y[i][i] = 1;", 1},
    {FOR "for (int j = 1; j < n; j++) y[i][j] = 1;", 1},
    {FOR "for (int j = 0; j < i; j++) y[i][j] = 1;", 1},
    {FOR "for (int j = 0; j < n; j++) if (x[j]) y[i][j] = 1;", 1},
    {FOR "for (int j = 0; j < n; j++) { y[i][j] = 1; y[i][j] += y[j][i]; }", 1},
    {FOR "for (int j = 0; j < n; j++) { if (x[j]) break; y[i][j] = 1; }", 1},
    {"if (x[0]) return;" FOR "for (int j = 0; j < n; j++) y[i][j] = 1;", 1},
    {"n--;" FOR "for (int j = 0; j < n; j++) y[i][j] = 1;", 1},
    {"int m = n;" FOR "{ int row = i * m; for (int j = 0; j < m; j++) (*y)[row + j] = 1; }", 0},
    {FOR "{ int j; for (j = 0; j < n; j++) y[i][j] = 1; if (i < n - 1) y[i][j]++; }", 1},
    {FOR "{ int j = 0, k = j; for (j = 0; j < n; j++) y[i][k] = 1; }", 1},
    {"int k, *p = &k; for (k = 0; k < n * n; k++) { (*y)[k] = 1; ++*p; }", 1},
};

#define SQUARE "for (int i = 0; i < m; i++) for (int j = 0; j < m; j++) "

/* For y with these bounds. */
static const struct {
    const char *bounds, *body;
    int is_zeroed;
} runs_of_stores[] = {
    {"[2]", "y[0] = *x; y[1] = 1;", 0},
    {"[2]", "y[1] = *x; int k = y[1] * 2; *y = k; if (k) return; y[*x]++;", 0},
    {"[2]", "y[0] = y[1] = *x;", 0},
    {"[2][2]", "y[1][1] = 1; y[0][1] = 2; y[1][0] = -y[0][1]; y[0][0] = 3;", 0},
    {"[n][2]", FOR "{ y[i][1] = x[i]; y[i][0] = y[i][1]; }", 0},
    {"[2]", "y[0] = 1; y[0] = 2;", 1},
    {"[2]", "y[0] = 1; y[1] += 2;", 1},
    {"[2]", "y[0] = 1; y[1] = y[1] + 2;", 1},
    {"[2]", "y[0] = 1; y[*x] = 2;", 1},
    {"[2]", "y[0] = 1; if (*x) y[1] = 2;", 1},
    {"[2]", "y[0] = 1; if (*x) return; y[1] = 2;", 1},
    {"[2]", "y[0] = 1; y[1] = ({ if (*x) return; 2; });", 1},
    {"[2]", "y[0] = 1; int *p = y; y[1] = p[1];", 1},
    {"[2]", "y[0] = 1; *(char *)&y[1] = 2;", 1},
    {"[2]", "y[0] = 1; int k = 1, m = k; k--; y[1 + k - m] = 2;", 1},
    {"[2][2]", "y[0][0] = 1; y[1][0] = 2; y[1][1] = 3;", 1},
    {"[n][2]", "y[0][0] = 1; y[0][1] = 2;", 1},
    {"[n][2]", FOR "{ y[i][0] = 1; y[0][1] = 2; }", 1},
    {"[n * (n - 1)]", FOR "for (int j = 0; j < n - 1; j++) y[i * (n - 1) + j] = 1;", 0},
    {"[n - 1][n - 1]", "int m = n - 1;" SQUARE "y[i][j] = 1;", 0},
    {"[(n + 1) * (n + 1)]", "int m = n + 1;" SQUARE "y[i * m + j] = 1;", 0},
    {"[(n - 2) * (n - 2)]", "int m = n - 2;" SQUARE "y[i * m + j] = 1;", 1},
    {"[n * n]", "int m = 0 - n;" SQUARE "y[i * m + j] = 1;", 1},
    {"[n / 2]", "for (int i = 0; i < n / 2; i++) y[i] = 1;", 0},
    {"[n / 2]", "for (int i = 0; i < (unsigned char)n / 2; i++) y[i] = 1;", 1},
};

static int is_zeroed(const char *bounds, const char *body)
{
    char source[300];

    snprintf(source, sizeof source, GU "void f(int n, const int x[n], int y%s) { %s }", bounds,
             body);
    write_source(source);
    return occurrences(succeed("ufuncc --explain k.c"), "'y' is zeroed first");
}

TEST_TIMES(an_output_is_zeroed_unless_it_is_provably_overwritten, LENGTH(fillings))
{
    ck_assert_int_eq(is_zeroed("[n][n]", fillings[_i].body), fillings[_i].is_zeroed);
}

TEST_TIMES(several_stores_can_overwrite_an_output_between_them, LENGTH(runs_of_stores))
{
    ck_assert_int_eq(is_zeroed(runs_of_stores[_i].bounds, runs_of_stores[_i].body),
                     runs_of_stores[_i].is_zeroed);
}
