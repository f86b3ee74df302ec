/* Functions that are vectorised though a few of their elements have effects. */
#include "command.h"

/* The handler has no source. The call is in place, and ends in a part of a block. */
TEST(rare_effects_happen_once_each_and_in_order)
{
    write_source("void report(double x);\n"
                 "static double checked(double x) { if (x < 0) report(x); return x; }\n"
                 "UF_VECTORIZE(targets = (cpu))\n"
                 "double halved(double x) {\n"
                 "    while (checked(x) > 1 || x < -1) x /= 2;\n"
                 "    return x;\n"
                 "}");
    write_text("main.c", "#include \"k.uf.h\"\n"
                         "#include <stdio.h>\n"
                         "void report(double x) { printf(\"%g \", x); }\n"
                         "int main(void)\n"
                         "{\n"
                         "    double v[200], sum = 0;\n"
                         "    int64_t count = 200;\n"
                         "    uf_array x = uf_view(v, UF_FLOAT64, 1, &count);\n"
                         "    uf_error err;\n"
                         "    for (int i = 0; i < 200; i++) v[i] = 8;\n"
                         "    v[3] = -4, v[4] = -0.5, v[199] = -2;\n"
                         "    if (halved_ufunc(&x, &x, NULL, &err)) return 1;\n"
                         "    for (int i = 0; i < 200; i++) sum += v[i];\n"
                         "    printf(\"%g\\n\", sum);\n"
                         "}\n");
    assert_contains(succeed("ufuncc k.c --targets=cpu -O1 --explain -o libk.a"),
                    "comes to an effect");
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -o main");
    ck_assert_str_eq(succeed("./main"), "-4 -2 -1 -0.5 -2 -1 194.5\n");
}
