/* Usage: math OURS.so LIBRARY.so
 *
 * Times math_workloads.c, as built with our math functions and with the C library's. */
#include "math_rows.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ufunc/runtime.h>

enum { COUNT = 4096, INPUTS = 3, BATCHES = 200, CALLS = 8 };

typedef struct Row {
    const char *name, *symbol;
    double low, high;
} Row;

#define AS_FUNCTION(name, low, high, ...) {#name, "with_" #name "_ufunc_info", low, high},
#define AS_FORMULA(name, low, high) {#name, #name "_ufunc_info", low, high},

static const Row ROWS[] = {EACH_FUNCTION(AS_FUNCTION) EACH_FORMULA(AS_FORMULA)};

/* The inputs, and then an output for each contender. */
static _Alignas(64) union {
    float singles[COUNT];
    double doubles[COUNT];
} operands[INPUTS + 2];

static void fail(const char *about, const char *reason)
{
    fprintf(stderr, "%s: %s\n", about, reason);
    exit(1);
}

static double thread_nanoseconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double time_element(const uf_ufunc *ufunc, uf_dtype dtype, int contender)
{
    const int64_t shape[] = {COUNT};
    uf_array views[INPUTS + 1];
    uf_options options = {.target = UF_CPU};
    uf_error err;

    for (int k = 0; k <= INPUTS; k++)
        views[k] = uf_view(&operands[k < INPUTS ? k : k + contender], dtype, 1, shape);
    double start = thread_nanoseconds();
    for (int call = 0; call < CALLS; call++)
        if (uf_call(ufunc, (uf_array *[]){views, views + 1, views + 2, views + 3}, INPUTS + 1,
                    &options, &err) != UF_OK)
            fail("uf_call", err.message);
    return (thread_nanoseconds() - start) / (CALLS * COUNT);
}

static void fill_inputs(const Row *row, uf_dtype dtype)
{
    for (int k = 0; k < INPUTS; k++) {
        for (int i = 0; i < COUNT; i++) {
            double value = row->low + (row->high - row->low) * drand48();
            if (dtype == UF_FLOAT32)
                operands[k].singles[i] = (float)value;
            else
                operands[k].doubles[i] = value;
        }
    }
}

static double output(int contender, uf_dtype dtype, int i)
{
    return dtype == UF_FLOAT32 ? operands[INPUTS + contender].singles[i]
                               : operands[INPUTS + contender].doubles[i];
}

/* The best batch of each, which is the one that other programs disturbed least. */
static void compare(const Row *row, uf_dtype dtype, void *libraries[2])
{
    double best[2] = {INFINITY, INFINITY}, tolerance = dtype == UF_FLOAT32 ? 1e-4 : 1e-12;
    const uf_ufunc *ufuncs[] = {dlsym(libraries[0], row->symbol), dlsym(libraries[1], row->symbol)};

    if (!ufuncs[0] || !ufuncs[1])
        fail(row->symbol, "not found");
    fill_inputs(row, dtype);
    for (int batch = 0; batch < 2 * BATCHES; batch++)
        best[batch % 2] = fmin(best[batch % 2], time_element(ufuncs[batch % 2], dtype, batch % 2));
    for (int i = 0; i < COUNT; i++) {
        double ours = output(0, dtype, i), theirs = output(1, dtype, i);
        if (ours != theirs && !(fabs(ours - theirs) <= tolerance * (1 + fabs(theirs))))
            fail(row->name, "the results differ");
    }
    printf(" %11.2f %6.2fx", best[0], best[1] / best[0]);
}

int main(int argc, char *argv[])
{
    void *libraries[2];

    if (argc != 3)
        fail("usage", "math OURS.so LIBRARY.so");
    for (int k = 0; k < 2; k++) {
        libraries[k] = dlopen(argv[k + 1], RTLD_NOW);
        if (!libraries[k])
            fail("dlopen", dlerror());
    }
    printf("On %s: our time for an element, and the C library's over ours\n", uf_cpu_isa());
    printf("%-14s %11s %7s %11s %7s\n", "", "float32, ns", "ratio", "float64, ns", "ratio");
    for (size_t i = 0; i < sizeof ROWS / sizeof ROWS[0]; i++) {
        printf("%-14s", ROWS[i].name);
        compare(&ROWS[i], UF_FLOAT32, libraries);
        compare(&ROWS[i], UF_FLOAT64, libraries);
        printf("\n");
    }
    return 0;
}
