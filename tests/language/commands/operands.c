/* What a function may do with its pointers, and that one run tells all that is wrong. */
#include "command/command.h"

#include <stdio.h>

static void write_function(const char *function)
{
    char source[1500];

    snprintf(source, sizeof source,
             "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
             "static void load(void *to, const void *from) { memcpy(to, from, 16); }\n"
             "static void copy(void *to, const void *from, size_t n) { memcpy(to, from, n); }\n"
             "static void put(void *to, int width) { if (width == 4) { *(int *)to = 1; return; } "
             "*(long *)to = 1; }\n"
             "static const char *same(const char *text) { return text; }\n"
             "static int length(const char *text) { return strlen(text); }\n"
             "typedef struct { const char *at; int n; } Text;\n"
             "static int next(Text *t) { return *t->at++; }\n"
             "static int eat(const char **at) { int n = 0; while (*(*at)++) n++; return n; }\n"
             "static int sum(Text t) { int s = 0; for (int i = 0; i < t.n; i++) s += t.at[i]; "
             "return s; }\n"
             "static Text text(const char *at, int n) { return (Text){at, n}; }\n"
             "static int second(const char *at) { return at[1]; }\n"
             "static void shorten(int *n) { *n = 1; }\n"
             "UF_VECTORIZE(targets = (cpu)) %s",
             function);
    write_source(source);
}

static const char *const beyond[] = {
    "int f(const char *p) { return strlen(p); }",
    "int f(const char *p) { return strcmp(p, \"km\"); }",
    "int f(const char *p) { return strncmp(p, \"km\", 2); }",
    "int f(const unsigned char *p) { return length((const char *)p); }",
    "int f(const char *p) { return atoi(p); }",
    "int f(const char *p) { return strlen(same(p)); }",
    "void f(int n, char *p) { sscanf(\"no\", \"%s\", p); }",
    "void f(int n, int *p) { put(p, 8); }",
    "void f(int n, double *p) { size_t size = 4 * sizeof *p; memset(p, 0, size); }",
    "double f(const double *p) { double v[4]; copy(v, p, sizeof v); return v[3]; }",
    "int f(const char *p) { printf(\"%s\", p); return 0; }",
    "int f(const char *p, int n) { return memchr(p, 1, n) != 0; }",
    "void f(int n, char *p) { strcpy(p, \"no\"); }",
    "void f(int n, char *p) { snprintf(p, 8, \"%d\", n); }",
    "void f(int n, double *p) { memset(p, 0, n * sizeof *p); }",
    "double f(const double *p) { double v[2]; memcpy(v, p, sizeof v); return v[1]; }",
    "double f(const double *p) { double v[2]; load(v, p); return v[1]; }",
    "double f(const float *p) { return *(const double *)p; }",
    "int f(const int *p) { return ((const char *)p)[4]; }",
    "double f(const double *p) { return ((const struct { double x, y; } *)p)->y; }",
    "void f(double x, float *p) { modf(x, (double *)p); }",
    "void f(int n, int *p) { __builtin_add_overflow(n, n, (long *)p); }",
    "int f(const char *p) { Text t = {p}; return strlen(t.at); }",
    "int f(const char *p) { Text t; t.at = p; int n = 0; while (next(&t)) n++; return n; }",
    "int f(const char *p) { Text t = {p}; next(&t); return next(&t); }",
    "int f(const char *p) { Text t = {p}, u = t; return u.at[-1]; }",
    "int f(const char *p) { return eat(&p); }",
    "int f(const char *p) { return sum(text(p, 2)); }",
    "int f(const char *p, int n) { return sum((Text){p, n}); }",
    "int f(const char *p, int k) { Text t = {p}; return t.at[k]; }",
    ("int f(const char *p) { Text t = {p}; while (*t.at >= '0' && *t.at <= '9') t.at++; return "
     "*t.at; }"),
    "int f(const char *p) { size_t (*g)(const char *) = strlen; return g(p); }",
    ("int f(const char *p) { static int (*const g[])(const char *) = {length, second}; return "
     "g[1](p); }"),
    "int f(const char *p) { static const char *at; at = p; return at[1]; }",
    ("double f(const double *a, const double *p) { const double *v[] = {a, p}; return *v[0] + "
     "v[1][1]; }"),
    "void f(double x, double *p) { double *v[] = {p}; for (int i = 0; i < 3; i++) v[0][i] = x; }",
    "void f(int n, int *p) { char *at = (char *)p; for (int i = 0; i < 8; i++) *at++ = 0; }",
};

TEST_TIMES(reaching_past_one_element_is_refused, LENGTH(beyond))
{
    write_function(beyond[_i]);
    assert_refused("ufuncc -w k.c -o libk.so", 1,
                   "'p' points to one element, but 'f' reaches beyond");
}

TEST(a_call_of_the_library_by_a_pointer_is_blamed_where_it_is_made)
{
    write_source("#include <string.h>\nUF_VECTORIZE() int f(const char *p)\n"
                 "{ size_t (*length)(const char *) = strlen; return length(p); }");
    assert_contains(shell("ufuncc --explain k.c 2>&1 | grep 'points to one element'").output,
                    "k.c:");
}

static const char *const within[] = {
    "int f(const char *p) { return strncmp(p, \"k\", 1); }",
    "int f(const char *p) { printf(\"%c %p\", *p, (const void *)p); return 0; }",
    "long f(const double *p) { long v; memcpy(&v, p, sizeof v); return v; }",
    "long f(const long *p, int n) { long v = 0; memcpy(&v, p, n & 7); return v; }",
    "int f(const int *p) { return ((const char *)p)[3]; }",
    ("int f(const char *p) { char c; copy(&c, p, 1); printf(\"%.1s\", p); return c + strcmp(p, "
     "\"\"); }"),
    "void f(int n, int *p) { put(p, sizeof *p); }",
    ("void f(int n, int *p) { switch (sizeof *p) { case 8: memset(p, 1, 8); break; case 4: *p = 1; "
     "} }"),
    "int f(const int *p) { return ((const struct { short a, b; int c; } *)p)->b; }",
    "double f(const double _Complex *p) { double v[2]; load(v, p); return v[1]; }",
    "double f(const double _Complex *p) { return ((const struct { double x, y; } *)p)->y; }",
    "void f(double x, double _Complex *p) { ((struct { double x, y; } *)p)->y = x; }",
    "void f(double x, double *p) { modf(x, p); }",
    "int f(const char *p) { Text t = {p}; return next(&t); }",
    "int f(const char *p) { return sum(text(p, 1)); }",
    "int f(const char *p, int n) { return sum(text(p, n & 1)) + sum(text(p, n > 0)); }",
    "int f(const char *p, int n) { return n > 1 ? 0 : sum(text(p, n)); }",
    "int f(const char *p, _Bool n) { return sum(text(p, n)); }",
    "int f(const char *p) { Text t = {p, 9}; shorten(&t.n); return sum(t); }",
    "int f(const char *p) { Text t = {p, abs(-1)}; if (t.n < 2) return 0; return t.at[1]; }",
    "int f(const char *p, int k) { Text t = {p, 1}; return k >= 0 && k < t.n ? t.at[k] : 0; }",
    "int f(const char *p) { Text t = {p}; int c = *t.at; t.at = \"km\"; return c + t.at[1]; }",
    ("int f(const char *p) { Text t = {p}, u = {\"km\"}; memcpy(&t, &u, sizeof t); return t.at[1]; "
     "}"),
    "int f(const char *p, int k) { const char *v[] = {p, p}; v[k & 0] = \"km\"; return v[0][1]; }",
    "int f(const char *p) { const char *v[] = {p, \"km\"}; return v[0][0] + v[1][1]; }",
    ("int f(const char *p) { Text t = {p}; int s = 0; for (size_t i = 0; i < 1; i--) s += t.at[i]; "
     "return s; }"),
    ("int f(const char *p) { Text t = {p}; int s = 0; while (t.at < p + 0 || !s) s += 1 + "
     "!next(&t); return s; }"),
    "int f(const char *p) { Text t = {p, abs(-1)}; char c; memcpy(&c, t.at, t.n); return c; }",
    ("int f(const char *p) { Text t = {p}; goto set; use: return t.at[1]; set: t.at = \"km\"; goto "
     "use; }"),
    "int f(const char *p) { int (*g)(const char *) = second; int c = g(\"km\"); return c + *p; }",
    "void f(int n, int *p) { char *at = (char *)p; for (int i = 0; i < 4; i++) *at++ = 0; }",
    "int f(const int *p, int k) { const char *end = (const char *)p + 3; return end[-k]; }",
    ("int f(const int *p, int n) { int s = 0; for (int i = 3; i < n; i++) s += ((const char "
     "*)p)[i]; return s; }"),
};

TEST_TIMES(staying_within_one_element_is_accepted, LENGTH(within))
{
    write_function(within[_i]);
    assert_contains(succeed("ufuncc -w --explain k.c"), "f(");
}

TEST(an_output_that_is_seen_as_structs_is_read_only_where_it_is_read)
{
    write_source("typedef struct { double x, y; } Point;\n"
                 "UF_GUVECTORIZE() void f(int n, const double x[n], double y[n][2])\n"
                 "{ for (int i = 0; i < n; i++) ((Point *)y)[i].x = x[i]; }");
    assert_contains(succeed("ufuncc --explain k.c"), "'y' is zeroed first");
    succeed("sed -i 's/x = x/x += x/' k.c");
    assert_refused("ufuncc --explain k.c", 1, "reads its output 'y' before writing it");
}

TEST(a_write_to_an_input_names_the_calls_that_lead_there)
{
    write_source(
        "static void add(double a[2], double sum[2]) { sum[0] += a[0]; }\n"
        "static void middle(double w[2]) { double d[2] = {1, 2}; add(d, w); }\n"
        "UF_GUVECTORIZE(in = (v))\n"
        "double outer(double v[2]) { double t[2] = {0}; add(v, t); middle(v); return *t; }");
    assert_contains(shell("ufuncc --explain k.c").output, "through outer -> middle -> add\n");
}

TEST(one_run_names_every_ufunc_that_is_at_fault)
{
    write_source(
        "#include <errno.h>\nstatic int misses;\n"
        "static double safe(double x) { return x < 0 ? misses++, 0 : x; }\n"
        "UF_VECTORIZE() double first(double x) { return safe(x); }\n"
        "UF_VECTORIZE(types = (float32, float64)) uf_t second(uf_t x) { return safe(x); }\n"
        "UF_VECTORIZE() void third(double *x) {}\n"
        "UF_VECTORIZE() int fourth(int n) { return (int)log(n) + errno; }\n"
        "UF_GUVECTORIZE() int fifth(const int k[1]) { int t[*k]; return *t = 1; }\n");
    const char *output = shell("ufuncc -w --targets=cpu,cudasim --explain k.c").output;

    ck_assert_int_eq(occurrences(output, "error: 'misses' is mutable state"), 1);
    ck_assert_int_eq(occurrences(output, "ufunc 'first' reaches it through first -> safe"), 1);
    ck_assert_int_eq(occurrences(output, "ufunc 'second' reaches it through second -> safe"), 1);
    assert_contains(output, "'third' never writes its output");
    assert_contains(output, "error: 'errno' is read here");
    assert_contains(output, "must follow from the sizes of 'fifth'");
}

TEST(a_table_is_mutable_if_const_is_cast_away_from_a_pointer_to_it)
{
    write_source("static int t[2];\nstatic struct { const int *at; } holder = {t};\n"
                 "UF_VECTORIZE() int top(int n) { return t[n] + *holder.at; }");
    succeed("ufuncc --explain k.c; echo 'void set(void) { *(int *)holder.at = 1; }' >>k.c");
    assert_refused("ufuncc --explain k.c", 1, "'t' is mutable state");
}

TEST(explain_promises_no_vectors_that_are_up_to_the_c_compiler)
{
    write_source("UF_VECTORIZE() double f(double n, double x) { return n * x; }\n"
                 "UF_VECTORIZE() int g(int n, int x) { return n < x ? n + x : 3; }");
    const char *output = succeed("ufuncc --explain k.c");

    ck_assert_int_eq(occurrences(output, "left to the C compiler"), 2);
    ck_assert_int_eq(occurrences(output, "vector"), 0);
}
