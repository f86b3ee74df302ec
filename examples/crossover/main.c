/* Usage: crossover PLOT.svg
 * When does a GPU pay? Times a cheap function and a costly one against size: on one thread, on all,
 * on a device with the arrays travelling there and back, and on a device that already has them. */
#include "plot.h"
#include "timed.uf.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ufunc/device.h>

enum { ONE_THREAD, ALL_THREADS, TRAVELLING, RESIDENT };
enum { SMALLEST = 16, LARGEST = 1 << 24, LARGEST_SIMULATED = 1 << 18, BATCHES = 5 };

typedef struct Workload {
    const char *title;
    const uf_ufunc *ufunc;
    double (*inverse)(double); /* takes a right result back to its input */
} Workload;

static const char *const LABELS[CURVES] = {"cpu", "parallel", "with transfers", "on the device"};

static float inputs[LARGEST], outputs[LARGEST];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The seconds for one call, in the best of a few batches: the first also starts threads or CUDA. */
static double time_calls(const uf_ufunc *ufunc, uf_array *x, uf_array *y, const uf_options *options)
{
    double best = INFINITY;

    for (int batch = 0; batch < BATCHES; batch++) {
        double start = now();
        int calls = 0;
        do {
            must(uf_call(ufunc, (uf_array *[]){x, y}, 2, options, &err));
            /* A call on device arrays is only queued. Without this wait, we would time that. */
            if (y->memory != UF_HOST_MEMORY)
                must(uf_synchronize(options, &err));
            calls++;
        } while (now() - start < 0.002);
        best = fmin(best, (now() - start) / calls);
    }
    return best;
}

/* Leaves the results in `outputs`. */
static double time_curve(const uf_ufunc *ufunc, int curve, int64_t size, uf_target device)
{
    const uf_target targets[CURVES] = {UF_CPU, UF_PARALLEL, device, device};
    uf_options options = {.target = targets[curve]};
    uf_array x = uf_view(inputs, UF_FLOAT32, 1, &size), y = uf_view(outputs, UF_FLOAT32, 1, &size);
    uf_array unset = uf_float(NAN), x_there, y_there;

    must(uf_copy(&y, &unset, NULL, &err));
    if (curve != RESIDENT)
        return time_calls(ufunc, &x, &y, &options);

    must(uf_to_device(&x_there, &x, &options, &err));
    must(uf_to_device(&y_there, &y, &options, &err));
    double seconds = time_calls(ufunc, &x_there, &y_there, &options);
    must(uf_copy(&y, &y_there, NULL, &err));
    uf_free(&x_there);
    uf_free(&y_there);
    return seconds;
}

/* The time of a wrong answer is worth nothing. */
static void check(const Workload *work, int curve, int64_t size)
{
    for (int64_t i = 0; i < size; i++) {
        if (!(fabs(work->inverse(outputs[i]) - inputs[i]) < 1e-5)) {
            fprintf(stderr, "WRONG: %s gave %g for %g\n", LABELS[curve], outputs[i], inputs[i]);
            exit(1);
        }
    }
}

/* Says from which size on a curve stays below both of the host's. */
static void print_crossover(const Plot *plot, int curve)
{
    int first = plot->sizes;

    while (first > 0 && plot->seconds[curve][first - 1] < plot->seconds[ONE_THREAD][first - 1] &&
           plot->seconds[curve][first - 1] < plot->seconds[ALL_THREADS][first - 1])
        first--;
    if (first < plot->sizes)
        printf("%s: beats the host from %.0f elements\n", LABELS[curve], plot->size[first]);
    else
        printf("%s: does not beat the host at the largest size\n", LABELS[curve]);
}

static Plot measure(const Workload *work, uf_target device)
{
    Plot plot = {.title = work->title};

    printf("\n%s, in microseconds\n%10s", work->title, "elements");
    for (int curve = 0; curve < CURVES; curve++)
        printf("%16s", LABELS[curve]);
    printf("\n");
    for (int size = SMALLEST; size <= (device == UF_CUDA ? LARGEST : LARGEST_SIMULATED);
         size *= 4) {
        printf("%10d", size);
        for (int curve = 0; curve < CURVES; curve++) {
            plot.seconds[curve][plot.sizes] = time_curve(work->ufunc, curve, size, device);
            check(work, curve, size);
            printf("%16.1f", 1e6 * plot.seconds[curve][plot.sizes]);
        }
        printf("\n");
        plot.size[plot.sizes++] = size;
    }
    print_crossover(&plot, TRAVELLING);
    print_crossover(&plot, RESIDENT);
    return plot;
}

static double to_celsius(double fahrenheit)
{
    return (fahrenheit - 32) * 5 / 9;
}

static double mean_anomaly(double angle)
{
    return angle - sin(angle) / 2;
}

int main(int argc, char *argv[])
{
    const Workload cheap = {"Cheap: 1.8x + 32", &to_fahrenheit_ufunc_info, to_celsius};
    const Workload costly = {"Costly: Kepler's equation", &solve_kepler_ufunc_info, mean_anomaly};
    const char *path = argc > 1 ? argv[1] : "crossover.svg";
    bool has_gpu = uf_target_usable(cheap.ufunc, UF_CUDA, NULL) == UF_OK;
    uf_target device = has_gpu ? UF_CUDA : UF_CUDASIM;
    uf_device_info info;
    char caption[400];
    Plot plots[2];

    must(uf_describe_device(&info, &(uf_options){.target = device}, &err));
    snprintf(caption, sizeof caption, "The CPU loops use %s. The device is %s: %s.", uf_cpu_isa(),
             uf_target_name(device), has_gpu ? info.name : "its times say nothing about a GPU");
    puts(caption);
    for (int i = 0; i < LARGEST; i++)
        inputs[i] = (float)(i % 1009) / 160;

    plots[0] = measure(&cheap, device);
    plots[1] = measure(&costly, device);
    if (!save_plots(path, plots, 2, LABELS, caption)) {
        perror(path);
        return 1;
    }
    printf("\nWrote %s\n", path);
    return 0;
}
