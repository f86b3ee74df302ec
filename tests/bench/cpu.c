/* One thread of the cpu target against a plain -O2 loop over the same function. */
#include "measure.h"
#include "workloads.uf.h"

#include <stdio.h>

/* So that the plain loop can inline it. */
#include "workloads.c" /* NOLINT(bugprone-suspicious-include) */

typedef struct Density {
    uf_array x, y, mu, sigma;
} Density;

static void run_plain(void *context)
{
    const Density *d = context;
    const float *x = d->x.data, mu = (float)d->mu.value.parts[0];
    float *y = d->y.data, sigma = (float)d->sigma.value.parts[0];

    for (int64_t i = 0, count = d->x.shape[0]; i < count; i++)
        y[i] = gaussian(x[i], mu, sigma);
}

static void run_ours(void *context)
{
    Density *d = context;
    must(gaussian_ufunc(&d->x, &d->mu, &d->sigma, &d->y, &(uf_options){.target = UF_CPU}, &err));
}

static void time_gaussian(int64_t count)
{
    Density plain = {random_floats(1, &count), random_floats(1, &count), uf_float(0.3),
                     uf_float(1.7)};
    Density ours = {plain.x, random_floats(1, &count), plain.mu, plain.sigma};
    Contender a = {run_plain, &plain, 0}, b = {run_ours, &ours, 0};

    run_plain(&plain);
    run_ours(&ours);
    for (int64_t i = 0; i < count; i++)
        compare("gaussian", i, ((float *)ours.y.data)[i], ((float *)plain.y.data)[i], 1e-7);
    race(&a, &b, NULL);
    printf("gaussian float32 %9lld %12.2f %12.2f %8.1fx\n", (long long)count,
           a.seconds * 1e9 / (double)count, b.seconds * 1e9 / (double)count, a.seconds / b.seconds);
    uf_free(&plain.x);
    uf_free(&plain.y);
    uf_free(&ours.y);
}

int main(void)
{
    printf("One thread, %s. Nanoseconds per element.\n", uf_cpu_isa());
    printf("%-16s %9s %12s %12s %9s\n", "workload", "elements", "plain -O2", "cpu", "speed-up");
    time_gaussian(1 << 14);
    time_gaussian(1 << 24);
    return 0;
}
