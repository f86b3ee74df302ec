#include "gauge.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNTS = 1024 };

double gauge_curve[] = {120, 95.5, 0.0125}; /* nothing writes it, but it lacks const */
int gauge_has_failed;

static double *pressures; /* filled at the first call */

void gauge_complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

static double pressure_of(int count)
{
    if (!pressures) {
        pressures = malloc(COUNTS * sizeof *pressures);
        for (int i = 0; pressures && i < COUNTS; i++)
            pressures[i] = gauge_curve[0] + i * (gauge_curve[1] + i * gauge_curve[2]);
    }
    if (pressures && count >= 0 && count < COUNTS)
        return pressures[count];
    gauge_complain("gauge: no pressure for the count %d\n", count);
    gauge_has_failed = 1;
    return 0;
}

int gauge_convert(int count, const char *unit, gauge_reading *reading)
{
    double scale = strcmp(unit, "bar") == 0 ? 1e5 : 1;

    gauge_has_failed = 0;
    reading->value = pressure_of(count) / scale;
    reading->error = gauge_curve[1] / 2 / scale;
    return gauge_has_failed;
}

static int compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

double gauge_median(int n, const int counts[n])
{
    double *sorted = n > 0 ? malloc((size_t)n * sizeof *sorted) : NULL;

    if (!sorted)
        return 0;
    for (int i = 0; i < n; i++)
        sorted[i] = pressure_of(counts[i]);
    qsort(sorted, (size_t)n, sizeof *sorted, compare);
    double median = (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
    free(sorted);
    return median;
}
