#include "command.h"

#include <stdio.h>
#include <stdlib.h>

void write_source(const char *text)
{
    char *whole;

    ck_assert_int_gt(asprintf(&whole, "#include <tgmath.h>\n#include <ufunc.h>\n%s\n", text), 0);
    write_text("k.c", whole);
    free(whole);
}

void write_program(void)
{
    write_source("UF_VECTORIZE()\n"
                 "double quarter(double x) { return x / 4 * exp(0 * x); }");
    write_text("main.c", "#include \"k.uf.h\"\n"
                         "#include <stdio.h>\n"
                         "#include <stdlib.h>\n"
                         "int main(int argc, char **argv)\n"
                         "{\n"
                         "    static uf_options options;\n"
                         "    double v[] = {1, 2, 1e-308};\n"
                         "    int64_t count = 3;\n"
                         "    uf_array x = uf_view(v, UF_FLOAT64, 1, &count);\n"
                         "    uf_error err;\n"
                         "    options.target = (uf_target)(argc > 1 ? atoi(argv[1]) : 0);\n"
                         "    if (quarter_ufunc(&x, &x, &options, &err))\n"
                         "        puts(err.message);\n"
                         "    else\n"
                         "        printf(\"%g %g %g\\n\", v[0], v[1], v[2]);\n"
                         "}\n");
}

void assert_refused(const char *command, int status, const char *words)
{
    const char *before = succeed("mkdir -p tmp; ls -AR");
    Outcome outcome = shell("export TMPDIR=tmp; %s", command);

    assert_contains(outcome.output, words);
    ck_assert_msg(occurrences(outcome.output, "error: ") == 1, "not one error:\n%.3000s",
                  outcome.output);
    ck_assert_int_eq(outcome.status, status);
    ck_assert_str_eq(succeed("ls -AR"), before);
}

int main(void)
{
    return run_listed("command", add_scratch_case);
}
