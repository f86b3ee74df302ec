/* UF_REPLACE, UF_CONST, UF_PRIVATE, UF_INIT, `fields`, `string` and `defaults`, across files and
 * from C. tests/python/test_habits.py has their values on every target. */
#include "command.h"

#include <stdio.h>

#define F "UF_VECTORIZE() int f(int n) { return g(n); }"

static const struct {
    const char *source, *error;
} refusals[] = {
    {"UF_REPLACE() int g(int n) { return n; } " F, "takes the name of one function"},
    {"UF_CONST(a b) int g(int n) { return n; } " F, "takes the names of variables"},
    {"UF_INIT(g) int g(int n) { return n; } " F, "UF_INIT takes nothing"},
    {"UF_INIT() int g(int n) { return n; } " F, "must have no parameters"},
    {"int g(int n); UF_REPLACE(g) int x; " F, "UF_REPLACE must stand right before a function"},
    {"int g(int n); UF_REPLACE(g) int h(long n) { return 0; } " F, "the same type, 'int (int)'"},
    {"int g(int); UF_REPLACE(g) int a(int n) { return 0; } UF_REPLACE(g) int b(int n); " F,
     "'g' is already named by UF_REPLACE"},
    {"int t; UF_CONST(t) UF_PRIVATE(t) int g(int n) { return t; } " F, "already named by UF_CONST"},
    {"UF_CONST(tabel) int table[2]; static int g(int n) { return n; } " F,
     "anything named 'tabel'"},
    {"UF_PRIVATE(g) int g(int n) { return n; } " F, "is for a variable, and 'g' is not one"},
    {"int t; UF_CONST(t) int g(int n) { return t; } void set(void) { t = 1; } " F,
     "'t' is named by UF_CONST, but is written here"},
    {"int t; UF_PRIVATE(t) static int *const p = &t; int g(int n) { return *p = n; } " F,
     "'p' points to 't', of which each element has its own"},
    {"extern void *b; void *a = &b, *b = &a; UF_PRIVATE(a, b) int g(int n) { return !a; } " F,
     "cannot point to each other"},
    {"static int calls; int t; UF_PRIVATE(t) int g(int n) { return t += calls++; }\n"
     "UF_VECTORIZE(targets = (cpu)) static int f(int n) { return g(n); }",
     "'calls' is shared with your program"},
    {"int t; UF_PRIVATE(t) static int h(int n) { return t = n; } int outside(int (*)(int));\n"
     "UF_VECTORIZE(targets = (cpu)) int f(int n) { return outside(h); }",
     "no such pointer can go to or come from 'outside'"},
    {"#include <errno.h>\nint g(int n) { errno = 0; return log(n) > 1 && !errno; } " F,
     "only the C library's own 'log' would set it"},
    {"static int h(int n) { return n; } static int (*p)(int); UF_INIT() void start(void) { p = h; "
     "}\n"
     "int g(int n) { return p(n); } " F,
     "frozen state cannot hold functions"},
    {"static int t; UF_INIT() void start(void) { _Atomic int x = 1; t = x; }\n"
     "int g(int n) { return t; } " F,
     "is not supported in a ufunc"},
    {"extern int t; UF_PRIVATE(t) UF_VECTORIZE(targets = (cpu)) int f(int n) { return t++; }",
     "needs the initial value of 't'"},
    {"static int t[70000]; UF_PRIVATE(t) int g(int n) { return t[n]++; } " F, "take over 256 KB"},
    {"int t; UF_PRIVATE(t) __attribute__((constructor)) void set(void) { t = 4; }\n"
     "int g(int n) { return t++; } " F,
     "mark it UF_INIT()"},
    {"static int t, *p; UF_PRIVATE(t) UF_INIT() void set(void) { p = &t; }\n"
     "int g(int n) { return t = n, *p; } " F,
     "may leave a pointer to 't'"},
    {"static uf_t t; static int ready; UF_INIT() void set(void) { if (!ready++) t = 5; }\n"
     "UF_VECTORIZE(types = (int32, float64)) uf_t f(uf_t x) { return t; }",
     "for each uf_t to set up 't', but only once for 'ready'"},

    {"struct s { int a : 3; }; UF_VECTORIZE() int f(struct s x) { return x.a; }",
     "add 'fields = (x)'"},
    {"struct s { int a : 3; }; UF_VECTORIZE() struct s f(int x);", "add 'fields = (out)'"},
    {"struct s { struct { int *p; } in[2]; }; UF_VECTORIZE() int f(const struct s *x);",
     "'x.in.p' holds a pointer, so the struct cannot be a dtype"},
    {"struct s { union { int a; float b; }; }; UF_VECTORIZE() int f(struct s x);",
     "an unnamed member of 'x' is a union"},
    {"struct s { int n, a[]; }; UF_VECTORIZE() int f(const struct s *x);",
     "'x.a' is an array with no length"},
    {"struct s { long double a; }; UF_VECTORIZE() int f(struct s x);",
     "'x.a' has a type that is not a dtype"},
    {"struct s {}; UF_VECTORIZE() int f(struct s x);", "'x' has no members"},
    {"struct s; UF_VECTORIZE() int f(const struct s *x);", "a struct whose members are not known"},
    {"struct s { int a; }; UF_VECTORIZE() int f(const struct s *x) { return x[1].a; }",
     "'x' points to one element"},
    {"struct s { int a; }; UF_VECTORIZE(reorderable) struct s f(struct s x, struct s y);",
     "with a struct has no reductions"},
    {"struct s { int a; }; UF_VECTORIZE(defaults = (x = 1)) int f(struct s x);",
     "'x' cannot have this default"},
    {"struct s { uf_t a; }; UF_VECTORIZE(types = (int32, float32)) uf_t f(struct s x) { return "
     "x.a; }",
     "which a call cannot tell apart"},
    {"struct s { _Alignas(16) int a[8]; }; UF_VECTORIZE() int f(struct s x) { return x.a[1]; }",
     "'x' is aligned to 16 bytes"},
    {"struct s { int a; }; UF_GUVECTORIZE() int f(const struct s x[1][1][1][1][1][2]) { return "
     "x[0][0][0][0][0][1].a; }",
     "a core dimension of its own"},
    {"UF_VECTORIZE(fields = (y)) int f(int x) { return x; }", "'f' has no parameter 'y'"},
    {"UF_VECTORIZE(fields = (x)) int f(int x) { return x; }", "'x' is not one struct"},
    {"UF_VECTORIZE(fields = (out)) int f(int x) { return x; }", "does not return a struct"},
    {"struct s; UF_VECTORIZE(fields = (x)) int f(const struct s *x);", "'x' is not one struct"},
    {"struct s { struct { int *p; } in; }; UF_VECTORIZE(fields = (x)) int f(struct s x);",
     "'x.in.p' holds a pointer"},
    {"struct s { union { int a; float b; }; }; UF_VECTORIZE(fields = (x)) int f(struct s x);",
     "an unnamed member of 'x' is a union"},
    {"struct s { int a[2]; }; UF_VECTORIZE(fields = (x)) int f(struct s x) { return x.a[1]; }",
     "'x_a' is an array, so it needs UF_GUVECTORIZE"},
    {"struct s { int a; }; UF_VECTORIZE(fields = (x)) int f(struct s x, int x_a);",
     "two operands the name 'x_a'"},
    {"struct s { int a; }; UF_VECTORIZE(fields = (x)) void f(int n, struct s *x) { x[n].a = 1; }",
     "'x' points to one element, but 'f' reaches beyond it"},
    {"struct s { int a; }; UF_VECTORIZE(fields = (x)) void f(int n, struct s *x) { x->a += n; }",
     "reads its output 'x' before writing it"},
    {"struct s { int a; }; UF_VECTORIZE(fields = (x), in = (x)) int f(struct s *x) { return "
     "x->a++; }",
     "writes to its input 'x'"},

    {"UF_VECTORIZE() int f(const char *s) { return s[1]; }", "for a string add 'string = (s)'"},
    {"UF_VECTORIZE(string = (s)) int f(const int *s) { return *s; }", "not a pointer to char"},
    {"UF_VECTORIZE(string = (s)) int f(char *s) { return s[1] = 0; }", "writes to its input 's'"},
    {"UF_VECTORIZE(defaults = (y = 1)) int f(int x) { return x; }", "there is no such operand"},
    {"UF_VECTORIZE(defaults = (x = 0.5)) int f(int x) { return x; }", "it is no int32"},
    {"UF_VECTORIZE(defaults = (x = -1)) int f(unsigned long x) { return 1; }", "it is no uint64"},
    {"UF_VECTORIZE(defaults = (x = \"a\")) int f(int x) { return x; }", "must be a real constant"},
    {"UF_VECTORIZE(defaults = (x = nothing)) int f(int x) { return x; }", "'nothing'"},
    {"UF_VECTORIZE(defaults = (x = 1, x = 2)) int f(int x) { return x; }", "listed twice"},
    {"UF_VECTORIZE(defaults = (y = 1)) void f(int x, int *y) { *y = x; }", "only an input"},
    {"UF_VECTORIZE(string = (s), defaults = (s = 1)) int f(const char *s) { return *s; }",
     "must be a string literal"},
};

TEST_TIMES(each_misuse_is_refused, LENGTH(refusals))
{
    write_source(refusals[_i].source);
    assert_refused("ufuncc k.c --targets=cpu,cudasim -o libk.a", 1, refusals[_i].error);
}

static const struct {
    const char *source, *cure;
} cures[] = {
    {"int t = 2; int g(int n) { return t; } " F, "add 'UF_CONST(t)'"},
    {"static int t; int g(int n) { return t++; } " F,
     "'UF_PRIVATE(t)', or fill it once in a UF_INIT"},
    {"int absent(int); int g(int n) { return absent(n); } " F, "UF_REPLACE(absent)"},
    {"#include <stdio.h>\nint g(int n) { return puts(\"\"); } " F, "UF_REPLACE(g)"},
};

TEST_TIMES(a_refusal_names_the_annotation_that_cures_it, LENGTH(cures))
{
    write_source(cures[_i].source);
    assert_refused("ufuncc k.c -o libk.a", 1, cures[_i].cure);
}

/* Builds k.c and the other `sources` for all targets but cuda, and gives what a program prints that
 * has these statements. In them, show(ufunc, input) prints the double that each target gives. */
static const char *run_with(const char *sources, const char *linked, const char *statements)
{
    char program[4096];

    snprintf(program, sizeof program,
             "#include \"k.uf.h\"\n#include <stdio.h>\n#include <string.h>\n"
             "static uf_error err;\n"
             "static void show(const uf_ufunc *ufunc, uf_array x) {\n"
             "    const uf_target targets[] = {UF_CPU, UF_CUDASIM};\n"
             "    for (int i = 0; i < 2; i++) {\n"
             "        double y;\n"
             "        uf_array out = uf_view(&y, UF_FLOAT64, 0, NULL), *all[] = {&x, &out};\n"
             "        if (uf_call(ufunc, all, 2, &(uf_options){.target = targets[i]}, &err))\n"
             "            printf(\"[%%s] \", err.message);\n"
             "        else printf(\"%%g \", y);\n"
             "    }\n"
             "}\n"
             "int main(void) { %s }\n",
             statements);
    write_text("main.c", program);
    succeed("ufuncc $SANITIZE -O1 -Werror --targets=cpu,cudasim k.c %s -o libk.a", sources);
    succeed("$CC $SANITIZE main.c %s libk.a $(ufuncc --cflags --libs) -o main", linked);
    return succeed("./main");
}

TEST(a_replacement_reaches_statics_and_the_c_library_and_leaves_the_library_alone)
{
    write_text("lib.c", "#include <math.h>\n"
                        "static double scale(double x) { return 2 * x; }\n"
                        "double offset(double x) { return x + 1; }\n"
                        "double lib(double x) { return offset(scale(erf(x))); }\n");
    write_text("rules.h", "UF_REPLACE(erf) static double same(double x) { return x; }\n");
    write_text("more.c", "#include <ufunc.h>\n#include \"rules.h\"\n");
    write_source("#include \"rules.h\"\n"
                 "double offset(double x);\n"
                 "UF_REPLACE(scale) double tenfold(double x) { return 10 * x; }\n"
                 "UF_REPLACE(offset) double twice(double x) { return offset(offset(x)); }\n"
                 "UF_VECTORIZE() double lib(double x);");
    ck_assert_str_eq(run_with("lib.c more.c", "lib.c",
                              "double lib(double); show(&lib_ufunc_info, uf_float(30));"
                              "printf(\"%g\", lib(30));"),
                     "302 302 3");
}

TEST(constants_and_privates_leave_the_programs_variables_alone)
{
    write_text("lib.c", "double rate = 3; int last = 5;\n"
                        "double lib(double x) { last += (int)x; return rate * last; }\n");
    write_source("UF_CONST(rate);\nUF_PRIVATE(last)\nUF_VECTORIZE() double lib(double x);");
    ck_assert_str_eq(run_with("lib.c", "lib.c",
                              "extern int last; last = 100; show(&lib_ufunc_info, uf_float(2));"
                              "printf(\"%d\", last);"),
                     "21 21 100");

    write_text("setter.c", "extern double rate;\nvoid set(void) { double *p = &rate; *p = 4; }\n");
    assert_contains(shell("ufuncc k.c lib.c setter.c -o libk.a").output, "setter.c:2:");
}

TEST(tables_that_nothing_writes_need_no_annotation)
{
    write_source("struct fit { double *c; int n; };\n"
                 "static double k[] = {1, 2, 3}, other[] = {10, 20};\n"
                 "const struct fit curve = {k, 3};\n"
                 "static double second(void *data) { double *t = data; return t[1]; }\n"
                 "UF_VECTORIZE() double f(double x) { return curve.c[2] * x + second(other); }");
    ck_assert_str_eq(run_with("", "", "show(&f_ufunc_info, uf_float(2));"), "26 26 ");

    write_text("setter.c", "struct fit { double *c; int n; };\nextern const struct fit curve;\n"
                           "void set(void) { curve.c[0] = 4; }\n");
    assert_contains(shell("ufuncc k.c setter.c -o libk.a").output, "'k' is mutable state");
    write_source("static double t[2];\n"
                 "static void clear(void *data) { double *p = data; p[1] = 0; }\n"
                 "UF_VECTORIZE() double f(int i) { clear(t); return t[i]; }");
    assert_contains(shell("ufuncc k.c -o libk.a").output, "'t' is mutable state");
}

TEST(a_modules_globals_are_constant_unless_an_object_is_linked)
{
    write_source("double rate = 3;\nvoid set(void) { rate = 4; }\n"
                 "UF_VECTORIZE() double f(double x) { return rate * x; }");
    write_text("other.c", "int unused;\n");
    succeed("ufuncc --python --explain k.c -lm && $CC -c other.c");
    assert_contains(shell("ufuncc --python --explain k.c other.o").output,
                    "'rate' is mutable state");

    /* Assembly may name it too. */
    succeed("echo 'UF_VECTORIZE(targets = (cpu)) int h(int x) { __asm__(\"\"); return x; }' >>k.c");
    assert_contains(shell("ufuncc --python --explain k.c").output, "'rate' is mutable state");
}

/* The constructor runs first, and the program's own copy of the state is another. */
TEST(init_runs_once_on_state_of_its_own)
{
    write_text("lib.c",
               "#include <stdio.h>\n"
               "int is_ready; static double table[3], base;\n"
               "__attribute__((constructor)) static void first(void) { base = 10; }\n"
               "void prepare(void) { if (!is_ready) table[2] = base + 1; is_ready = 1; }\n"
               "double lib(int i) { if (!is_ready || i > 2) prepare(); return table[i]; }\n");
    write_source("#include <stdio.h>\nvoid prepare(void);\n"
                 "UF_INIT() static void start(void) { printf(\"start \"); prepare(); }\n"
                 "UF_VECTORIZE() double lib(int i);");
    ck_assert_str_eq(
        run_with("lib.c", "lib.c",
                 "void prepare(void); prepare(); printf(\"main \");"
                 "show(&lib_ufunc_info, uf_int(2)); show(&lib_ufunc_info, uf_int(3));"
                 "printf(\"%d %s %d\", err.status == UF_ERR_FAULT, err.file, (int)err.line);"),
        "main start 11 11 "
        "[lib: failed at index (): lib.c:4: 'is_ready' is written, but is frozen once UF_INIT has "
        "run; have that set up all that is needed] "
        "[lib: failed at index (): lib.c:4: 'is_ready' is written, but is frozen once UF_INIT has "
        "run; have that set up all that is needed] 1 lib.c 4");
}

TEST(state_that_depends_on_uf_t_is_set_up_for_each_type)
{
    write_source("static uf_t third;\nUF_INIT() void start(void) { third += (uf_t)1 / 3; }\n"
                 "UF_VECTORIZE(types = (int64, float64)) double f(uf_t x) { return third + x; }");
    ck_assert_str_eq(
        run_with("", "", "show(&f_ufunc_info, uf_int(1)); show(&f_ufunc_info, uf_float(1));"),
        "1 1 1.33333 1.33333 ");
}

TEST(each_files_init_runs_after_the_constructors_in_their_order)
{
    write_text("own.h", "static int own;\nUF_INIT() static void fill(void) { own += 7; }\n");
    write_text("other.c",
               "#include <ufunc.h>\n#include \"own.h\"\nint other(void) { return own; }\n");
    write_source(
        "#include \"own.h\"\nint other(void);\n"
        "__attribute__((constructor(200))) static void late(void) { own = own * 10 + 2; }\n"
        "__attribute__((constructor(101))) static void early(void) { own = own * 10 + 1; }\n"
        "UF_VECTORIZE() double f(int n) { return own * n + other(); }");
    ck_assert_str_eq(run_with("other.c", "", "show(&f_ufunc_info, uf_int(100));"), "1907 1907 ");
}

TEST(private_variables_start_from_what_init_leaves)
{
    write_source("static int mode = 1, work[2][2]; UF_PRIVATE(mode, work)\n"
                 "UF_INIT() void start(void) { mode++, work[1][1] = 30; }\n"
                 "UF_VECTORIZE() double f(int n) { return ++mode + ++work[n][n]; }");
    ck_assert_str_eq(
        run_with("", "", "show(&f_ufunc_info, uf_int(1)); show(&f_ufunc_info, uf_int(1));"),
        "34 34 34 34 ");
}

TEST(init_may_read_a_file_and_sort_it)
{
    write_text("table", "3 is a line that is longer than its buffer\n1\n2\n");
    write_source(
        "#include <stdio.h>\n#include <stdlib.h>\nstatic int *table, count;\n"
        "static int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }\n"
        "UF_INIT() void start(void) {\n"
        "    size_t size = 4; char *line = malloc(size); FILE *file = fopen(\"table\", \"r\");\n"
        "    while (getline(&line, &size, file) > 0)\n"
        "        table = reallocarray(table, ++count, sizeof(int)), table[count - 1] = "
        "atoi(line);\n"
        "    free(line), fclose(file), qsort(table, count, sizeof(int), order);\n"
        "}\n"
        "UF_VECTORIZE() double f(int n) {\n"
        "    return (double)((int *)bsearch(&n, table, count, sizeof n, order) - table);\n"
        "}\n"
        "UF_VECTORIZE(targets = (cpu)) double g(int n) { free(table); return n; }");
    assert_contains(
        run_with("", "", "show(&f_ufunc_info, uf_int(3)); show(&g_ufunc_info, uf_int(3));"),
        "2 2 [g: failed at index (): k.c:16: memory that UF_INIT allocated is written");
}

TEST(fprintf_can_be_replaced_and_a_replaced_ufunc_keeps_its_name)
{
    write_source(
        "#include <stdio.h>\n"
        "UF_REPLACE(fprintf) static int hush(FILE *file, const char *format, ...) { return 0; }\n"
        "UF_REPLACE(f) double mine(int n) { return fprintf(stderr, \"%d\", n) + 2 * n; }\n"
        "UF_VECTORIZE() double f(int n) { return n; }");
    ck_assert_str_eq(run_with("", "", "show(&f_ufunc_info, uf_int(3));"), "6 6 ");
}

TEST(a_frozen_pointer_to_foreign_memory_works_only_on_the_host)
{
    write_source("#include <stdlib.h>\nstatic const char *path;\n"
                 "UF_INIT() void start(void) { path = getenv(\"PATH\"); }\n"
                 "UF_VECTORIZE() double f(int i) { return path[i] != 0; }");
    assert_contains(run_with("", "", "show(&f_ufunc_info, uf_int(0));"),
                    "1 [f: UF_INIT left 'path' pointing to memory that cannot be copied");
}

/* Under the sanitizers, this also shows that a fault leaks nothing. */
TEST(a_fault_gives_back_the_heap)
{
    write_source("#include <stdlib.h>\n"
                 "UF_VECTORIZE() double f(int n) {\n"
                 "    char *first = calloc(3, 1), *second = malloc((size_t)n);\n"
                 "    if (n == 1) free(second), free(second);\n"
                 "    return first[2] + 1;\n"
                 "}");
    const char *shown = run_with("", "",
                                 "show(&f_ufunc_info, uf_int(9000));"
                                 "printf(\"%d \", err.status == UF_ERR_MEMORY);"
                                 "show(&f_ufunc_info, uf_int(1));");
    assert_contains(shown, "1 [f: failed at index (): k.c:5: malloc ran out of memory; each");
    assert_contains(shown, "] 1 [f: failed at index (): k.c:6: free was given memory that");
}

TEST(a_string_from_c)
{
    write_source(
        "#include <string.h>\n"
        "UF_VECTORIZE(string = (s)) double f(const char *s) { return (double)strlen(s); }\n"
        "UF_VECTORIZE() double g(double x) { return x; }");
    const char *shown = run_with("", "",
                                 "show(&f_ufunc_info, uf_string(\"four\"));"
                                 "show(&f_ufunc_info, uf_int(4096));"
                                 "show(&f_ufunc_info, uf_string(NULL));"
                                 "show(&g_ufunc_info, uf_string(\"1\"));");
    assert_contains(shown, "4 4 [f: s must be a string, from uf_string]");
    assert_contains(shown, "the string is NULL");
    assert_contains(shown, "[g: x is a string, but must be numbers]");
}

TEST(the_directives_are_nothing_to_a_c_compiler)
{
    succeed("$CC -Wall -Wextra -Werror $(ufuncc --cflags) -c \"$SOURCE/tests/python/habits.c\"");
}
