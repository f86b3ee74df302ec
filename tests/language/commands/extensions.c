/* An attribute or a pragma with a meaning that generated code would lose is refused where a ufunc
 * meets it, and nowhere else. */
#include "command/command.h"

#define BIG "__attribute__((scalar_storage_order(\"big-endian\")))"
#define READ(type) "int leaf(int n) { " type " w = {n}; return *(char *)&w; }"

/* Each defines a function `leaf`. */
static const struct {
    const char *source, *error;
    bool needs_gcc;
} faults[] = {
    {"struct " BIG " word { int v; };\n" READ("struct word"), "scalar_storage_order attribute",
     true},
    {"struct word { int v; } " BIG ";\ntypedef struct word inner;\n"
     "typedef struct { inner w; } outer;\n" READ("outer"),
     "scalar_storage_order attribute", true},
    {"typedef struct { int v; } plain;\ntypedef plain " BIG " word;\n" READ("word"),
     "scalar_storage_order attribute", true},
    {"#pragma scalar_storage_order big-endian\nstruct word { int v; };\n"
     "#pragma scalar_storage_order default\n" READ("struct word"),
     "'#pragma scalar_storage_order big-endian'", true},
    {"struct " BIG
     " word { int v; };\nstatic struct word make(void) { return (struct word){0}; }\n" READ(
         "__typeof__(make())"),
     "scalar_storage_order attribute", true},
    {"struct __attribute__((packed)) word;\nstruct word { char c; int v; };\n" READ("struct word"),
     "lay out differently", true},
    {"typedef struct { char c;\n#pragma pack(1)\nint v; } word;\n#pragma pack()\n" READ("word"),
     "lay out differently", true},
    {"int other(int) __attribute__((ms_abi));\nint leaf(int n) { return other(n); }",
     "ms_abi attribute", false},
    {"#pragma redefine_extname other another\nint other(int);\nint leaf(int n) { return other(n); "
     "}",
     "'#pragma redefine_extname", false},
    {"static int t = 1;\nextern int u __attribute__((alias(\"t\")));\nvoid set(void) { u = 2; }\n"
     "int leaf(int n) { return t * n; }",
     "is not supported in a ufunc", false},
    {"int leaf(int n) { register int r __asm__(\"r10\") = n; __asm__(\"\" : \"+r\"(r)); return r; "
     "}",
     "a named register", false},
};

TEST_TIMES(what_would_be_lost_is_refused_where_it_is_reached, LENGTH(faults))
{
    if (faults[_i].needs_gcc && shell("$CC --version | grep -q clang").status == 0) {
        skip("what_would_be_lost_is_refused_where_it_is_reached", "only gcc has this extension");
        return;
    }
    write_source(faults[_i].source);
    write_text("top", "\nstruct later { int word; };\nUF_VECTORIZE(targets = (cpu))\n"
                      "int top(int n) { struct later w = {n}; int word = w.word; return word; }\n");
    succeed("cat top >>k.c; ufuncc -w --explain k.c; sed -i 's/return word/return leaf(n)/' k.c");
    assert_refused("ufuncc -w k.c -o libk.so", 1, faults[_i].error);
    assert_contains(shell("ufuncc -w k.c -o libk.so").output, "through top -> leaf");
}

TEST(a_function_that_is_renamed_is_not_the_librarys)
{
    write_text("k.c", "#include <ufunc.h>\ndouble erf(double) __asm__(\"other\");\n"
                      "UF_VECTORIZE() double f(double x) { return erf(x); }\n");
    assert_refused("ufuncc k.c -o libk.so", 1, "the source of 'erf' is not given");
}

static const char *const accepted[] = {
    "int leaf(int n) { register int r __asm__(\"r10\") = n; return r; }",
    "void end(int *);\nint leaf(int n) { if (0) { int k __attribute__((cleanup(end))); } return n; "
    "}",
    "__attribute__((ms_abi)) static int leaf(int n) { return n; }",
    "struct " BIG " leaf { int v; };\nstatic int leaf(int n) { return n; }",
    "int real(int n) { return n; }\nstatic int leaf(int) __attribute__((weakref(\"real\")));",
    "int real(int n) { return n; }\nint leaf(int) __asm__(\"real\");",
    "static int t[2];\nstatic const int *row(void) { return t; }\n"
    "static void set(const int *p) { *(int *)p = 1; }\n"
    "int leaf(int n) { set(&n); *(int *)((long)&n & -4) += 1; return row()[n]; }",
};

TEST_TIMES(what_loses_nothing_is_accepted_on_every_target, LENGTH(accepted))
{
    write_source(accepted[_i]);
    succeed("echo >>k.c; echo 'UF_VECTORIZE() int top(int n) { return leaf(n); }' >>k.c");
    assert_contains(succeed("ufuncc -w --targets=cpu,cudasim --explain k.c"), "cudasim: a thread");
}

TEST(the_oldest_standard_reads_our_header)
{
    write_text("k.c", "#include <ufunc.h>\nUF_VECTORIZE() double f(double x) { return x; }\n");
    assert_contains(succeed("ufuncc -ansi --explain k.c"), "f(x)");
    succeed("$CC -ansi -fsyntax-only $(ufuncc --cflags) k.c");
}
