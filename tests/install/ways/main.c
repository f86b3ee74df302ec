/* Checks each kernel of shaped.c, on the targets that its arguments name. */
#include "shaped.uf.h"

#include <stdio.h>
#include <string.h>

enum { SIDE = 300, COUNT = SIDE * SIDE };

static int64_t numbers[COUNT], results[COUNT];

/* Returns the name of what went wrong, or NULL. */
static const char *try_ways(const uf_options *on, uf_error *err)
{
    uf_array x = uf_view(numbers, UF_INT64, 1, &(int64_t){COUNT});
    uf_array rows = uf_view(numbers, UF_INT64, 3, (int64_t[]){SIDE, SIDE / 2, 2});
    uf_array one = uf_view(results, UF_INT64, 0, NULL),
             each = uf_view(results, UF_INT64, 2, rows.shape);
    double sums[10] = {0};
    uf_array counts = uf_view(results, UF_INT64, 1, &(int64_t){10});
    uf_array weights = uf_view(sums, UF_FLOAT64, 1, counts.shape);

    if (total_ufunc(&x, &one, on, err) || results[0] != (int64_t)COUNT / 10 * 45)
        return "one block";
    rows.strides[0] = 0; /* as in a call on all pairs */
    if (total_ufunc(&rows, &each, on, err) || results[COUNT / 2 - 1] != 8 + 9)
        return "reused blocks";
    if (tally_ufunc(&x, &counts, &weights, on, err) || results[9] != COUNT / 10 ||
        sums[5] != COUNT / 2.0)
        return "reduced arrays";
    return NULL;
}

int main(int argc, char *argv[])
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i % 10;
    for (char **name = argv + 1; name < argv + argc; name++) {
        uf_options on = {.target = UF_CPU};
        uf_error err = {0};
        while (strcmp(uf_target_name(on.target), *name) != 0)
            on.target++;
        const char *wrong = try_ways(&on, &err);
        if (wrong) {
            printf("%s failed: %s\n", wrong, err.message);
            return 1;
        }
        printf("%s ok\n", *name);
    }
    return 0;
}
