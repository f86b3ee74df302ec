/* Checks each ufunc of structs.c, on the targets that its arguments name. */
#include "structs.h"
#include "structs.uf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 100 };

static uf_error err;

static void require(bool holds, const char *what)
{
    if (!holds) {
        printf("%s failed: %s\n", what, err.message);
        exit(1);
    }
}

static void check(const uf_options *on)
{
    static const ramp steep = {3, {10, 20, 30}};
    reading readings[COUNT];
    float heights[COUNT];
    double sums[COUNT / 2];
    uf_array all = uf_record_view(readings, sizeof *readings, 1, (int64_t[]){COUNT});
    uf_array pairs = uf_record_view(readings, sizeof *readings, 2, (int64_t[]){COUNT / 2, 2});
    uf_array context = uf_record_view(&steep, sizeof steep, 0, NULL);
    uf_array each = uf_view(heights, UF_FLOAT32, 1, (int64_t[]){COUNT});
    uf_array totals = uf_view(sums, UF_FLOAT64, 1, (int64_t[]){COUNT / 2});

    for (int i = 0; i < COUNT; i++)
        readings[i] = (reading){i, (short)i};
    require(!doubled_ufunc(&all, &all, on, &err) && readings[7].value == 14, "numbers");
    require(!height_ufunc(&context, &all, &each, on, &err) && heights[7] == 30, "words");
    require(!weighted_ufunc(&pairs, &totals, on, &err) && sums[3] == 12 * 7 + 14 * 8, "blocks");
}

int main(int argc, char *argv[])
{
    for (int i = 1; i < argc; i++) {
        uf_options on = {.target = UF_CPU};
        while (strcmp(uf_target_name(on.target), argv[i]) != 0)
            on.target++;
        check(&on);
        printf("%s ok\n", argv[i]);
    }
    return 0;
}
