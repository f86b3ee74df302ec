/* A name means the definition that the linker would give it. */
#include "command/command.h"

#define HALF "(double x) { return x / 2; }\n"
#define WRONG "(double x) { return -1; }\n"
#define WEAK "__attribute__((weak)) "
#define OWN_ERF "double (erf)(double);\n#define g erf\n"

/* With k.c's `g` as the first says, and other.c as the second, `g` halves. */
typedef struct Pair {
    const char *user, *other;
} Pair;

static void write_pair(Pair pair, const char *options)
{
    write_program();
    write_source(pair.user);
    write_text("other.c", pair.other);
    succeed("printf '\\nUF_VECTORIZE(%s) double quarter(double x) { return g(x) / 2; }' >>k.c",
            options);
}

static void assert_quarters(const char *library)
{
    succeed("$CC $SANITIZE $(ufuncc --cflags) main.c ./%s $(ufuncc --libs) -o main", library);
    ck_assert_str_eq(succeed("./main"), QUARTERS);
}

static const Pair in_sources[] = {
    {"double g(double);", "static double h" HALF "double g(double) __attribute__((alias(\"h\")));"},
    {OWN_ERF, "static double h" HALF "extern __typeof(h) i __attribute__((alias(\"h\"))),\n"
              "erf __attribute__((weak, alias(\"i\")));"},
    {OWN_ERF, "double h" HALF "#pragma weak erf = h\n"},
    {OWN_ERF, "#include <math.h>\n#pragma weak erf = h\ndouble h" HALF},
    {OWN_ERF, "double h(double) __asm__(\"e\" \"rf\");\ndouble h" HALF},
    {WEAK "double g" WRONG, "double h" HALF "double g(double) __attribute__((alias(\"h\")));"},
    {"static double h" WRONG "double g(double) __attribute__((weak, alias(\"h\")));",
     "double g" HALF},
    {"double g(double) __asm__(\"h\");", "double g" WRONG "double h" HALF},
    {"static double g(double) __attribute__((weakref(\"h\")));", "double h" HALF},
    {"extern const double k __asm__(\"k_2\");\n#define g(x) (x / k)\n",
     "const double k = 1, k_2 = 2;"},
    {"extern const double k;\n#define g(x) (x / k)\n",
     "static const double two = 2;\nextern const double k __attribute__((alias(\"two\")));"},
};

TEST_TIMES(an_alias_or_a_label_in_a_source_is_followed, LENGTH(in_sources))
{
    write_pair(in_sources[_i], "");
    succeed("ufuncc $SANITIZE -O0 -w k.c other.c -o libk.a");
    assert_quarters("libk.a");
}

static const Pair in_objects[] = {
    {WEAK "double g" WRONG, "double g" HALF},
    {"#pragma weak g\ndouble g" WRONG, "double g" HALF},
    {WEAK "const double k = 1;\n#define g(x) (x / k)\n", "const double k = 2;"},
};

TEST_TIMES(an_object_replaces_a_weak_definition, LENGTH(in_objects))
{
    write_pair(in_objects[_i], "");
    succeed("$CC -fPIC -c other.c");
    assert_refused("ufuncc k.c other.o -o libk.so", 1, "is not given");
    write_pair(in_objects[_i], "targets = (cpu)");
    succeed("ufuncc $SANITIZE -O0 k.c other.o -o libk.so");
    assert_quarters("libk.so");
}

TEST(a_weak_definition_stands_against_another_and_against_libraries)
{
    write_pair((Pair){WEAK "double g" HALF, "double g" WRONG}, "");
    write_text("weak.c", WEAK "double g" WRONG);
    succeed(
        "$CC -fPIC -c other.c weak.c && ar rc libo.a other.o && $CC -shared other.o -o libs.so");
    succeed("ufuncc $SANITIZE -O0 k.c weak.o libo.a $PWD/libs.so -o libk.so");
    assert_quarters("libk.so");
}

TEST(the_state_behind_an_alias_is_the_programs)
{
    write_pair((Pair){"double g(double);", "static double by = 1;\nvoid set(void) { by = 2; }\n"
                                           "static double h(double x) { return x / by; }\n"
                                           "double g(double) __attribute__((alias(\"h\")));"},
               "targets = (cpu)");
    write_text("start.c", "void set(void);\n__attribute__((constructor)) void f(void) { set(); }");
    succeed("ufuncc $SANITIZE -O0 k.c other.c -o libk.a");
    assert_quarters("other.c start.c libk.a");
}

TEST(a_ufunc_on_an_alias_has_the_name_that_was_annotated)
{
    write_source("static double h" HALF
                 "UF_VECTORIZE() double g(double x) __attribute__((alias(\"h\")));");
    assert_contains(succeed("ufuncc --explain k.c"), "g(x) -> (out)");
}

#define IFUNC(name)                                                  \
    "static double h" HALF "static void *pick(void) { return h; }\n" \
    "double " name "(double) __attribute__((ifunc(\"pick\")));"

TEST(an_ifunc_is_not_taken_for_another_function)
{
    write_pair((Pair){OWN_ERF, IFUNC("erf")}, "targets = (cpu)");
    assert_refused("ufuncc -w k.c other.c -o libk.so", 1, "the ifunc attribute");
    write_pair((Pair){WEAK "double g" WRONG, IFUNC("g")}, "");
    assert_refused("ufuncc -w k.c other.c -o libk.so", 1, "the source of 'g' is not given");
}

TEST(a_table_in_a_section_comes_from_an_object_or_is_refused)
{
    write_pair((Pair){"extern " WEAK "const double __start_by[], __stop_by[];\n"
                      "#define g(x) (x / (double)(__stop_by - __start_by))\n",
                      "static const double two[2] __attribute__((section(\"by\"), used)) = {1};"},
               "targets = (cpu)");
    assert_refused("ufuncc k.c other.c -o libk.so", 1, "'other.c' puts in the section 'by'");
    succeed("$CC -fPIC -c other.c && ufuncc $SANITIZE -O0 k.c other.o -o libk.so");
    assert_quarters("libk.so");
}

/* Attributes that are not on a declaration at file scope. */
static const char *const indirect[] = {
    "#define g(x) ({ extern double h(double) " WEAK "; h ? -1 : x / 2; })\n",
    "static double by = 1;\nvoid set(void) { by = 2; }\n#define g(x) (x / by)\n"
    "void other(void) { __attribute__((constructor)) extern void set(void); }",
    "static double by;\n__attribute__((constructor)) static void a(void) { by++; }\n"
    "__attribute__((copy(a))) static void b(void) { by++; }\n#define g(x) (x / by)\n",
};

TEST_TIMES(an_attribute_counts_wherever_it_comes_from, LENGTH(indirect))
{
    if (_i > 0 && shell("$CC --version | grep -q clang").status == 0) {
        skip("an_attribute_counts_wherever_it_comes_from", "only gcc has this extension");
        return;
    }
    write_pair((Pair){indirect[_i], ""}, "targets = (cpu)");
    succeed("ufuncc $SANITIZE -O0 -w k.c -o libk.so");
    assert_quarters("libk.so");
}
