/* Lists the devices. Then adds, multiplies and divides two vectors on one of them, and sums one. */
#include "arithmetic.uf.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <ufunc/device.h>

enum { COUNT = 1000000 };

static float xs[COUNT], ys[COUNT], sums[COUNT], products[COUNT], quotients[COUNT];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

/* The GPU if there is one, or else the simulator. */
static uf_target choose_target(void)
{
    if (uf_target_usable(&add_ufunc_info, UF_CUDA, &err) == UF_OK)
        return UF_CUDA;
    printf("Using the simulator (%s)\n", err.message);
    return UF_CUDASIM;
}

static void list_devices(uf_target target)
{
    int count;

    must(uf_device_count(&count, &(uf_options){.target = target}, &err));
    for (int i = 0; i < count; i++) {
        uf_device_info info;
        must(uf_describe_device(&info, &(uf_options){.target = target, .device = i}, &err));
        printf("%s:%d is %s, with %.1f GB and compute capability %d.%d\n", uf_target_name(target),
               i, info.name, (double)info.memory / 1e9, info.major, info.minor);
    }
}

static uf_array vector(float elements[COUNT])
{
    return uf_view(elements, UF_FLOAT32, 1, (int64_t[]){COUNT});
}

int main(void)
{
    uf_options options = {.target = choose_target()};

    list_devices(options.target);
    for (int i = 0; i < COUNT; i++) {
        xs[i] = sqrtf((float)i);
        ys[i] = 2 + sinf((float)i);
    }

    /* These arrays are on the host, so each call takes them to the device and back. */
    uf_array x = vector(xs), y = vector(ys);
    uf_array sum = vector(sums), product = vector(products), quotient = vector(quotients);
    must(add_ufunc(&x, &y, &sum, &options, &err));
    must(multiply_ufunc(&x, &y, &product, &options, &err));
    must(divide_ufunc(&x, &y, &quotient, &options, &err));

    /* Every target gives the very bits that C does. */
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += sums[i] != xs[i] + ys[i];
        wrong += products[i] != xs[i] * ys[i];
        wrong += quotients[i] != xs[i] / ys[i];
    }
    printf("%d of %d results on %s differ from plain C\n", wrong, 3 * COUNT,
           uf_target_name(options.target));

    /* A reduction folds `add` over the axes, or over all for NULL. Its result has none. */
    float total = 0;
    uf_array result = uf_view(&total, UF_FLOAT32, 0, NULL);
    must(uf_reduce(&add_ufunc_info, &x, NULL, &result, &options, &err));

    /* It adds in a tree, which rounds far less than a running sum of floats. */
    double exact = 0;
    float running = 0;
    for (int i = 0; i < COUNT; i++) {
        exact += xs[i];
        running += xs[i];
    }
    printf("The sum of x is %.0f. A loop gives %.0f in double, and %.0f in float.\n", total, exact,
           running);

    if (wrong == 0 && fabs(total - exact) < 1e-6 * exact)
        return 0;
    fprintf(stderr, "WRONG: that is not what plain C gives\n");
    return 1;
}
