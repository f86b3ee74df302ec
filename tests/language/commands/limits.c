/* Large programs are read, and those beyond the stated limits are refused. */
#include "command/command.h"

#include <stdio.h>

/* A source of `before`, so many of `piece`, and `after`. Each @ is the piece's number, and each ^
 * the next one's. */
typedef struct Repetition {
    const char *before, *piece, *after;
    int allowed, refused;
    const char *error;
} Repetition;

#define BODY "UF_VECTORIZE() double f(double x, int n) {\n"

static const Repetition limits[] = {
    {BODY "return x", " + x", "; }", 1900, 2100, "nesting more than 2000 deep"},
    {BODY "return ", "- ", "x; }", 900, 19000, "nesting more than 2000 deep"},
    {BODY "return x", " + x", "; }", 1, 1000000, "more than 20000 operators"},
    {BODY, "if (n == @) return x; else ", "return 0; }", 1900, 2100, "nesting more than 2000 deep"},
    {BODY, "if (n == @) return x; else ", "return 0; }", 1, 100000, "more than 20000 operators"},
    {BODY "switch (n) {", "case @:\n", "return 1; } return x; }", 5000, 100000, "more than 20000"},
    {"UF_VECTORIZE() int f(", "int a@, ", "int z) { return z; }", 30, 31, "the limit is 32"},
    {"static int t[] = {[1", " + 100000", "] = 1};\n" BODY "return t[n]; }", 2, 42,
     "an index below 4194304"},
    {"double g0(double);\n" BODY "return g0(x); }\n",
     "double g^(double); double g@(double x) { return g^(x) + 1; }\n",
     "double g@(double x) { return x; }", 9900, 10100, "nest more than 10000 deep"},
};

static void put_numbered(FILE *file, const char *text, int number)
{
    for (; *text; text++) {
        if (*text == '@' || *text == '^')
            fprintf(file, "%d", number + (*text == '^'));
        else
            fputc(*text, file);
    }
}

static void write_repeated(const Repetition *source, int count)
{
    FILE *file = fopen("k.c", "w");

    ck_assert_ptr_nonnull(file);
    fputs("#include <ufunc.h>\n", file);
    put_numbered(file, source->before, 0);
    for (int i = 0; i < count; i++)
        put_numbered(file, source->piece, i);
    put_numbered(file, source->after, count);
    ck_assert_int_eq(fclose(file), 0);
}

TEST_TIMES(a_limit_holds, LENGTH(limits))
{
    const char *command = "ufuncc --targets=cpu,cuda k.c --emit -o k";

    write_repeated(&limits[_i], limits[_i].refused);
    assert_refused(command, 1, limits[_i].error);
    write_repeated(&limits[_i], limits[_i].allowed);
    succeed("%s", command);
}
