/* A constructor that sets up a ufunc's state runs once, whether or not the program links its file.
 */
#include "command/command.h"

#include <stdio.h>

/* Each has `runs` count the runs of a constructor in lib.c. k.c's ufunc returns the count. */
static const struct {
    const char *kernel, *library;
} cases[] = {
    {"extern int runs;\n#define RUNS runs",
     "int runs;\n__attribute__((constructor)) void start(void) { runs++; }"},
    {"extern int runs;\n#define RUNS runs",
     "int runs;\nstatic void start(void) __attribute__((constructor));\n"
     "void add(int *to) { ++*to; }\nstatic void start(void) { add(&runs); }"},
    {"extern int runs;\n#define RUNS runs",
     "int runs;\nstatic void start(void) { runs++; }\n"
     "__attribute__((used, section(\".init_array\"))) static void (*entry)(void) = start;"},
    {"int outside(int add);\n#define RUNS outside(0)",
     "int outside(int add);\n__attribute__((constructor)) void start(void) { outside(1); }"},
};

static void write_main(void)
{
    write_text("main.c", "#include \"k.uf.h\"\n#include <stdio.h>\n"
                         "int outside(int add) { static int total; return total += add; }\n"
                         "int main(void) {\n"
                         "    uf_array x = uf_int(0), y = {0};\n"
                         "    if (f_ufunc(&x, &y, NULL, NULL)) return 1;\n"
                         "    printf(\"%d\", *(int *)y.data);\n"
                         "    uf_free(&y);\n"
                         "}\n");
}

#define LINK(files) "$CC $SANITIZE main.c " files " $(ufuncc --cflags --libs) -o main && ./main"

TEST_TIMES(a_constructor_runs_once, LENGTH(cases))
{
    char source[300];

    snprintf(source, sizeof source,
             "%s\nUF_VECTORIZE(targets = (cpu)) int f(int n) { return RUNS; }", cases[_i].kernel);
    write_source(source);
    write_text("lib.c", cases[_i].library);
    write_main();
    succeed("ufuncc $SANITIZE k.c lib.c -o libk.a && ufuncc $SANITIZE k.c lib.c -o libk.so");
    ck_assert_str_eq(succeed(LINK("libk.a")), "1");
    ck_assert_str_eq(succeed(LINK("lib.c libk.a")), "1");
    ck_assert_str_eq(succeed(LINK("./libk.so")), "1");
    ck_assert_str_eq(succeed(LINK("lib.c ./libk.so")), "1");
}

TEST(a_destructor_sees_the_state_of_a_ufunc)
{
    write_source("#include <stdio.h>\nstatic int calls;\n"
                 "__attribute__((destructor)) static void end(void) { printf(\" %d\", calls); }\n"
                 "UF_VECTORIZE(targets = (cpu)) static int f(int n) { return calls++; }");
    write_main();
    ck_assert_str_eq(succeed("ufuncc $SANITIZE k.c -o libk.a && " LINK("libk.a")), "0 1");
}

TEST(a_constructor_that_cannot_be_copied_must_be_linked)
{
    write_source("extern int runs;\nUF_VECTORIZE(targets = (cpu)) int f(int n) { return runs; }");
    write_text("lib.c", "int runs;\n__attribute__((constructor)) void start(void)\n"
                        "{ _Atomic int one = 1; runs += one; }");
    write_main();
    succeed("ufuncc $SANITIZE k.c lib.c -o libk.a");
    assert_contains(shell(LINK("libk.a")).output, "undefined reference to `runs'");
    ck_assert_str_eq(succeed(LINK("lib.c libk.a")), "1");
}

TEST(one_that_cannot_be_copied_is_an_error_if_it_sets_a_static)
{
    write_source("static int t[2];\nstatic void fill(void) { t[1] = 1; }\n"
                 "__attribute__((constructor)) static void start(void)\n"
                 "{\n#pragma omp parallel\nfill(); }\n"
                 "UF_VECTORIZE(targets = (cpu)) int f(int n) { return t[n]; }");
    assert_refused("ufuncc k.c -o libk.a", 1, "the constructor 'start' sets up state");
}

TEST(unrelated_constructors_change_nothing)
{
    write_source(
        "#include <stdlib.h>\nint scale = 2;\nstatic _Atomic int loaded;\nvoid absent(void);\n"
        "__attribute__((constructor)) static void note(void) { loaded = 1; }\n"
        "__attribute__((constructor)) static void enrol(void) { absent(); }\n"
        "UF_VECTORIZE(targets = (cpu)) int f(int n) { return scale * atoi(\"4\"); }");
    write_main();
    ck_assert_str_eq(succeed("ufuncc $SANITIZE k.c -o libk.a && " LINK("libk.a")), "8");
}
