/* What is compiled for a gufunc's unmarked loops. */
#include "command.h"

TEST(a_sum_in_order_stays_off_avx512)
{
    write_source("UF_GUVECTORIZE()\n"
                 "double dot(int n, const double a[n], const double b[n]) {\n"
                 "    double sum = 0;\n"
                 "    for (int i = 0; i < n; i++) sum += a[i] * b[i];\n"
                 "    return sum;\n"
                 "}\n"
                 "UF_GUVECTORIZE()\n"
                 "void square(int n, const double x[n], double y[n]) {\n"
                 "    for (int i = 0; i < n; i++) { double t = x[i]; t *= t; y[i] = t; }\n"
                 "}");
    succeed("ufuncc k.c --emit -o k");
    const char *code = read_text("k.uf.c");
    assert_contains(code, "UF_DENSE_VARIANTS(square_float64_cores)");
    ck_assert_int_eq(occurrences(code, "UF_IF_X86(dot_float64_cores_avx2)"), 2);
}
