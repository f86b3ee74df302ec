/* Checks each kernel of folded.c, on the targets that its arguments name. */
#include "folded.uf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 10000 };

static int64_t numbers[COUNT], results[COUNT];
static bool odd[COUNT];
static uf_error err;

static void require(bool holds, const char *what)
{
    if (!holds) {
        printf("%s failed: %s\n", what, err.message);
        exit(1);
    }
}

static void check_fusion(uf_array x, uf_options on)
{
    uf_array there = x, total = {0}, fetched = uf_view(results, UF_INT64, 0, NULL);

    require(on.target != UF_CUDASIM || !uf_to_device(&there, &x, &on, &err), "the copy");
    require(!uf_map_reduce(&plus_ufunc_info, &square_ufunc_info, (uf_array *[]){&there}, 1, NULL,
                           &total, &on, &err) &&
                !uf_copy(&fetched, &total, NULL, &err) && results[0] == (int64_t)COUNT / 10 * 285,
            "map_reduce");
    uf_free(&there);
    uf_free(&total);
}

static void check_others(uf_array x, uf_options on)
{
    uf_array out = uf_view(results, UF_INT64, 1, x.shape), mask = uf_view(odd, UF_BOOL, 1, x.shape);

    require(!uf_accumulate(&plus_ufunc_info, &x, 0, &out, &on, &err) &&
                results[COUNT - 1] == (int64_t)COUNT / 10 * 45,
            "accumulate");
    require(!uf_at(&plus_ufunc_info, &out, &x, 1, &x, &on, &err) &&
                results[3] == 6 + COUNT / 10 * 3,
            "at");
    on.where = &mask;
    require(!square_ufunc(&x, &out, &on, &err) && results[10] == 45 && results[COUNT - 1] == 81,
            "where");
}

int main(int argc, char *argv[])
{
    uf_array x = uf_view(numbers, UF_INT64, 1, &(int64_t){COUNT});

    for (int i = 0; i < COUNT; i++) {
        numbers[i] = i % 10;
        odd[i] = i % 2;
    }
    for (int i = 1; i < argc; i++) {
        uf_options on = {.target = UF_CPU};
        while (strcmp(uf_target_name(on.target), argv[i]) != 0)
            on.target++;
        check_fusion(x, on);
        check_others(x, on);
        printf("%s ok\n", argv[i]);
    }
    return 0;
}
