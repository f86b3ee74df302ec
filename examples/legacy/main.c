/* Calls the wrapped library on each target that is present, and compares with its plain C calls. */
#include "gauge.uf.h"
#include "lib/gauge.h"

#include <stdio.h>

enum { ROWS = 200, COLUMNS = 15, LAST = ROWS - 1 };

static int counts[ROWS][COLUMNS], codes[ROWS][COLUMNS];
static double values[ROWS][COLUMNS], errors[ROWS][COLUMNS], medians[ROWS];

/* The struct has become two outputs, after the code that the function returns. */
static int call_ufuncs(uf_target target, uf_error *err)
{
    const int64_t shape[] = {ROWS, COLUMNS};
    uf_array count = uf_view(counts, UF_INT32, 2, shape), unit = uf_string("bar");
    uf_array code = uf_view(codes, UF_INT32, 2, shape),
             median = uf_view(medians, UF_FLOAT64, 1, shape);
    uf_array value = uf_view(values, UF_FLOAT64, 2, shape),
             error = uf_view(errors, UF_FLOAT64, 2, shape);
    uf_options options = {.target = target};

    return gauge_convert_ufunc(&count, &unit, &code, &value, &error, &options, err) ||
           gauge_median_ufunc(&count, &median, &options, err);
}

/* The last row has a bad count, of which the library itself would complain. */
static int count_differences(void)
{
    int differences = (codes[LAST][0] != 1) + (codes[LAST][1] != 0);

    for (int i = 0; i < LAST; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            gauge_reading reading;
            int code = gauge_convert(counts[i][j], "bar", &reading);
            differences += code != codes[i][j] || reading.value != values[i][j] ||
                           reading.error != errors[i][j];
            values[i][j] = 0;
        }
        differences += medians[i] != gauge_median(COLUMNS, counts[i]);
        medians[i] = 0;
    }
    return differences;
}

int main(void)
{
    int failed = 0;
    uf_error err;

    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            counts[i][j] = (i * 131 + j * j * 17) % 1024;
    counts[LAST][0] = -1;
    for (uf_target target = UF_CPU; target <= UF_CUDASIM; target++) {
        const char *name = uf_target_name(target);
        if (uf_target_usable(&gauge_median_ufunc_info, target, &err) != UF_OK) {
            printf("%-9s skipped (%s)\n", name, err.message);
        } else if (call_ufuncs(target, &err)) {
            printf("%-9s FAILED (%s)\n", name, err.message);
            failed++;
        } else {
            int differences = count_differences();
            printf("%-9s %d results differ from plain C\n", name, differences);
            failed += differences > 0;
        }
    }
    return failed > 0;
}
