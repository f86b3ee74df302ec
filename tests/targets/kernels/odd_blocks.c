/* Gufuncs whose blocks or local arrays are not quite what C expects. */
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <ufunc.h>

static int count_true(int n, const bool *row)
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++)
        count += row[i] + 1000 * (!row[i] && row[i] == true);
    return count;
}

UF_GUVECTORIZE()
int lit(int n, const bool row[n])
{
    return count_true(n, row);
}

UF_GUVECTORIZE()
int lit_bytes(int n, const bool row[n])
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++)
        count += memchr(row + i, 1, 1) != NULL;
    return count;
}

UF_GUVECTORIZE(inout = (row))
int flip(int n, bool row[n])
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++) {
        row[i] ^= true;
        count += 1 - row[i];
    }
    return count;
}

/* Each of the next three counts the panels that are lit, if all the bools of one are alike. */
typedef struct lamp {
    bool on;
    short watts;
} lamp;

typedef struct panel {
    lamp main;
    bool spares[6];
} panel;

static int is_on(lamp one)
{
    return one.on;
}

UF_GUVECTORIZE()
int lit_panels(int n, const panel row[n])
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++) {
        panel copy = row[i];
        count += row[i].main.on * is_on(row[i].main) * row[i].spares[i % 6] * copy.main.on *
                 copy.spares[i % 6];
    }
    return count;
}

UF_GUVECTORIZE()
int lit_panel_bytes(int n, const panel row[n])
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++)
        count += *(const unsigned char *)&row[i] * (memchr(row[i].spares, 1, 6) != NULL);
    return count;
}

UF_GUVECTORIZE(inout = (row))
int lit_panels_in_place(int n, panel row[n])
{
    int count = 0;

#pragma omp simd reduction(+ : count)
    for (int i = 0; i < n; i++)
        count += *(unsigned char *)&row[i];
    return count;
}

/* Its arrays have at most 16 elements, by way of products that overflow. */
UF_GUVECTORIZE()
double hashed(size_t n, const double x[n])
{
    size_t hash = n * 0x7E3779B97F4A7C15U;
    double w[(hash >> 60) + 1], v[((unsigned)n * 2654435761U >> 28) + 1];

    w[hash >> 60] = (double)n;
    v[0] = x[0];
    return w[hash >> 60] + v[0];
}

static double last_gap(unsigned n, const double *x)
{
    double gaps[n - 1], sum[n + 1];

    *(volatile double *)sum = 0;
    for (unsigned i = 0; i + 1 < n; i++)
        sum[0] = gaps[i] = x[i + 1] - x[i];
    return sum[0];
}

UF_GUVECTORIZE()
double unguarded(unsigned n, const double x[n])
{
    return n > 100 ? -1 : last_gap(n, x);
}

UF_GUVECTORIZE()
double guarded(unsigned n, const double x[n])
{
    if (n < 2)
        return -1;
    return last_gap(n, x);
}

UF_GUVECTORIZE()
double maybe_reached(unsigned n, const double x[n])
{
    for (unsigned i = 0; i + 1 <= n; i++)
        if (x[i] < 0)
            return -1;
    return last_gap(n, x);
}
