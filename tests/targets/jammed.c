/* Iterations that are run together give the bits of the same function in plain C. */
#include "kernels/jammed.h"
#include "harness.h"
#include "jammed.uf.h"

#include <string.h>

#define LIST_JAMMED(name) {#name, name, &name##_ufunc_info},

static const struct {
    const char *name;
    void (*plain)(int m, int n, int p, const float (*a)[n], const float (*b)[p], float (*c)[p]);
    const uf_ufunc *ufunc;
} functions[] = {EACH_JAMMED(LIST_JAMMED)};

enum { LONGEST = 45 };

static void compare(const Way *way, int which, int m, int n, int p)
{
    static float a[LONGEST * LONGEST], b[LONGEST * LONGEST], c[LONGEST * LONGEST],
        expected[LONGEST * LONGEST];
    uf_array left = VIEW(a, UF_FLOAT32, m, n), right = VIEW(b, UF_FLOAT32, n, p),
             out = VIEW(c, UF_FLOAT32, m, p);
    Random random = {(uint64_t)(m * LONGEST + p)};

    for (int i = 0; i < LENGTH(a); i++) {
        a[i] = (float)random_between(&random, -1, 1);
        b[i] = (float)random_between(&random, -1, 1);
        c[i] = 77;
    }
    memset(expected, 0, sizeof expected);
    functions[which].plain(m, n, p, (const void *)a, (const void *)b, (void *)expected);
    assert_ok(call_list(way, functions[which].ufunc, (uf_options){0},
                        (uf_array *[]){&left, &right, &out, NULL}));
    for (int i = 0; i < LENGTH(c); i++)
        require(c[i] == (i < m * p ? expected[i] : 77),
                "%s on %s: with sizes %d, %d and %d, element %d is %a, not %a",
                functions[which].name, way->name, m, n, p, i, c[i], expected[i]);
}

/* The sizes leave every number of rows and columns over. */
TEST_TIMES(a_jammed_function_matches_plain_c, WAYS *LENGTH(functions))
{
    static const int sizes[] = {1, 3, 4, 7, 8, 10, 13, 17, 21, LONGEST};

    for (int i = 0; i < LENGTH(sizes); i++)
        for (int j = 0; j < LENGTH(sizes); j++)
            compare(&ways[_i % WAYS], _i / WAYS, sizes[i], 1 + (i + j) % 9, sizes[j]);
}
