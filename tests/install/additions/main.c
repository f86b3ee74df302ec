/* Checks each ufunc of added.c, on the targets that its arguments name. */
#include "added.uf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 100, COLUMNS = 4000, COUNT = ROWS * COLUMNS, FEW = 50 };

static int64_t numbers[COUNT], results[COUNT];
static uf_error err;

static void require(bool holds, const char *what)
{
    if (!holds) {
        printf("%s failed: %s\n", what, err.message);
        exit(1);
    }
}

static uf_array run_of(int64_t *data, int64_t count)
{
    return uf_view(data, UF_INT64, 1, &count);
}

static void check_state(uf_options on)
{
    uf_array n = run_of(numbers, FEW), word = uf_string("abc"), out = run_of(results, FEW);
    uf_array sum = uf_view(results, UF_INT64, 0, NULL), *inputs[] = {&n, &word};

    require(!looked_up_ufunc(&n, &word, &out, &on, &err) && results[17] == 49 + 3, "frozen state");
    require(
        !uf_map_reduce(&plus_ufunc_info, &looked_up_ufunc_info, inputs, 2, NULL, &sum, &on, &err) &&
            results[0] == 5 * 285 + 3 * FEW,
        "map_reduce");
    numbers[20] = 10;
    require(looked_up_ufunc(&n, &word, &out, &on, &err) == UF_ERR_FAULT && err.index[0] == 20 &&
                err.file && strcmp(err.file, "added.c") == 0 && err.line == 22,
            "the fault");
    numbers[20] = 11;
    if (on.target == UF_CUDASIM)
        require(looked_up_ufunc(&n, &word, &out, &on, &err) == UF_ERR_MEMORY, "the small heap");
    on.heap = 30000;
    require(!looked_up_ufunc(&n, &word, &out, &on, &err) && results[20] == 4, "the large heap");
    numbers[20] = 0;
}

static void check_methods(uf_options on)
{
    uf_array n = run_of(numbers, FEW), out = run_of(results, FEW), one = uf_int(1);

    require(!uf_accumulate(&plus_ufunc_info, &n, 0, &out, &on, &err) && results[19] == 90,
            "accumulate");
    require(!uf_at(&plus_ufunc_info, &out, &n, 1, &one, &on, &err) && results[3] == 6 + 5, "at");
}

static void check_blocks(uf_options on)
{
    const int64_t shape[] = {ROWS, COLUMNS};
    uf_array x = uf_view(numbers, UF_INT64, 2, shape), y = uf_view(results, UF_INT64, 2, shape);
    uf_array all = run_of(numbers, COUNT), sum = uf_view(results, UF_INT64, 0, NULL);

    require(!total_ufunc(&all, &sum, &on, &err) && results[0] == (int64_t)COUNT / 10 * 45,
            "the total");
    on.axis = &(int32_t){0};
    require(!halving_ufunc(&x, &y, &on, &err), "the recurrence");
    for (int i = COLUMNS; i < COUNT; i++)
        require(results[i] == results[i - COLUMNS] / 2 + numbers[i], "its value");
}

int main(int argc, char *argv[])
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i % 10;
    for (int i = 1; i < argc; i++) {
        uf_options on = {.target = UF_CPU};
        while (strcmp(uf_target_name(on.target), argv[i]) != 0)
            on.target++;
        check_state(on);
        check_methods(on);
        check_blocks(on);
        printf("%s ok\n", argv[i]);
    }
    return 0;
}
