/* A program for the tests that need a fresh process. It takes the steps that its arguments name,
 * and prints how each went. */
#include "small.uf.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ufunc/device.h>
#include <unistd.h>

enum { ROWS = 1000, COLUMNS = 300 };

static uf_error err;
static uf_options options;

static uf_status add_row(int64_t rows)
{
    static float x[ROWS][COLUMNS], row[COLUMNS], sum[ROWS][COLUMNS];
    const int64_t shape[] = {rows, COLUMNS};
    uf_array a = uf_view(x, UF_FLOAT32, 2, shape), b = uf_view(row, UF_FLOAT32, 1, shape + 1),
             c = uf_view(sum, UF_FLOAT32, 2, shape);

    x[rows - 1][COLUMNS - 1] = 2;
    row[COLUMNS - 1] = 1;
    uf_status status = twice_plus_ufunc(&a, &b, &c, &options, &err);
    if (status == UF_OK && sum[rows - 1][COLUMNS - 1] != 5)
        abort();
    return status;
}

static uf_status churn_for_long(void)
{
    static uint32_t x[1 << 18], y[1 << 18];
    uf_array a = uf_view(x, UF_UINT32, 1, (int64_t[]){1 << 18}), b = a, rounds = uf_int(2000);

    b.data = y;
    return churn_ufunc(&a, &rounds, &b, &options, &err);
}

static uf_status take_step(const char *step)
{
    for (uf_target target = UF_CPU; uf_target_name(target); target++)
        if (strcmp(step, uf_target_name(target)) == 0)
            options.target = target;
    if (strcmp(step, "device99") == 0)
        options.device = 99;
    if (strcmp(step, "push") == 0)
        uf_range_push("mine");
    if (strcmp(step, "pop") == 0)
        uf_range_pop();
    if (strcmp(step, "driver") == 0)
        puts(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) ? "driver loaded"
                                                             : "no driver loaded");
    if (strcmp(step, "fork") == 0 && fork() > 0) {
        int status;
        exit(wait(&status) < 0 || status != 0);
    }
    return strcmp(step, "tiny") == 0     ? add_row(1)
           : strcmp(step, "call") == 0   ? add_row(ROWS)
           : strcmp(step, "costly") == 0 ? churn_for_long()
                                         : UF_OK;
}

int main(int count, char *steps[])
{
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 1; i < count; i++)
        if (take_step(steps[i]) != UF_OK)
            printf("error: %s\n", err.message);
    return 0;
}
