/* What a target cannot run is an error at the user's line, with the calls and the way out. */
#include "command/command.h"

#define INCLUDES "#include <stdio.h>\n#include <stdlib.h>\n"
#define TO_CPU "add 'targets = (cpu)'"
#define AS_OBJECT "give its object file"
#define OFF_GPU "add 'targets = (cpu, parallel)'"

/* Each is a function `leaf`, with what is wrong on line 5. */
static const struct {
    const char *source, *error, *cure;
} faults[] = {
    {"int leaf(int n) { static int calls; return calls += n; }", "'calls' is mutable state",
     TO_CPU},
    {"int scale = 2; int leaf(int n) { return scale * n; }", "neither const nor static", TO_CPU},
    {"static int t[2]; int leaf(int n) { return t[n]; }\nvoid set(void) { t[1] = 1; }",
     "'t' is mutable state (it is written)", TO_CPU},
    {"static int t[2]; int leaf(int n) { return t[n]; }\nint *get(void) { return t; }",
     "its address is passed on", TO_CPU},
    {"static int é[2]; int leaf(int n) { return é[n]; }\nvoid set(void) { é[1] = 1; }",
     "'é' is mutable state", TO_CPU},
    {"static int t[2]; int leaf(int n) { return t[n]; }\n"
     "void set(void) { __asm__(\"\" : \"=m\"(t[1])); }",
     "'t' is mutable state", TO_CPU},
    {"static int t[2]; int leaf(int n) { return t[n]; }\n"
     "void set(void) { __atomic_store_n(t, 1, 0); }",
     "'t' is mutable state", TO_CPU},
    {"int leaf(int n) { return fputc(n, fopen(\"log\", \"a\")); }", "the source of 'fputc'",
     TO_CPU},
    {"int leaf(int n) { return aligned_alloc(64, n) != 0; }", "the source of 'aligned_alloc'",
     TO_CPU},
    {"int absent(int); int leaf(int n) { return absent(n); }", "the source of 'absent'", TO_CPU},
    {"int leaf(int n) { __asm__(\"\" : \"+r\"(n)); return n; }", "inline assembly", TO_CPU},
    {"int leaf(int n) { return n / 3.0L * n; }", "long double cannot be used on cuda", OFF_GPU},
    {"int leaf(int n) { int t[n]; return t[0] = 1; }", "array of variable length", OFF_GPU},
    {"int leaf(int n) { return n < __builtin_nans(\"\"); }", "a signalling NaN", OFF_GPU},
    {"int leaf(int n) { int none[0]; return n; }", "a variable of size zero", OFF_GPU},
    {"int leaf(int n) { return printf(\"%d\", n); }", "the result of printf", OFF_GPU},
    {"int one(int n, ...) { __builtin_va_list v; __builtin_va_start(v, n); return n; } int "
     "leaf(int n) { return one(n, 2); }",
     "the variadic function 'one'", OFF_GPU},
    {"int leaf(int n) { void *to = &&end; goto *to; end: return n; }", "address of a label",
     AS_OBJECT},
    {"int leaf(int n) { _Atomic int shared = n; return shared; }", "'_Atomic(int)'", AS_OBJECT},
    {"int leaf(int n) { return __builtin_parity(n); }", "only the C compiler has", TO_CPU},
    {"int leaf(int n) { return __builtin_frame_address(0) != 0; }", "__builtin_frame_address",
     AS_OBJECT},
    {"void end(int *); int leaf(int n) { __attribute__((cleanup(end))) int k = n; return k; }",
     "the cleanup attribute", AS_OBJECT},
};

static void write_caller_of(const char *leaf, const char *annotation)
{
    write_source(INCLUDES);
    write_text("leaf", leaf);
    succeed("sed -i '$d' k.c; cat leaf >>k.c; printf '\\n%%s\\n' '%s' "
            "'int top(int n) { return n; }' >>k.c",
            annotation);
}

TEST_TIMES(a_construct_is_refused_where_it_is_reached, LENGTH(faults))
{
    const char *command = "ufuncc -w --targets=cpu,cuda k.c --emit -o k";

    write_caller_of(faults[_i].source,
                    "static int middle(int n) { return leaf(n); } UF_VECTORIZE()");
    succeed("%s; rm k.uf.*", command);

    succeed("sed -i '$s/return n/return middle(n)/' k.c");
    assert_refused(command, 1, faults[_i].error);
    const char *output = shell("%s", command).output;
    ck_assert_msg(strncmp(output, "k.c:5:", 6) == 0, "not at line 5:\n%s", output);
    assert_contains(output, "through top -> middle -> leaf");
    assert_contains(output, faults[_i].cure);
}

/* Each is a way to write to `t` by way of the table `rows`, or of `holder`. */
static const char *const writes[] = {
    "void set(void) { rows[0][1] = 1; }",
    "void set(void) { int *row = rows[0]; row++; *row = 1; }",
    "void set(void) { int *const *at = rows; **at = 1; }",
    "int *row(void) { return rows[0]; }",
    "int *const *all(void) { return rows; }",
    "void set(void) { int *row; __builtin_memcpy(&row, rows, sizeof row); *row = 1; }",
    "void set(void) { *(int *)*(const long *)rows = 1; }",
    "void set(void) { *holder.rows[0] = 1; }",
    "void set(void) { struct holder copy = holder; *copy.rows[0] = 1; }",
    "void other(const struct holder *); void set(void) { other(&holder); }",
    "static void clear(int *row) { *row = 0; } void set(void) { clear(holder.rows[0]); }",
    "int *const *const public_rows = rows;",
};

TEST_TIMES(a_write_through_a_table_of_pointers_is_seen, LENGTH(writes))
{
    write_source("static int t[2];\nstatic int *const rows[] = {t};\n"
                 "static const struct holder { int *const *rows; } holder = {rows};\n"
                 "int peek(void) { return *holder.rows[0]; }\n"
                 "UF_VECTORIZE() int top(int n) { return t[n] + rows[0][n]; }");
    succeed("ufuncc --explain k.c; echo '%s' >>k.c", writes[_i]);
    assert_refused("ufuncc --explain k.c", 1, "'t' is mutable state");
}

TEST(a_function_that_two_files_define_is_refused)
{
    write_source("int twice(int);\nUF_VECTORIZE() int top(int n) { return twice(n); }");
    write_text("a.c", "int twice(int n) { return 2 * n; }");
    write_text("b.c", "int twice(int n) { return n + n; }");
    assert_refused("ufuncc k.c a.c b.c -o libk.so", 1, "'twice' is also defined in 'a.c'");
}

TEST(a_library_call_that_widens_is_a_warning_with_its_cure)
{
    write_text("k.c", "#include <math.h>\n#include <ufunc.h>\n"
                      "UF_VECTORIZE() float slow(float x) { return exp(x); }\n"
                      "UF_VECTORIZE() float meant(float x) { return exp((double)x) * 0.1; }\n"
                      "UF_VECTORIZE() double wide(float x) { return exp(x) + x * 0.1; }\n");
    const char *output = succeed("ufuncc --explain k.c");
    assert_contains(output,
                    "k.c:3:45: warning: this computes in double in a float32 loop; use expf");
    ck_assert_int_eq(occurrences(output, "warning:"), 1);
}
